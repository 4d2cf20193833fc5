#pragma once

#include <future>

#include "sims/fractal/reference_orbit.hpp"
#include "sims/launch/buffer.hpp"

namespace warplight::fractal {

/// Keeps a reference orbit on the device, and computes the next on another thread.
class ReferenceSource {
 public:
  ReferenceSource() = default;
  ReferenceSource(const ReferenceSource&) = delete;
  ReferenceSource& operator=(const ReferenceSource&) = delete;
  ~ReferenceSource() { stop_.request_stop(); }

  /// Works towards the orbit of this very view; with `wait`, gets there. Returns whether the
  /// orbit on the device changed.
  bool update(Device& device, const Place& view, bool wait);
  /// The orbit on the device, if it serves this view.
  [[nodiscard]] std::optional<Reference> reference_for(const Place& view) const;
  [[nodiscard]] bool exact_for(const Place& view) const { return held_ && held_->place == view; }

 private:
  void adopt(Device& device, ReferenceOrbit orbit);

  std::optional<ReferenceOrbit> held_;
  Buffer<Wide<float>> orbit_;
  Buffer<float4> steps_;
  Buffer<Skip> skips_;
  std::stop_source stop_;
  std::future<ReferenceOrbit> next_;
};

}  // namespace warplight::fractal
