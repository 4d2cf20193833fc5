#pragma once

#include "sims/plan.hpp"

namespace warplight {

/// No launch in the window may hold the device longer: Windows resets a GPU after two seconds.
inline constexpr double live_limit_seconds = 0.25;

/// The nearest configuration that would be launched.
struct Fix {
  std::string text;  ///< "a 32×32 block"
  Choices choices;
};

/// A scene's launch worked out for one device: what would run, or why it will not.
struct LaunchSetup {
  const KernelRow* row = nullptr;
  Plan plan;
  LaunchConfig config;
  KernelAttributes attributes;
  std::uint32_t blocks_per_sm = 0;
  Extent covered;
  double modelled_seconds = 0;  ///< Of a frame; where that is sliced, with the thinnest slice.
  double standing_seconds = 0;  ///< The part of it that no choice of launch changes.
  double limit_seconds = 0;
  bool proved_slower = false;  ///< Refused only because earlier frames outran the model.
  std::optional<Refusal> refusal;
  std::optional<Fix> fix;

  [[nodiscard]] bool covers_all() const { return covered == plan.items; }

  /// Whether a frame can do this much more and not keep the window waiting.
  [[nodiscard]] bool has_time_for(double seconds) const {
    return limit_seconds > live_limit_seconds || modelled_seconds + seconds <= limit_seconds;
  }
  [[nodiscard]] std::string line() const { return launch_text(plan.kernel->cpu.name, config); }
  /// The limit, the sum that broke it and the fix, in one sentence.
  [[nodiscard]] std::string refusal_text() const;
};

struct SetupRequest {
  const SimulationType& sim;
  const Settings& settings;
  const Items& items;
  Device& device;
  double limit_seconds;
  bool for_show;        ///< Frames are drawn, and may be sliced; false where they are only timed.
  double slowness = 1;  ///< How many times longer than modelled these choices have been taking.
};

/// Plans and validates. With a refusal, also looks for a fix if asked to.
LaunchSetup set_up_launch(const SetupRequest& request, const Choices& choices, bool find_fix);

/// As the window would, with its fix.
LaunchSetup set_up_live(const Scene& scene, Device& device, Extent size_if_free);

}  // namespace warplight
