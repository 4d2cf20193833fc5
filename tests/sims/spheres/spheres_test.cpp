#include <format>
#include <numeric>

#include "tests/support/property.hpp"
#include "tests/support/support.hpp"

namespace warplight::testing {
namespace {

ON_EACH_DEVICE(Spheres);

double mean_of(const std::vector<float>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Rounding sends a few paths another way; all the rest are the same paths.
double share_differing(const std::vector<float>& a, const std::vector<float>& b) {
  double differing = 0;
  for (std::size_t i = 0; i < a.size(); ++i) differing += std::abs(a[i] - b.at(i)) < 1e-3 ? 0 : 1;
  return differing / static_cast<double>(a.size());
}

TEST_P(Spheres, VanishInAWhiteFurnace) {
  for (const KernelRow* row : find_simulation("spheres").ladder()) {
    const std::vector<float> radiance = data_after(scene_of(
        std::format("sim=spheres preset=furnace size=64x36 samples=8 kernel={}", row->name)));
    EXPECT_NEAR(mean_of(radiance), 1, 5e-4) << row->name;
    EXPECT_LE(std::ranges::max(radiance), 1.0001F);
  }
}

TEST_P(Spheres, ReflectTheirAlbedoUnderAnEvenSkyDespiteRoulette) {
  // A lone convex sphere sends every path to the sky after one bounce.
  Scene scene = scene_of(
      "sim=spheres preset=bare sky=white size=32x32 samples=64 pitch=89 distance=5 fov=5 "
      "look_height=0");
  EXPECT_NEAR(mean_of(data_after(scene)), 0.62, 1e-4);
  scene.items.add(with_defaults(
      scene.sim->list.fields,
      {{"radius", 2000.0}, {"y", -1999.0}, {"red", 0.03}, {"green", 0.03}, {"blue", 0.03}}));
  EXPECT_NEAR(mean_of(data_after(scene)), 0.03, 1e-3);
}

TEST_P(Spheres, MatchAPlainTracerInEveryPreset) {
  for (const Preset& preset : find_simulation("spheres").presets) {
    EXPECT_TRUE(
        verifies(scene_of(std::format("sim=spheres preset={} size=160x90 samples=4", preset.name))))
        << preset.name;
  }
}

TEST_P(Spheres, LookTheSameOnEveryRungPastWhatFitsOnChip) {
  const auto on = [&](std::string_view kernel) {
    return data_after(
        scene_of(std::format("sim=spheres spheres=4500 size=48x27 samples=2 kernel={}", kernel)));
  };
  const std::vector<float> naive = on("naive");
  for (const KernelRow* row : find_simulation("spheres").ladder())
    EXPECT_LT(share_differing(naive, on(row->name)), 0.01) << row->name;
}

TEST_P(Spheres, AreAllFoundHoweverTheyLie) {
  for_all(25, [&] {
    Scene scene = scene_of("sim=spheres preset=bare size=40x24 samples=1 depth=3");
    const double spread = std::pow(2.0, any(0, 10)) / 16;
    const std::uint32_t variety = any(0, 7);
    const auto place = [&] { return spread * (any(0, 200) / 100.0 - 1); };
    std::vector<Resolved> spheres;
    for (std::uint32_t count = any(1, 150); count > 0; --count) {
      spheres.push_back(with_defaults(scene.sim->list.fields,
                                      {{"x", place()},
                                       {"y", place()},
                                       {"z", place()},
                                       {"radius", 0.04 * std::pow(2.0, any(0, variety))}}));
    }
    scene.items = Items(spheres);
    const auto on = [&](const char* kernel) { return scene.kernel = kernel, data_after(scene); };
    RC_ASSERT(share_differing(on("naive"), on("tuned")) < 0.01);
    RC_ASSERT(share_differing(on("naive"), on("bvh")) < 0.01);
  });
}

TEST_P(Spheres, AccumulateLinearlyAndStartAgainWhenTheCameraMoves) {
  const std::string scene = "sim=spheres preset=studio size=32x18 samples=";
  EXPECT_LT(
      largest_difference(data_after(scene_of(scene + "2"), 3), data_after(scene_of(scene + "6"))),
      1e-5);
  Runner runner(device(), Purpose::exact, scene_of(scene + "1"));
  runner.run();
  runner.run();
  runner.point({.moved = {3, 0}, .size = {32, 18}, .down = true});
  runner.run();
  EXPECT_EQ(runner.simulation().frames_done(), 1U);
}

}  // namespace
}  // namespace warplight::testing
