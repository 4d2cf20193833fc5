#pragma once

#include "sims/simulation.hpp"
#include "sims/spheres/presets.hpp"

namespace warplight::spheres {

/// Compares a sample of `radiance` with a plain tracer in double precision that has its own
/// random numbers, sampling and intersection, and no roulette. Both are noisy, so the test is
/// statistical: no bias in any channel or band of the picture, and no excess scatter.
Verdict compare_with_plain_tracer(const Settings& settings, std::span<const Sphere> world,
                                  std::span<const float> radiance);

}  // namespace warplight::spheres
