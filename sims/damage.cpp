#include "sims/damage.hpp"

#include <cmath>

#include "sims/studies.hpp"

namespace warplight {
namespace {

Damage compare(std::span<const float> wrong, std::span<const float> right, Extent items) {
  constexpr std::uint32_t patches_across = 64;
  const std::uint32_t side = divide_up(std::max(items.width, items.height), patches_across);
  Damage damage{.all = items.count(),
                .map_size = {divide_up(items.width, side), divide_up(items.height, side)}};
  damage.map.resize(damage.map_size.count());
  for (std::size_t i = 0; i < right.size(); ++i) {
    const double error = std::abs(wrong[i] - right[i]);
    if (error <= 1e-6) continue;
    ++damage.wrong;
    if (std::isnan(error)) ++damage.unwritten;
    damage.largest_error = std::fmax(damage.largest_error, error);
    damage.map[i / items.width / side * damage.map_size.width + i % items.width / side] +=
        1.0F / static_cast<float>(side * side);
  }
  return damage;
}

Pieces first_frame_of(Device& device, Scene scene, std::vector<float>& values) {
  Runner runner(device, Purpose::live_timing, scene);
  do {
    co_yield give_way;
    if (!runner.run()) co_return;
    runner.finish();
  } while (!runner.last_report().whole);
  co_yield give_way;
  values = runner.simulation().data(runner.settings()).values;
}

Pieces compare_runs(Device& device, Scene scene, std::string_view mended_by, Extent items,
                    std::optional<Damage>& damage) {
  constexpr std::uint64_t most_items = 1 << 24;  // More take too long to fetch.
  std::vector<float> wrong;
  std::vector<float> right;
  if (items.count() <= most_items) {
    co_yield first_frame_of(device, scene, wrong);
    scene.kernel = mended_by;
    co_yield first_frame_of(device, scene, right);
  }
  const bool both = wrong.size() == items.count() && right.size() == items.count();
  damage = both ? std::optional(compare(wrong, right, items)) : std::nullopt;
}

}  // namespace

Scene mended_scene(const Runner& mistaken) {
  Scene scene = mistaken.scene();
  if (const std::optional<Mistake>& mistake = mistaken.setup().row->mistake) {
    scene.kernel = mistake->mended_by;
    scene.block = mistaken.setup().config.block;
  }
  return scene;
}

Pieces measure_damage(const Runner& mistaken, std::optional<Damage>& damage) {
  const LaunchSetup& setup = mistaken.setup();
  Scene scene = frozen_scene(mistaken);
  scene.block = setup.config.block;
  return compare_runs(mistaken.device(), scene, setup.row->mistake.value().mended_by,
                      setup.plan.items, damage);
}

}  // namespace warplight
