#include "sims/nbody/reference.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <format>

#include "sims/launch/statistics.hpp"
#include "sims/text.hpp"

namespace warplight::nbody {
namespace {

glm::dvec3 position(const Array& state, std::size_t i) {
  return glm::make_vec3(&state.values[i * columns]);
}
glm::dvec3 velocity(const Array& state, std::size_t i) {
  return glm::make_vec3(&state.values[i * columns + 3]);
}

glm::dvec3 direct_sum(const Array& state, std::size_t i, double softening) {
  glm::dvec3 sum(0);
  for (std::size_t j = 0; j < state.shape[0]; ++j) {
    if (j == i) continue;
    const glm::dvec3 d = position(state, j) - position(state, i);
    const double squared = glm::dot(d, d) + softening * softening;
    sum += d * (state.values[j * columns + 6] / (squared * std::sqrt(squared)));
  }
  return sum;
}

}  // namespace

Verdict compare_with_direct_sum(const Settings& settings, const Array& before, const Array& after,
                                std::span<const float4> accelerations,
                                std::optional<double> theta) {
  if (!std::ranges::all_of(after.values, [](float value) { return std::isfinite(value); })) {
    return {false, "a position or velocity is not finite"};
  }
  const std::size_t count = after.shape[0];
  const std::size_t samples =
      std::min(count, std::clamp<std::size_t>(200'000'000 / count, 200, 1000));
  const double dt = settings.real("dt");
  std::vector<double> force_errors(samples);
  std::vector<double> step_errors(samples);
  tbb::parallel_for(std::size_t{0}, samples, [&](std::size_t sample) {
    const std::size_t i = count - 1 - sample * count / samples;
    const glm::dvec3 first = direct_sum(before, i, settings.real("softening"));
    const glm::dvec3 second = direct_sum(after, i, settings.real("softening"));
    const glm::dvec3 used(accelerations[i].x, accelerations[i].y, accelerations[i].z);
    force_errors[sample] = glm::distance(used, second) / (glm::length(second) + 1e-6);

    const glm::dvec3 midway = velocity(before, i) + first * (dt / 2);
    const double rounding = 3e-7 * (glm::length(position(before, i)) + glm::length(midway) + 1);
    const double missed = glm::distance(position(after, i), position(before, i) + midway * dt) +
                          glm::distance(velocity(after, i), midway + second * (dt / 2));
    step_errors[sample] = std::max(0.0, missed - rounding) / (dt * (glm::length(second) + 1e-6));
  });

  // A float sum of N terms; or a monopole's error, which grows as θ³ and is larger with few bodies.
  const double allowed = theta ? 1e-4 + std::pow(*theta, 3) * (count < 100'000 ? 0.4 : 0.1)
                               : 1e-4 + 1e-8 * static_cast<double>(count);
  const double share = theta ? 0.99 : 1;
  const double worst = std::max(quantile(force_errors, share), quantile(step_errors, share));
  return {worst <= allowed,
          std::format("against the direct sum for {} of the bodies, the force is off by {:.2g} "
                      "(median) and {:.2g} (99th percentile), the step by at most {:.2g}",
                      grouped(samples), quantile(force_errors, 0.5), quantile(force_errors, 0.99),
                      quantile(step_errors, 1))};
}

}  // namespace warplight::nbody
