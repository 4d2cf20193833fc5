#pragma once

// How long a frame will take, worked out before it is launched and erring on the slow side.
// `warplight_cost_model` holds it against the clock.

#include "sims/plan.hpp"

namespace warplight {

struct LaunchSetup;

inline constexpr double seconds_a_launch = 1e-5;

/// The launches whose shape the user chooses, on every `stride`-th column and row of the items.
double launch_seconds(const LaunchSetup& setup, const DeviceInfo& device, std::uint32_t stride = 1);

/// Work that fills the device, such as colouring a picture.
double seconds_for(double flops, const DeviceInfo& device);

/// Handing a picture to OpenGL and drawing it; `points` is 0 for a picture of pixels.
double drawing_seconds(Extent picture, std::uint64_t points, const Device& device);

/// What a trace and its overlay add to a launch that takes `plain_seconds`.
double tracing_seconds(const LaunchSetup& setup, double plain_seconds, const DeviceInfo& device);

}  // namespace warplight
