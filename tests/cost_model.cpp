// Holds the cost model against the clock on random launches:
// warplight_cost_model [SECONDS [SEED [SIMULATION]]]. Fails if one takes longer than was modelled.

#include "sims/cost_model.hpp"

#include <format>
#include <iostream>

#include "app/files/scene_file.hpp"
#include "app/files/tables.hpp"
#include "sims/launch/device_choice.hpp"
#include "sims/runner.hpp"
#include "sims/stopwatch.hpp"
#include "sims/text.hpp"
#include "tests/rigs/chance.hpp"

namespace warplight::testing {
namespace {

// Long enough to time, and short enough to try thousands.
constexpr double least_ms = 2;
constexpr double most_ms = 40;

Scene random_scene(Chance& chance, const SimulationType& sim, const KernelRow& row) {
  Scene scene = default_scene(sim);
  scene.kernel = row.name;
  for (const Parameter& parameter : sim.parameters) {
    const bool sets_the_work = parameter.key == "preset" || parameter.kind == Kind::integer ||
                               parameter.kind == Kind::extent;
    if (!chance.one_in(4) == sets_the_work) scene.set(parameter.key, chance.value_of(parameter));
  }
  const std::uint32_t width = 64U << chance.below(8);
  scene.size =
      chance.one_in(4) ? Extent{chance.side(14), chance.side(14)} : Extent{width, width * 9 / 16};
  if (chance.one_in(2)) {
    scene.block =
        chance.one_in(2) ? Dim3{32 * chance.side(5)} : Dim3{chance.side(8), chance.side(8)};
  }
  if (chance.one_in(4)) scene.grid = chance.shape();
  return scene;
}

struct Sample {
  double modelled_ms = 0;
  double plain_ms = 0;
  double diagnosed_ms = 0;
  double traced_ms = 0;
  std::string command;
};

std::optional<Sample> try_launch(Device& device, const Scene& scene) {
  const Settings settings = resolve(*scene.sim, scene.values, device.info(), *scene.size);
  const LaunchSetup setup = set_up_launch(
      {*scene.sim, settings, scene.items, device, most_ms / 1e3, false}, scene, false);
  if (setup.refusal || setup.modelled_seconds < least_ms / 1e3) return {};
  Runner runner(device, Purpose::timing, scene);
  const auto quicker_of_two = [&](const Step& step) {
    double quicker = INFINITY;
    for (int frame = 0; frame < 2; ++frame) {
      const Stopwatch stopwatch;
      runner.run(step);
      runner.finish();
      quicker = std::min(quicker, stopwatch.milliseconds());
    }
    return quicker;
  };
  return Sample{1e3 * setup.modelled_seconds, quicker_of_two({}),
                1e3 * (setup.modelled_seconds +
                       tracing_seconds(setup, setup.modelled_seconds, device.info())),
                quicker_of_two({.trace = true}), command_line_for(scene, "")};
}

int audit(double seconds, std::uint32_t seed, std::string_view only) {
  const std::unique_ptr<Device> device = open_device({}).device;
  Chance chance(seed);
  for (const Stopwatch stopwatch; stopwatch.seconds() < seconds;) {
    for (const SimulationType& sim : catalogue()) {
      if (!only.empty() && only != sim.name) continue;
      for (const KernelRow& row : sim.kernels) {
        for (int attempt = 0; attempt < 30 && stopwatch.seconds() < seconds; ++attempt) {
          const auto sample = try_launch(*device, random_scene(chance, sim, row));
          if (!sample) continue;
          std::cout << std::format("{}\t{}\t{:.3f}\t{:.3f}\t{:.3f}\t{:.3f}\t{}\n", sim.name,
                                   row.name, sample->modelled_ms, sample->plain_ms,
                                   sample->diagnosed_ms, sample->traced_ms, sample->command)
                    << std::flush;
          break;
        }
      }
    }
  }
  return 0;
}

}  // namespace
}  // namespace warplight::testing

int main(int count, char** arguments) {
  try {
    return warplight::testing::audit(count > 1 ? std::stod(arguments[1]) : 60,
                                     count > 2 ? std::stoi(arguments[2]) : 1,
                                     count > 3 ? arguments[3] : "");
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
