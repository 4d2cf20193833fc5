#include "sims/damage.hpp"

#include <cmath>

#include "sims/studies.hpp"

namespace warplight {

Scene mended_scene(const Runner& mistaken) {
  Scene scene = mistaken.scene();
  if (const std::optional<Mistake>& mistake = mistaken.setup().row->mistake) {
    scene.kernel = mistake->mended_by;
    scene.block = mistaken.setup().config.block;
  }
  return scene;
}

std::optional<Damage> measure_damage(const Runner& mistaken) {
  const auto result_of = [&](std::string_view kernel) -> std::vector<float> {
    Scene scene = frozen_scene(mistaken);
    scene.block = mistaken.setup().config.block;
    scene.kernel = kernel;
    Runner runner(mistaken.device(), Purpose::timing, scene);
    runner.keep_launches_short();
    if (!runner.run()) return {};
    return runner.simulation().data(runner.settings()).values;
  };
  const std::vector<float> wrong = result_of(mistaken.setup().row->name);
  const std::vector<float> right = result_of(mended_scene(mistaken).kernel);
  const Extent items = mistaken.setup().plan.items;
  if (wrong.size() != items.count() || right.size() != items.count()) return {};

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

}  // namespace warplight
