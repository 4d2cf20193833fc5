#pragma once

#include "sims/spheres/world.hpp"

namespace warplight::spheres {

/// How much work a path is: on average, among the long ones that a warp waits for, and at worst.
struct PathWork {
  double mean = 0;
  double long_ones = 0;
  double longest = 0;
  double straggler = 0;  ///< One in a million, which no sample finds: long, and dear at every turn.
};

/// What a few hundred paths, followed on the host, say of a view. No formula would do: a path
/// has two segments under the sky, and a thousand inside a white sphere.
struct Survey {
  PathWork segments;
  PathWork flops;  ///< With the search that was asked for.
};

enum class Search : std::uint8_t { bvh, grid };
Survey survey(const std::shared_ptr<const World>& world, const Settings& settings, Search search);

}  // namespace warplight::spheres
