#include "app/lessons/experiment.hpp"

#include "app/stage.hpp"
#include "sims/stopwatch.hpp"

namespace warplight {
namespace {

bool is_special(const Trial& trial) { return std::ranges::count(special_timings, trial.span) > 0; }

/// The host's clock round `timed`, a few times, with `between` after each.
Spread time_on_host(const std::function<void()>& timed, const std::function<void()>& between) {
  std::vector<double> samples;
  const Stopwatch budget;
  for (int run = 0; run < 15 && (run < 2 || budget.seconds() < 0.1); ++run) {
    const Stopwatch stopwatch;
    timed();
    if (run > 0) samples.push_back(stopwatch.milliseconds());
    between();
  }
  return spread_of(samples);
}

Result measure_specially(Graphics& graphics, const Trial& trial) {
  const std::unique_ptr<Device> cpu = trial.span == "cpu" ? open_cpu_device() : nullptr;
  Device& device = cpu ? *cpu : graphics.device();
  Runner runner(device, Purpose::timing, trial.scene);
  runner.keep_launches_short();
  const LaunchSetup& setup = runner.setup();
  Result result{
      .refusal = setup.refusal_text(), .items = setup.plan.items.count(), .config = setup.config};
  if (setup.refusal) return result;

  const auto wait = [&] { device.finish(); };
  if (trial.span == "first_frame") {
    result.time =
        time_on_host([&] { Runner(device, Purpose::timing, trial.scene).run(), wait(); }, wait);
  } else if (trial.span == "interop" || trial.span == "copy") {
    const gl::Path path = trial.span == "copy" ? gl::Path::copy : gl::Path::interop;
    if (graphics.path() != path && graphics.path() != gl::Path::interop)
      return {.refusal = "This path is not available here"};
    Stage stage(graphics, Purpose::timing, trial.scene, {}, path);
    result.time = time_on_host([&] { stage.draw(), glFinish(); }, wait);
  } else {
    // Launches on the CPU device return when they are done; on a GPU, as soon as they are queued.
    result.time = time_on_host([&] { runner.run(); }, wait);
  }
  return result;
}

}  // namespace

Experiment::Experiment(Graphics& graphics, const LessonStep& step,
                       std::span<const Recording* const> recordings)
    : graphics_(&graphics),
      names_(step.names),
      variants_(step.variants),
      device_(graphics.device().info()) {
  for (const Recording* recording : recordings) {
    if (std::optional<std::vector<Trial>> filled = recording->fill(variants_);
        filled && !filled->empty()) {
      variants_ = std::move(*filled);
      device_ = recording->device;
      next_ = variants_.size();
      return;
    }
  }
  std::vector<Trial> ordinary = variants_;
  std::erase_if(ordinary, is_special);
  by_events_ = std::make_unique<Comparison>(graphics.device(), std::move(ordinary),
                                            Comparison::Options{true, true});
}

bool Experiment::advance() {
  if (done() || !by_events_) return true;
  if (!by_events_->done()) {
    by_events_->advance();
    return false;
  }
  Trial& trial = variants_[next_++];
  trial.result = is_special(trial) ? measure_specially(*graphics_, trial)
                                   : by_events_->trials()[next_by_events_++].result;
  return done();
}

}  // namespace warplight
