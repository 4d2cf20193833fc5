#pragma once

#include <array>
#include <deque>
#include <type_traits>

#include "sims/launch/device.hpp"

namespace warplight {

/// What the time of a stretch of the frame counts towards.
enum class Account : std::uint8_t {
  simulation,  ///< The headline figure.
  extra,       ///< Diagnostics, antialiasing and overlays.
  transfer,    ///< Mapping and unmapping, or the copy that stands in for them.
};

struct SpanTime {
  std::string_view label;
  Account account = Account::simulation;
  float milliseconds = 0;
};

/// What a frame did, kept beside its events until they can be read.
struct FrameNote {
  std::uint64_t epoch = 0;  ///< Which configuration ran.
  double units = 0;         ///< Work done, in the simulation's own unit.
  bool counts = false;      ///< Whole, untraced and not a first launch: fit for statistics.
  std::uint64_t tag = 0;    ///< The simulation's own.
  double modelled_ms = 0;
};

struct FrameTiming {
  FrameNote note;
  std::vector<SpanTime> spans;
  [[nodiscard]] float total(Account account) const;
};

/// The only place where kernels start: it validates them, launches them and times them with a
/// ring of events that is read without stalling.
class Launcher {
 public:
  explicit Launcher(Device& device) : device_(&device) {}

  [[nodiscard]] Device& device() const { return *device_; }

  template <class... Args>
  void launch(const Kernel<Args...>& kernel, const LaunchConfig& config,
              std::type_identity_t<Args>... arguments) {
    std::array<void*, sizeof...(Args)> pointers{static_cast<void*>(&arguments)...};
    start(kernel, config, pointers.data());
  }

  /// Times whatever `work` queues as one span. Otherwise each run of one kernel is a span.
  /// `label` must outlive the timings.
  void span(std::string_view label, Account account, const std::function<void()>& work);

  /// An event between two kernels delays the second by a microsecond or two. Without `itemised`,
  /// the simulation's kernels are timed as one span, free of that.
  void begin_frame(bool itemised = true);
  void end_frame(const FrameNote& note);
  /// The frames that have finished on the device since the last call, oldest first.
  std::vector<FrameTiming> collect();

  /// Until the frame ends, the first launch of `kernel` writes to `sink`; if the sink counts
  /// flops, every launch of the simulation adds to that count.
  void trace(const KernelCode& kernel, const TraceSink& sink);
  [[nodiscard]] bool tracing() const { return sink_.has_value(); }

 private:
  struct Slot {
    std::vector<std::unique_ptr<Event>> events;  ///< One before each span, one after the last.
    FrameTiming timing;
  };

  void start(const KernelCode& code, const LaunchConfig& config, void** arguments);
  void enter(std::string_view label, Account account);
  void mark();
  void retire_oldest();

  Device* device_;
  std::optional<Slot> open_;
  std::deque<Slot> in_flight_;
  std::vector<std::unique_ptr<Event>> spare_events_;
  std::vector<FrameTiming> finished_;
  bool inside_span_ = false;
  bool itemised_ = true;
  const KernelCode* traced_kernel_ = nullptr;
  std::optional<TraceSink> sink_;
};

}  // namespace warplight
