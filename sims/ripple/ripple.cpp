#include <cmath>
#include <numbers>

#include "sims/pixel_simulation.hpp"

namespace warplight::ripple {

IMPORT_KERNEL(naive, uchar4*, float*, uint2, float, float);

struct Ripple : PixelSimulation {
  using PixelSimulation::PixelSimulation;

  void draw(const Frame& frame, float* heights) override {
    const Extent size = frame.settings.size;
    frame.launch(frame.pixels(), heights, uint2{size.width, size.height},
                 frame.settings.real("wavelength"), static_cast<float>(phase()));
  }

  [[nodiscard]] double expected(const Settings& settings, double x, double y) const override {
    const double waves = std::hypot(x - settings.size.width / 2.0, y - settings.size.height / 2.0) /
                         (settings.number("wavelength") * settings.size.height);
    return std::cos(2 * std::numbers::pi * (waves - phase())) / (1 + 0.3 * waves);
  }
};

Plan plan(const PlanRequest& request) {
  Plan result = plan_plane(naive_kernel, request.settings.size, request.block);
  const auto pixels = static_cast<double>(request.settings.size.count());
  result.cost = {.flops = 100 * pixels, .bytes = 8 * pixels};
  return result;
}

SimulationType describe() {
  return {.name = "ripple",
          .title = "Ripple",
          .summary = "Waves from a stone in a pond: one thread for each pixel.",
          .parameters = {{.key = "wavelength",
                          .label = "Wavelength",
                          .help = "From crest to crest, as a share of the picture's height.",
                          .initial = 0.09,
                          .min = 0.01}},
          .kernels = {{"naive", "One thread for each pixel.", {16, 16}, {}, plan}},
          .create = create<Ripple>};
}

}  // namespace warplight::ripple
