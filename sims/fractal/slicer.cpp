#include "sims/fractal/slicer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "sims/cost_model.hpp"

namespace warplight::fractal {
namespace {

constexpr double smooth_in_motion_ms = 40;
constexpr double smooth_at_rest_ms = 90;
constexpr std::uint32_t widest_stride = 4096;

/// The narrowest stride whose passes the model finds safe, or as safe as they can get.
std::uint32_t safe_stride(const LaunchSetup& setup, const DeviceInfo& device) {
  const double floor = launch_seconds(setup, device, widest_stride);
  const double allowed =
      floor + std::max(0.65 * (live_limit_seconds - setup.modelled_seconds), 0.02);
  std::uint32_t stride = 1;
  while (launch_seconds(setup, device, stride) > allowed) stride *= 2;
  return stride;
}

}  // namespace

void Slicer::view_changed() {
  ++view_;
  pass_ = 0;
  measured_here_ = false;
}

void Slicer::take_in(const FrameTiming& timing, Extent size) {
  const std::uint64_t stride = timing.note.tag & 0xFFFF;
  if (std::exchange(timed_tag_, timing.note.tag) != timing.note.tag || stride == 1)
    timed_passes_ = timed_ms_ = 0;
  timed_ms_ += timing.total(Account::simulation);
  const double share = ++timed_passes_ / static_cast<double>(stride * stride);
  picture_ms_ = timed_ms_ / share;
  // A handful of pixels may all have missed the slow parts.
  const bool enough = share >= 1 || share * static_cast<double>(size.count()) >= 256;
  measured_here_ = timing.note.tag >> 16 == view_ && (measured_here_ || enough);
}

void Slicer::plan(const Frame& frame) {
  const Plan& plan = frame.setup.plan;
  const bool live = frame.purpose == Purpose::live;
  const DeviceInfo& device = frame.launcher.device().info();
  const bool watched = frame.purpose == Purpose::exact && device.has_watchdog;
  if (!plan.cost.sliced || !(live || (watched && !frame.launcher.tracing()))) {
    stride_ = 1;
    pass_ = 0;
    return;
  }
  for (const FrameTiming& timing : frame.finished) {
    if (timing.note.tag != 0) take_in(timing, plan.items);
  }
  // A trace needs a whole launch, and is worth a jerk as long as it is a safe one.
  const double whole_seconds =
      measured_here_ ? picture_ms_ / 1e3 : launch_seconds(frame.setup, device);
  if (frame.launcher.tracing() &&
      frame.setup.has_time_for(whole_seconds +
                               tracing_seconds(frame.setup, whole_seconds, device))) {
    stride_ = 1;
    pass_ = 0;
    return;
  }
  const double smooth_ms = measured_here_ ? smooth_at_rest_ms : smooth_in_motion_ms;
  const double passes = live ? picture_ms_ / smooth_ms : 0;
  const double wanted = std::clamp<double>(std::ceil(std::sqrt(passes)), 1, widest_stride);
  const std::uint32_t stride =
      std::max(std::bit_ceil(static_cast<std::uint32_t>(wanted)),
               measured_here_ && live ? 1 : safe_stride(frame.setup, device));
  const bool too_slow = picture_ms_ > 1e3 * live_limit_seconds * stride_ * stride_;
  // Early in a picture it pays to start again with fewer passes.
  if (pass_ == 0 || (too_slow && stride > stride_) || (stride < stride_ && progress() <= 0.25)) {
    stride_ = stride;
    pass_ = 0;
  }
}

bool Slicer::finish_pass() {
  pass_ = (pass_ + 1) % (stride_ * stride_);
  return pass_ == 0;
}

uint2 Slicer::origin() const {
  uint2 pixel{0, 0};
  for (std::uint32_t digits = pass_, bit = stride_ / 2; bit > 0; digits /= 4, bit /= 2) {
    pixel.x += digits % 2 * bit;
    pixel.y += digits / 2 % 2 * bit;
  }
  return pixel;
}

}  // namespace warplight::fractal
