#include "app/export/still.hpp"

#include "sims/errors.hpp"

namespace warplight {

Still::Still(Graphics& graphics, Purpose purpose, const Scene& scene, bool trace)
    : stage_(graphics, purpose, scene),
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

bool Still::advance() {
  if (finished_) return true;
  Runner& runner = stage_.runner();
  runner.require_launchable();
  const bool evolves = runner.scene().sim->evolves;
  if (done_ < frames_) {
    const std::uint32_t before = runner.simulation().frames_done();
    runner.run({.trace = trace_ && evolves && done_ + 1 == frames_, .overlay = false});
    // A picture made in slices takes several runs to a frame.
    if (runner.last_report().whole || runner.simulation().frames_done() > before) ++done_;
    if (done_ % 8 == 0) runner.finish();
    return false;
  }
  stage_.draw({.advance = false, .trace = trace_ && !evolves});
  finished_ = true;
  return true;
}

}  // namespace warplight
