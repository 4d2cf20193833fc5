// Holds the cost model against the clock on random launches: warplight_cost_model [SECONDS [SEED]].
// Prints how each kernel's times compare with the model's, and the command for its worst.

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
#include "tests/rigs/program.hpp"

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
  double ratio = 0;  ///< Measured over modelled: plain or traced, whichever is more.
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
      quicker = std::min(quicker, stopwatch.seconds());
    }
    return quicker;
  };
  const double plain = setup.modelled_seconds;
  const double traced = plain + tracing_seconds(setup, plain, device.info());
  return Sample{std::max(quicker_of_two({}) / plain, quicker_of_two({.trace = true}) / traced),
                command_line_for(scene, "")};
}

void report(const std::map<std::string, std::vector<Sample>>& kernels, const DeviceInfo& device) {
  Table table{{"Kernel", "Launches", "Median", "Most", "Over the model"}};
  std::vector<double> all;
  const auto add_row = [&](const std::string& name, const std::vector<double>& ratios,
                           const std::string& worst) {
    table.push_back(
        {name, grouped(ratios.size()), rounded(quantile(ratios, 0.5)), rounded(quantile(ratios, 1)),
         std::format("{} {}",
                     std::ranges::count_if(ratios, [](double ratio) { return !(ratio <= 1); }),
                     worst)});
  };
  for (const auto& [name, samples] : kernels) {
    std::vector<double> ratios;
    std::ranges::transform(samples, std::back_inserter(ratios), &Sample::ratio);
    const Sample worst = std::ranges::max(samples, {}, &Sample::ratio);
    add_row(name, ratios, worst.ratio > 1 ? worst.command : "");
    all.insert(all.end(), ratios.begin(), ratios.end());
  }
  add_row("all", all, "");
  std::cout << std::format("Measured over modelled, on {} with {}\n", device.name,
                           counted(device.sm_count, device.sm_noun()))
            << aligned_text(table);
}

int audit(double seconds, std::uint32_t seed) {
  const std::unique_ptr<Device> device = open_device({}).device;
  Chance chance(seed);
  std::map<std::string, std::vector<Sample>> kernels;
  for (const Stopwatch stopwatch; stopwatch.seconds() < seconds;) {
    for (const SimulationType& sim : catalogue()) {
      for (const KernelRow& row : sim.kernels) {
        std::optional<Sample> sample;
        for (int attempt = 0; attempt < 30 && !sample; ++attempt)
          sample = try_launch(*device, random_scene(chance, sim, row));
        if (sample) kernels[std::format("{} {}", sim.name, row.name)].push_back(*sample);
      }
    }
  }
  report(kernels, device->info());
  return 0;
}

}  // namespace
}  // namespace warplight::testing

int main(int count, char** arguments) {
  return warplight::testing::run_in_scratch([&] {
    return warplight::testing::audit(count > 1 ? std::stod(arguments[1]) : 60,
                                     count > 2 ? std::stoi(arguments[2]) : 1);
  });
}
