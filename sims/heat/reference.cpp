#include "sims/heat/reference.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "sims/text.hpp"

namespace warplight::heat {
namespace {

/// The cells along one axis that a window needs: itself, and a margin of a cell for each step.
struct Axis {
  std::vector<int> cells;
  std::vector<int> before, after;  ///< Each one's neighbours, as places in `cells`; -1 is cold.
  std::vector<bool> checked;

  Axis(int first, int length, int steps, int count, std::string_view boundary) {
    const bool periodic = boundary == "periodic";
    const bool whole = length + 2 * steps >= count;
    for (int i = whole ? 0 : first - steps; i < (whole ? count : first + length + steps); ++i) {
      if (!periodic && (i < 0 || i >= count)) continue;
      cells.push_back((i + count) % count);
      checked.push_back(whole || (i >= first && i < first + length));
    }
    const int last = static_cast<int>(cells.size()) - 1;
    const auto past_end = [&](int own, int opposite) {
      return periodic ? opposite : boundary == "cold" ? -1 : own;
    };
    for (int i = 0; i <= last; ++i) {
      before.push_back(i > 0 ? i - 1 : past_end(0, last));
      after.push_back(i < last ? i + 1 : past_end(last, 0));
    }
  }
};

}  // namespace

Verdict compare_with_definition(const Settings& settings, std::span<const float> before,
                                std::span<const unsigned char> held, std::span<const float> after) {
  if (!std::ranges::all_of(after, [](float u) { return u >= -1e-5F && u <= 1 + 1e-5F; })) {
    return {false, "a cell left the range from 0 to 1"};
  }
  constexpr int window = 160;
  const Extent size = settings.extent("cells");
  const auto steps = static_cast<int>(settings.count("steps"));
  const double rate = settings.real("rate");
  const double tolerance = 2e-6 + 5e-8 * steps;
  const auto axis = [&](std::uint32_t side, double place) {
    const auto count = static_cast<int>(side);
    return Axis(static_cast<int>(place * std::max(0, count - window)), window, steps, count,
                settings.text("boundary"));
  };

  std::size_t compared = 0;
  for (const auto& [across, down] : {std::pair(0.5, 0.5), {0, 0}, {1, 1}, {0.86, 0.55}}) {
    const Axis xs = axis(size.width, across);
    const Axis ys = axis(size.height, down);
    const std::size_t width = xs.cells.size();
    const auto each_cell = [&](auto visit) {
      for (std::size_t y = 0; y < ys.cells.size(); ++y) {
        for (std::size_t x = 0; x < width; ++x) {
          visit(x, y, static_cast<std::size_t>(ys.cells[y]) * size.width + xs.cells[x]);
        }
      }
    };
    std::vector<double> u(width * ys.cells.size());
    each_cell([&](auto x, auto y, auto cell) { u[y * width + x] = before[cell]; });
    std::vector<double> next = u;
    const auto at = [&](std::ptrdiff_t x, std::ptrdiff_t y) {
      return x < 0 || y < 0 ? 0 : u[y * width + x];
    };
    for (int step = 0; step < steps; ++step, u.swap(next)) {
      each_cell([&](auto x, auto y, auto cell) {
        const double around =
            at(xs.before[x], y) + at(xs.after[x], y) + at(x, ys.before[y]) + at(x, ys.after[y]);
        next[y * width + x] = at(x, y) + (held[cell] != 0 ? 0 : rate * (around - 4 * at(x, y)));
      });
    }
    std::string fault;
    each_cell([&](auto x, auto y, auto cell) {
      if (!xs.checked[x] || !ys.checked[y]) return;
      ++compared;
      if (std::abs(after[cell] - at(x, y)) <= tolerance || !fault.empty()) return;
      fault = std::format("cell ({}, {}) is {}, not {:.7f}", xs.cells[x], ys.cells[y], after[cell],
                          at(x, y));
    });
    if (!fault.empty()) return {false, fault};
    if (compared == size.count()) break;
  }
  return {true, counted(compared, "cell") + " match the definition in double precision"};
}

}  // namespace warplight::heat
