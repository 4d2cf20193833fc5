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
  double flops_per_second = 1;  ///< Modelled, erring on the slow side.
  double modelled_seconds = 0;
  std::optional<Refusal> refusal;
  std::optional<Fix> fix;

  [[nodiscard]] bool covers_all() const { return covered == plan.items; }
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
  bool may_slice;  ///< False where each frame must be one whole launch, as for timing.
};

/// Plans and validates. With a refusal, also looks for a fix if asked to.
LaunchSetup set_up_launch(const SetupRequest& request, const Choices& choices, bool find_fix);

}  // namespace warplight
