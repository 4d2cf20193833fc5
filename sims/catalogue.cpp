#include <algorithm>

#include "sims/errors.hpp"
#include "sims/simulation.hpp"
#include "sims/text.hpp"

namespace warplight {

// clang-format off
#define SIMULATIONS(ROW) \
  ROW(fractal)           \
  ROW(spheres)           \
  ROW(heat)              \
  ROW(nbody)             \
  ROW(ripple)
// clang-format on

#define DECLARE(folder)      \
  namespace folder {         \
  SimulationType describe(); \
  }
SIMULATIONS(DECLARE)

namespace {

SimulationType with_preset_parameter(SimulationType sim) {
  sim.parameters.insert(sim.parameters.begin(),
                        {.key = "preset",
                         .label = "Preset",
                         .help = "A starting point that sets the other parameters.",
                         .kind = Kind::choice,
                         .initial = std::string(sim.presets.front().name),
                         .choices = names_of(sim.presets, &Preset::name),
                         .effect = Effect::restart});
  return sim;
}

}  // namespace

std::span<const SimulationType> catalogue() {
#define DESCRIBE(folder) with_preset_parameter(folder::describe()),
  static const std::array all{SIMULATIONS(DESCRIBE)};
  return all;
}

const SimulationType& find_simulation(std::string_view name) {
  const auto found = std::ranges::find(catalogue(), lowered(trimmed(name)), &SimulationType::name);
  if (found != catalogue().end()) return *found;
  throw InputError(unknown_name("simulation", name, names_of(catalogue(), &SimulationType::name)));
}

const KernelRow& SimulationType::kernel(std::string_view wanted) const {
  const auto found = std::ranges::find(kernels, wanted, &KernelRow::name);
  if (found != kernels.end()) return *found;
  throw InputError(
      unknown_name(std::string(name) + " kernel", wanted, names_of(kernels, &KernelRow::name)));
}

std::vector<const KernelRow*> SimulationType::ladder() const {
  std::vector<const KernelRow*> rungs;
  for (const KernelRow& row : kernels) {
    if (!row.mistake) rungs.push_back(&row);
  }
  return rungs;
}

}  // namespace warplight
