#include "sims/launch/launcher.hpp"

#include <boost/scope/scope_exit.hpp>

#include <algorithm>
#include <format>
#include <utility>

#include "sims/errors.hpp"
#include "sims/launch/validate.hpp"

namespace warplight {
namespace {

constexpr std::size_t ring_size = 8;

}  // namespace

float FrameTiming::total(Account account) const {
  float sum = 0;
  for (const SpanTime& span : spans) sum += span.account == account ? span.milliseconds : 0;
  return sum;
}

void Launcher::start(const KernelCode& code, const LaunchConfig& config, void** arguments) {
  std::optional<TraceSink> sink;
  if (sink_ && &code == traced_kernel_) {
    sink = sink_;
    traced_kernel_ = nullptr;
  } else if (sink_ && sink_->flops != nullptr) {
    sink = TraceSink{.flops = sink_->flops};
  }
  if (const auto refusal = validate(config, device_->info(), device_->attributes(code, false))) {
    throw InputError(std::format("{}: {}", launch_text(code.cpu.name, config), refusal->reason));
  }
  if (!inside_span_) enter(code.cpu.name, Account::simulation);
  device_->start(code, config, arguments, sink ? &*sink : nullptr);
}

void Launcher::span(std::string_view label, Account account, const std::function<void()>& work) {
  if (!inside_span_) enter(label, account);
  const boost::scope::scope_exit restore(
      [this, was = std::exchange(inside_span_, true)] { inside_span_ = was; });
  work();
}

void Launcher::enter(std::string_view label, Account account) {
  if (!open_) return;
  std::vector<SpanTime>& spans = open_->timing.spans;
  if (!itemised_ && account == Account::simulation) label = "kernels";
  if (!spans.empty() && spans.back().label == label) return;
  spans.push_back({label, account});
  mark();
}

void Launcher::mark() {
  if (!open_) return;
  if (spare_events_.empty()) spare_events_.push_back(device_->make_event());
  open_->events.push_back(std::move(spare_events_.back()));
  spare_events_.pop_back();
  open_->events.back()->record();
}

void Launcher::begin_frame(bool itemised) {
  itemised_ = itemised;
  if (in_flight_.size() >= ring_size) retire_oldest();
  open_ = Slot{};
  sink_.reset();
}

void Launcher::end_frame(const FrameNote& note) {
  if (!open_) return;
  mark();
  open_->timing.note = note;
  in_flight_.push_back(std::move(*open_));
  open_.reset();
  sink_.reset();
}

void Launcher::retire_oldest() {
  Slot& slot = in_flight_.front();
  slot.events.back()->wait();
  FrameTiming& timing = finished_.emplace_back(slot.timing.note);
  for (std::size_t index = 0; index < slot.timing.spans.size(); ++index) {
    const SpanTime& span = slot.timing.spans[index];
    auto same = std::ranges::find(timing.spans, span.label, &SpanTime::label);
    if (same == timing.spans.end()) same = timing.spans.insert(same, span);
    same->milliseconds += slot.events[index + 1]->milliseconds_since(*slot.events[index]);
  }
  std::ranges::move(slot.events, std::back_inserter(spare_events_));
  in_flight_.pop_front();
}

std::vector<FrameTiming> Launcher::collect() {
  while (!in_flight_.empty() && in_flight_.front().events.back()->reached()) retire_oldest();
  return std::exchange(finished_, {});
}

void Launcher::trace(const KernelCode& kernel, const TraceSink& sink) {
  traced_kernel_ = &kernel;
  sink_ = sink;
}

}  // namespace warplight
