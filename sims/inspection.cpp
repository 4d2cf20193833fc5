#include "sims/inspection.hpp"

#include <map>

namespace warplight {
namespace {

/// A lane's part in the load that fetched the pointed item is taken to be its own item nearest to
/// that one, with any of its items that adjoin it in the row.
std::vector<std::uint32_t> model_sectors(const Inspection& seen, std::uint32_t load_bytes) {
  const glm::ivec2 pointed(seen.thread.x, seen.thread.y);
  const auto distance = [&](glm::ivec2 at) {
    return std::pair(std::abs(at.y - pointed.y), std::abs(at.x - pointed.x));
  };
  std::map<std::uint32_t, glm::ivec2> nearest;
  for (int y = seen.corner.y; y < seen.corner.y + static_cast<int>(seen.around.height); ++y) {
    for (int x = seen.corner.x; x < seen.corner.x + static_cast<int>(seen.around.width); ++x) {
      if (!seen.in_warp(seen.owner_of(x, y))) continue;
      glm::ivec2& best = nearest.try_emplace(seen.owner_of(x, y), x, y).first->second;
      if (distance({x, y}) < distance(best)) best = {x, y};
    }
  }
  // Rows start on a sector.
  std::map<std::pair<int, std::uint32_t>, std::uint32_t> used;
  for (auto [rank, at] : nearest) {
    while (seen.owner_of(at.x - 1, at.y) == rank) --at.x;
    for (; seen.owner_of(at.x, at.y) == rank; ++at.x)
      used[{at.y, at.x * load_bytes / sector_bytes}] += load_bytes;
  }
  std::vector<std::uint32_t> sectors;
  sectors.reserve(used.size());
  for (const auto& [sector, bytes] : used) sectors.push_back(bytes);
  return sectors;
}

}  // namespace

std::uint32_t Inspection::owner_of(int x, int y) const {
  const glm::uvec2 at(x - corner.x, y - corner.y);
  return at.x < around.width && at.y < around.height
             ? owners[std::size_t{at.y} * around.width + at.x]
             : nobody;
}

bool Inspection::in_block(std::uint32_t other) const {
  return other != nobody && other / thread.config.block.count() == thread.block_rank;
}

bool Inspection::in_warp(std::uint32_t other) const {
  return in_block(other) && other % thread.config.block.count() / warp_size == warp();
}

std::optional<Inspection> inspect(const Runner& runner, std::uint32_t x, std::uint32_t y) {
  const Tracer& tracer = runner.tracer();
  const Extent items = tracer.items();
  if (!tracer.ready() || x >= items.width || y >= items.height) return {};

  // Far enough to hold any warp: one that is a column, or four items to a lane.
  constexpr std::uint32_t reach_x = 128;
  constexpr std::uint32_t reach_y = warp_size;
  const glm::uvec2 first(x - std::min(x, reach_x), y - std::min(y, reach_y));
  Inspection seen{.corner = first,
                  .around = {std::min(x + reach_x + 1, items.width) - first.x,
                             std::min(y + reach_y + 1, items.height) - first.y}};
  const std::vector<std::uint32_t> rows =
      tracer.owners(std::size_t{first.y} * items.width + first.x,
                    std::size_t{seen.around.height - 1} * items.width + seen.around.width);
  for (std::size_t row = 0; row < seen.around.height; ++row) {
    std::copy_n(&rows[row * items.width], seen.around.width, std::back_inserter(seen.owners));
  }
  seen.rank = seen.owner_of(static_cast<int>(x), static_cast<int>(y));
  if (seen.rank == nobody) return {};

  const LaunchConfig& config = tracer.config();
  const auto threads = static_cast<std::uint32_t>(config.block.count());
  const std::uint32_t block = seen.rank / threads;
  const std::uint32_t thread = seen.rank % threads;
  seen.thread = {
      config, config.grid.position_of(block), config.block.position_of(thread), block, thread, x,
      y};
  seen.block_time = tracer.block_time(block);
  // A deliberate mistake's index arithmetic is the very thing that is wrong.
  if (!runner.setup().row->mistake) seen.formula = runner.setup().plan.formula(seen.thread);
  if (runner.setup().plan.load_bytes > 0)
    seen.sectors = model_sectors(seen, runner.setup().plan.load_bytes);
  return seen;
}

}  // namespace warplight
