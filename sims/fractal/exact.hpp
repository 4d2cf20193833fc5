#pragma once

#include "sims/fractal/place.hpp"
#include "sims/simulation.hpp"

namespace warplight::fractal {

/// The escape value at pixel (x, y) by plain iteration in as many digits as it takes.
double exact_value(const Place& place, double x, double y);

/// Compares up to `most` pixels with exact_value(). One that differs fails the check, unless the
/// exact value itself changes when the pixel is nudged by a hundredth of its width.
Verdict compare_with_exact(const Place& place, std::span<const float> values, std::size_t most);

}  // namespace warplight::fractal
