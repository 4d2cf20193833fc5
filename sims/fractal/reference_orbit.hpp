#pragma once

#include <stop_token>

#include "sims/fractal/place.hpp"
#include "sims/fractal/view.hpp"

namespace warplight::fractal {

/// The orbit of a view's centre in high precision, rounded for the GPU, with its table of skips.
struct ReferenceOrbit {
  Place place;
  unsigned start = 1;
  std::vector<Wide<float>> orbit;
  std::vector<float4> steps;
  std::vector<Skip> skips;

  /// Whether it can stand in for the orbit of another view, while that one is computed.
  [[nodiscard]] bool serves(const Place& view) const;
};

/// Gives up, with a result that must not be used, when `stop` is requested.
ReferenceOrbit compute_reference(const Place& place, const std::stop_token& stop = {});

}  // namespace warplight::fractal
