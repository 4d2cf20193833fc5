#include "tests/rigs/chance.hpp"

#include <cmath>
#include <format>

namespace warplight::testing {

Value Chance::value_of(const Parameter& parameter) {
  const double share = below(1001) / 1000.0;
  switch (parameter.kind) {
    case Kind::choice: return std::string(one_of(parameter.choices));
    case Kind::toggle: return share < 0.5;
    case Kind::extent: return shape_text(Extent{side(15), side(15)}, "x");
    case Kind::decimal:
      return std::format(
          "{}", parameter.key == "width" ? std::pow(10, -300 * share * share) : share * 2 - 1);
    case Kind::integer:
    case Kind::real: break;
  }
  if (!parameter.logarithmic) return std::lerp(parameter.min, parameter.max, share);
  const double least = std::max(parameter.min, 1e-6);
  return least * std::pow(parameter.max / least, share);
}

}  // namespace warplight::testing
