#include "sims/nbody/monitor.hpp"

#include <glm/geometric.hpp>

#include <format>
#include <numeric>

#include "sims/launch/statistics.hpp"
#include "sims/text.hpp"

namespace warplight::nbody {

IMPORT_KERNEL(tree_potential, Bodies, float*);
IMPORT_KERNEL(direct_potential, Bodies, float*);
IMPORT_KERNEL(partial_energies, Bodies, const float4*, const float*, float*, unsigned);
IMPORT_KERNEL(force_errors, Bodies, float4*);

void Monitor::measure(Launcher& launcher, const Bodies& bodies, const float4* velocity) {
  launcher.span("energy", Account::extra, [&] {
    latest_ = energy(launcher, bodies, velocity);
    force_errors_.clear();
    if (bodies.nodes != nullptr) measure_force_error(launcher, bodies);
  });
  // Energies worked out in different ways cannot be compared.
  const std::pair method(bodies.softening2, bodies.nodes != nullptr);
  if (baseline_method_ != method) baseline_ = latest_;
  baseline_method_ = method;
}

double Monitor::energy(Launcher& launcher, const Bodies& bodies, const float4* velocity) {
  constexpr unsigned partials = 16384;
  potential_.reserve(launcher.device(), bodies.count);
  partial_energies_.reserve(launcher.device(), partials);
  launcher.launch(bodies.nodes != nullptr ? tree_potential_kernel : direct_potential_kernel,
                  {{divide_up(bodies.count, 64U)}, {64}}, bodies, potential_.data());
  launcher.launch(partial_energies_kernel, cover({partials}), bodies, velocity, potential_.data(),
                  partial_energies_.data(), partials);
  const std::vector<float> energies = partial_energies_.download();
  return std::accumulate(energies.begin(), energies.end(), 0.0);
}

void Monitor::measure_force_error(Launcher& launcher, const Bodies& bodies) {
  const LaunchConfig config{{1, 256}, {std::min(bodies.count, 256U)}};
  force_parts_.reserve(launcher.device(), config.threads());
  launcher.launch(force_errors_kernel, config, bodies, force_parts_.data());
  const std::vector<float4> parts = force_parts_.download();
  for (std::size_t sample = 0; sample < config.block.x; ++sample) {
    glm::dvec3 error(0);
    for (std::size_t i = sample; i < parts.size(); i += config.block.x) {
      error += glm::dvec3(parts[i].x, parts[i].y, parts[i].z);
    }
    if (parts[sample].w > 0) force_errors_.push_back(glm::length(error) / parts[sample].w);
  }
}

std::vector<Readout> Monitor::readouts() const {
  std::vector<Readout> readouts{
      {"Energy drift",
       baseline_ == 0 ? "not measured"
                      : std::format("{:+.1e}", (latest_ - baseline_) / std::abs(baseline_)),
       "The change in total energy as a share of it, since the start or since the softening or the "
       "force method last changed. With the tree, the energy has the tree's own error. It is not "
       "measured while a frame is very slow."}};
  if (!force_errors_.empty()) {
    readouts.push_back(
        {"Force error",
         std::format("{}% median, {}% p99", rounded(100 * quantile(force_errors_, 0.5)),
                     rounded(100 * quantile(force_errors_, 0.99))),
         "The tree's force against the direct sum, for 256 of the bodies."});
  }
  return readouts;
}

}  // namespace warplight::nbody
