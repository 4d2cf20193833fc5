#pragma once

#include "sims/simulation.hpp"

namespace warplight::nbody {

inline constexpr std::size_t columns = 7;  ///< Of the data: position, velocity, mass.

/// Checks one step, for a sample of the bodies, against direct sums and leapfrog in double
/// precision. `theta` is the opening angle if the forces came from the tree.
Verdict compare_with_direct_sum(const Settings& settings, const Array& before, const Array& after,
                                std::span<const float4> accelerations, std::optional<double> theta);

}  // namespace warplight::nbody
