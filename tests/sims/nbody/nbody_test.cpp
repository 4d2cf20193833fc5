#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include <format>
#include <numbers>

#include "tests/support/support.hpp"

namespace warplight::testing {
namespace {

ON_EACH_DEVICE(NBody);

struct Totals {
  glm::dvec3 momentum{0};
  double mass = 0;
  double kinetic = 0;
  double potential = 0;
};

Totals totals_of(const std::vector<float>& state, double softening) {
  Totals totals;
  for (std::size_t i = 0; i < state.size(); i += 7) {
    const glm::dvec3 velocity = glm::make_vec3(&state[i + 3]);
    const double mass = state[i + 6];
    totals.mass += mass;
    totals.momentum += mass * velocity;
    totals.kinetic += mass * glm::dot(velocity, velocity) / 2;
    for (std::size_t j = 0; j < i; j += 7) {
      totals.potential -=
          mass * state[j + 6] /
          std::hypot(glm::distance(glm::make_vec3(&state[i]), glm::make_vec3(&state[j])),
                     softening);
    }
  }
  return totals;
}

TEST_P(NBody, TwoBodiesOrbitInKeplersPeriod) {
  // A total mass of 1, two units apart.
  const double period = 2 * std::numbers::pi * std::sqrt(8.0);
  for (const KernelRow* row : find_simulation("nbody").ladder()) {
    const Scene scene = scene_of(std::format(
        "sim=nbody preset=ring bodies=2 softening=0 dt={} kernel={}", period / 400, row->name));
    EXPECT_LT(largest_difference(data_after(scene, 0), data_after(scene, 400)), 2e-3) << row->name;
    EXPECT_NEAR(data_after(scene, 200).at(0), -1, 1e-3) << row->name;
  }
}

TEST_P(NBody, KeepsMomentumAndEnergyAndShowsTheDrift) {
  for (const char* kernel : {"naive", "tuned"}) {
    Runner runner(
        device(), Purpose::exact,
        scene_of(std::format(
            "sim=nbody preset=collision bodies=600 softening=0.1 dt=0.05 kernel={}", kernel)));
    const auto totals = [&] {
      return totals_of(runner.simulation().data(runner.settings()).values, 0.1);
    };
    const Totals before = totals();
    for (int frame = 0; frame < 40; ++frame) runner.run({.diagnose = true});
    const Totals after = totals();
    const double drift = (after.kinetic + after.potential - before.kinetic - before.potential) /
                         std::abs(before.kinetic + before.potential);
    EXPECT_LT(glm::length(after.momentum), 1e-6);
    EXPECT_LT(std::abs(drift), 1e-3);
    EXPECT_NEAR(std::stod(runner.simulation().status(runner.settings()).readouts.at(0).value),
                drift, 2e-6 + 0.06 * std::abs(drift));
  }
}

TEST_P(NBody, StartsItsModelsInEquilibrium) {
  for (const char* preset : {"plummer", "galaxy"}) {
    const Totals totals = totals_of(
        data_after(scene_of(std::format("sim=nbody preset={} bodies=4000", preset)), 0), 0);
    EXPECT_NEAR(totals.mass, 1, 1e-5);
    EXPECT_NEAR(2 * totals.kinetic / -totals.potential, 1, 0.1) << preset;
  }
}

TEST_P(NBody, IsRightWhenNoBlockDividesTheCount) {
  for (const char* launch : {"kernel=tiled block=33", "kernel=coarsened block=100",
                             "kernel=tuned preset=plummer", "kernel=tuned", "kernel=tree"}) {
    EXPECT_TRUE(verifies(
        scene_of(std::format("sim=nbody bodies={} {}", on_gpu() ? 100'003 : 4097, launch))))
        << launch;
  }
}

TEST_P(NBody, TreeErrorShrinksWithItsAngleAndIsShown) {
  const auto median_percent = [&](double theta) {
    Runner runner(device(), Purpose::exact,
                  scene_of(std::format("sim=nbody preset=plummer bodies={} kernel=tree theta={}",
                                       on_gpu() ? 200'000 : 4000, theta)));
    runner.run({.diagnose = true});
    return std::stod(runner.simulation().status(runner.settings()).readouts.at(1).value);
  };
  EXPECT_LT(median_percent(0.5), 0.2);
  EXPECT_LT(4 * median_percent(0.25), median_percent(0.9));
}

TEST_P(NBody, RepeatsExactlyOnOneDevice) {
  for (const char* kernel : {"tuned", "tree"}) {
    const Scene scene =
        scene_of(std::format("sim=nbody bodies={} kernel={}", on_gpu() ? 50'000 : 1500, kernel));
    EXPECT_EQ(largest_difference(data_after(scene, 6), data_after(scene, 6)), 0) << kernel;
  }
}

}  // namespace
}  // namespace warplight::testing
