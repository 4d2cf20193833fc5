#include "sims/cost_model.hpp"

#include <format>
#include <thread>

#include "tests/support/property.hpp"
#include "tests/support/support.hpp"

namespace warplight::testing {
namespace {

ON_EACH_DEVICE(CostModel);

TEST_P(CostModel, SeesWhatTheCameraSees) {
  const std::string white = "sim=spheres preset=furnace samples=1 size=640x360 ";
  // Below the ground, which is a white sphere, no path ends before its thousandth segment.
  const auto flops = [&](const std::string& words) {
    return set_up_live(scene_of(words), device(), {}).plan.cost.flops;
  };
  EXPECT_GT(flops(white + "pitch=-30"), 20 * flops(white));
}

TEST_P(CostModel, FindsACrowdOfSpheresThatIsASpeckInThePicture) {
  Scene scene = scene_of("sim=spheres preset=bare distance=500 size=640x360");
  std::vector<Resolved> nested;
  nested.reserve(20'000);
  for (int i = 0; i < 20'000; ++i)
    nested.push_back(
        with_defaults(scene.sim->list.fields, {{"x", 3.0}, {"y", 2.0}, {"radius", 1 + i * 1e-5}}));
  const double without = set_up_live(scene, device(), {}).plan.cost.serial_flops;
  scene.items = Items(std::move(nested));
  EXPECT_GT(set_up_live(scene, device(), {}).plan.cost.serial_flops, 1000 * without);
}

TEST_P(CostModel, CountsEveryLaunchHoweverSmall) {
  const Scene scene = scene_of("sim=heat cells=1x1 kernel=naive steps=10000");
  EXPECT_GE(launch_seconds(set_up_live(scene, device(), {}), device().info()),
            10000 * seconds_a_launch);
}

TEST_P(CostModel, GivesAThinnerSliceNoMoreThanAThickerOne) {
  for_all(60, [&] {
    const std::array kernels{"naive", "grid_stride", "tuned"};
    const Runner runner(
        device(), Purpose::timing,
        scene_of(std::format("sim=fractal kernel={} size={}x{} block={}x{} iterations={}",
                             any_of(kernels), any(1, 4000), any(1, 4000), any(1, 32), any(1, 16),
                             any(1, 100'000))));
    const double whole = launch_seconds(runner.setup(), device().info());
    const double one_pixel = launch_seconds(runner.setup(), device().info(), 4096);
    RC_ASSERT(one_pixel > 0 && one_pixel <= 1.0001 * whole && std::isfinite(whole));
  });
}

/// A ripple whose frames take as long as it is told, whatever the model says.
class Laggard final : public Simulation {
 public:
  explicit Laggard(const int& milliseconds) : milliseconds_(&milliseconds) {}
  FrameReport run(const Frame& frame) override {
    frame.launcher.span("lag", Account::simulation, [&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(*milliseconds_));
    });
    return {1};
  }
  [[nodiscard]] std::uint32_t frames_done() const override { return 0; }
  [[nodiscard]] Array data(const Settings& /*settings*/) const override { return {}; }
  Verdict verify(const Frame& /*frame*/) override { return {}; }

 private:
  const int* milliseconds_;
};

TEST(SlowFrames, StopALaunchEvenWhileItsSceneKeepsChanging) {
  int lag = 0;
  SimulationType sim = find_simulation("ripple");
  sim.create = [&](Device&, const Settings&, const Items&) {
    return std::make_unique<Laggard>(lag);
  };
  const std::unique_ptr<Device> cpu = open_cpu_device();
  Runner runner(*cpu, Purpose::live, default_scene(sim), {64, 64});
  const auto frame = [&](int milliseconds) {
    lag = milliseconds;
    Scene moved = runner.scene();
    moved.set("wavelength", runner.settings().number("wavelength") + 0.01);
    runner.edit(moved);
    return runner.run();
  };
  EXPECT_TRUE(frame(270) && frame(0) && frame(0)) << "one hiccup is forgiven";
  EXPECT_TRUE(frame(270) && frame(270));
  EXPECT_FALSE(frame(0) || frame(0));
  EXPECT_TRUE(contains(runner.setup().refusal_text(), "the last frames measured"));
  runner.retry();
  EXPECT_TRUE(frame(0));
}

}  // namespace
}  // namespace warplight::testing
