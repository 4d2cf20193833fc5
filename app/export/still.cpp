#include "app/export/still.hpp"

#include "sims/errors.hpp"

namespace warplight {

Still::Still(Graphics& graphics, Purpose purpose, const Scene& scene, bool trace)
    : in_background_(purpose == Purpose::live && !graphics.device().info().is_gpu),
      stage_(graphics, in_background_ ? Purpose::exact : purpose, scene),
      trace_(trace || scene.overlay != Overlay::none),
      frames_(scene.frames.value_or(
          stage_.runner().simulation().frames_for_still(stage_.runner().settings()))) {
  const Runner& runner = stage_.runner();
  runner.require_launchable();
  if (!trace_) return;
  if (const std::string obstacle = runner.tracer().obstacle(runner.setup()); !obstacle.empty())
    throw InputError(obstacle);
  if (frames_ == 0 && scene.sim->evolves)
    throw InputError("with 0 frames there is no launch to trace");
}

void Still::run_frame() {
  Runner& runner = stage_.runner();
  runner.require_launchable();
  const std::uint32_t before = runner.simulation().frames_done();
  runner.run(
      {.trace = trace_ && runner.scene().sim->evolves && done_ + 1 == frames_, .overlay = false});
  // A picture made in slices takes several runs to a frame.
  if (runner.last_report().whole || runner.simulation().frames_done() > before) ++done_;
  if (done_ % 8 == 0 || runner.setup().modelled_seconds > 0.002) runner.finish();
}

bool Still::advance() {
  if (finished_) return true;
  if (running_.valid()) {
    if (running_.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready) return false;
    running_.get();
  }
  if (done_ < frames_) {
    // The CPU device can take its time on another thread; a GPU is shared with the window.
    if (in_background_) running_ = std::async(std::launch::async, [this] { run_frame(); });
    if (!in_background_) run_frame();
    return false;
  }
  stage_.draw({.advance = false, .trace = trace_ && !stage_.runner().scene().sim->evolves});
  finished_ = true;
  return true;
}

}  // namespace warplight
