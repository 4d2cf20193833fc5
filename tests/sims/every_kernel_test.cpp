// Every row of every simulation's table, so that a new kernel is tested for free.

#include <format>
#include <set>

#include "sims/damage.hpp"
#include "sims/inspection.hpp"
#include "sims/launch/occupancy.hpp"
#include "sims/text.hpp"
#include "tests/support/support.hpp"

namespace warplight::testing {
namespace {

ON_EACH_DEVICE(EveryKernel);

/// Scenes of 1 item, of primes, and of sizes that no block divides.
std::vector<Scene> awkward_scenes(const SimulationType& sim) {
  std::vector<std::string> variations{"size=1x1", "size=37x23", "size=131x3"};
  if (sim.name == "spheres")
    variations = {"size=1x1 samples=2 spheres=30", "size=37x23 samples=3 spheres=30",
                  "size=67x3 samples=2 spheres=1"};
  if (sim.name == "heat") {
    variations = {"cells=1x1 steps=3", "cells=37x23 steps=13 boundary=periodic",
                  "cells=3x131 steps=5 boundary=cold", "cells=211x109 steps=2"};
  }
  if (sim.name == "nbody") variations = {"bodies=1", "bodies=31 preset=plummer", "bodies=1000"};
  std::vector<Scene> scenes;
  scenes.reserve(variations.size());
  for (const std::string& variation : variations)
    scenes.push_back(scene_of(std::format("sim={} size=33x19 {}", sim.name, variation)));
  return scenes;
}

void for_each_rung(const std::function<void(const SimulationType&, const KernelRow&)>& check) {
  for (const SimulationType& sim : catalogue()) {
    for (const KernelRow* row : sim.ladder()) {
      SCOPED_TRACE(std::format("{} {}", sim.name, row->name));
      check(sim, *row);
    }
  }
}

Scene typical_scene(const SimulationType& sim, const KernelRow& row) {
  Scene scene = awkward_scenes(sim).at(sim.evolves ? 2 + (sim.draws_points ? 0 : 1) : 1);
  scene.kernel = row.name;
  return scene;
}

// A test for each rung, so that racecheck, which is slow, can take them side by side.
std::vector<std::string> each_device_and_rung() {
  std::vector<std::string> all;
  for (const char* device : {"cpu", "cuda"}) {
    for (const SimulationType& sim : catalogue()) {
      for (const KernelRow* row : sim.ladder())
        all.push_back(std::format("{} {} {}", device, sim.name, row->name));
    }
  }
  return all;
}
using EveryKernelAlone = OnEachDevice;
INSTANTIATE_TEST_SUITE_P(On, EveryKernelAlone, ::testing::ValuesIn(each_device_and_rung()),
                         [](const auto& which) {
                           const std::vector<std::string_view> words = split(which.param, ' ');
                           return std::format("{}_{}_{}", words[1], words[2], words[0]);
                         });

TEST_P(EveryKernelAlone, IsRightAtAwkwardSizesAndBlockShapes) {
  const std::vector<std::string_view> words = split(GetParam(), ' ');
  const SimulationType& sim = find_simulation(words[1]);
  const KernelRow& row = sim.kernel(words[2]);
  int launched = 0;
  for (Scene scene : awkward_scenes(sim)) {
    scene.kernel = row.name;
    for (const Dim3 block :
         {row.default_block, {1}, {7}, {33}, {100}, {1024}, {5, 3, 2}, {1, 64}, {8, 4, 4}}) {
      scene.block = block;
      if (Runner(device(), Purpose::timing, scene).setup().refusal) {
        EXPECT_NE(row.name, "naive") << "the textbook kernel takes any legal block";
        EXPECT_NE(block, row.default_block);
        continue;
      }
      EXPECT_TRUE(verifies(scene));
      ++launched;
    }
  }
  EXPECT_GE(launched, 6);
}

TEST_P(EveryKernel, StridesOverAnyGridOrSaysWhatItMissed) {
  for_each_rung([&](const SimulationType& sim, const KernelRow& row) {
    Scene scene = typical_scene(sim, row);
    for (const Dim3 grid : {Dim3{1}, {2, 3, 2}, {40, 30}}) {
      scene.grid = grid;
      Runner runner(device(), Purpose::exact, scene);
      const LaunchSetup& setup = runner.setup();
      EXPECT_EQ(static_cast<bool>(verifies(scene)), setup.covers_all()) << setup.line();
      // What the plan claims to cover is what the threads really wrote.
      runner.run({.trace = true});
      const std::vector<std::uint32_t> owners = runner.tracer().owners(0, setup.plan.items.count());
      EXPECT_EQ(owners.size() - std::ranges::count(owners, nobody), setup.covered.count())
          << setup.line();
    }
  });
}

TEST_P(EveryKernel, GivesTheSameResultWhenTracedAndOnEveryRun) {
  for_each_rung([&](const SimulationType& sim, const KernelRow& row) {
    const Scene scene = typical_scene(sim, row);
    Runner traced(device(), Purpose::exact, scene);
    traced.run({.trace = true, .count_flops = true});
    const std::vector<float> plain = data_after(scene);
    EXPECT_EQ(largest_difference(plain, data_after(scene)), 0);
    // The compiler may fuse other multiplies in the traced form, but never in a state that evolves.
    EXPECT_LE(largest_difference(plain, traced.simulation().data(traced.settings()).values),
              sim.evolves ? 0 : 1e-6);
    EXPECT_GT(traced.tracer().flops(), 0);
  });
}

TEST_P(EveryKernel, HasAnInspectorFormulaThatEndsInThePointedItem) {
  for_each_rung([&](const SimulationType& sim, const KernelRow& row) {
    Runner runner(device(), Purpose::exact, typical_scene(sim, row));
    runner.run({.trace = true});
    const Extent items = runner.setup().plan.items;
    const Inspection seen =
        inspect(runner, items.width - 1, items.height - 1).value_or(Inspection{});
    ASSERT_FALSE(seen.formula.empty());
    EXPECT_TRUE(contains(seen.formula.front(), std::format("= {}", items.width - 1)));
    EXPECT_LT(seen.block_time.sm, 2 * device().info().sm_count);
    EXPECT_LE(seen.block_time.start_ns, seen.block_time.end_ns);
  });
}

TEST_P(EveryKernel, HasTheOccupancyThatTheRuntimeGives) {
  if (!on_gpu()) GTEST_SKIP() << "the CPU device has no occupancy";
  for_each_rung([&](const SimulationType& sim, const KernelRow& row) {
    Scene scene = default_scene(sim);
    scene.kernel = row.name;
    Runner runner(device(), Purpose::timing, scene);
    for (const std::uint32_t threads : {1, 32, 33, 96, 128, 160, 256, 384, 640, 1024}) {
      scene.block = Dim3{threads};
      runner.edit(scene);
      const LaunchSetup& setup = runner.setup();
      if (setup.refusal) continue;
      const BlockDemand demand{threads, setup.attributes.registers,
                               setup.config.shared_bytes + setup.attributes.static_shared_bytes};
      EXPECT_EQ(occupancy_of(device().info(), demand).value_or(Occupancy{}).blocks_per_sm,
                setup.blocks_per_sm)
          << setup.line();
    }
  });
}

ON_EACH_DEVICE(Mistakes);

TEST_P(Mistakes, DoRealDamageThatMendingRemoves) {
  std::set<std::string_view> titles;
  for (const SimulationType& sim : catalogue()) {
    for (const KernelRow& row : sim.kernels) {
      if (!row.mistake) continue;
      SCOPED_TRACE(row.name);
      titles.insert(row.mistake->title);
      const Scene scene = scene_of(std::format(
          "sim={} kernel={} size=601x300 {}", sim.name, row.name,
          sim.evolves ? "preset=blobs cells=1200x700 steps=4" : "preset=seahorse iterations=300"));
      const Runner runner(device(), Purpose::exact, scene);
      std::optional<Damage> damage;
      measure_damage(runner, damage).run_to_end();
      EXPECT_GT(damage.value_or(Damage{}).wrong, 0U);
      EXPECT_FALSE(verifies(scene));
      EXPECT_TRUE(verifies(mended_scene(runner)));
    }
  }
  EXPECT_EQ(titles.size(), 5U);
}

}  // namespace
}  // namespace warplight::testing
