#include "sims/fractal/reference_source.hpp"

#include <bit>
#include <utility>

#include "sims/fractal/big_real.hpp"

namespace warplight::fractal {

bool ReferenceSource::update(Device& device, const Place& view, bool wait) {
  if (exact_for(view)) return false;
  if (wait) {
    adopt(device, compute_reference(view));
    return true;
  }
  if (!next_.valid()) {
    next_ = std::async(std::launch::async, compute_reference, view, stop_.get_token());
  }
  if (next_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
  adopt(device, next_.get());
  return true;
}

void ReferenceSource::adopt(Device& device, ReferenceOrbit orbit) {
  held_.reset();
  const auto upload = [&](auto& buffer, auto& values) {
    buffer.reserve(device, std::bit_ceil(values.size()));
    buffer.upload(std::exchange(values, {}));
  };
  upload(orbit_, orbit.orbit);
  upload(steps_, orbit.steps);
  upload(skips_, orbit.skips);
  held_ = std::move(orbit);
}

std::optional<Reference> ReferenceSource::reference_for(const Place& view) const {
  if (!held_ || !held_->serves(view)) return {};
  const auto in_pixels = [&](const std::string& centre, const std::string& point) {
    return static_cast<float>(difference(centre, point, view.pixel()) / view.pixel());
  };
  const Wide<double> pixel = widen(view.pixel(), 0.0);
  return Reference{orbit_.data(),
                   steps_.data(),
                   skips_.data(),
                   held_->start,
                   {in_pixels(view.re, held_->place.re), in_pixels(view.im, held_->place.im)},
                   {static_cast<float>(pixel.re), 0, pixel.exponent}};
}

}  // namespace warplight::fractal
