#include <ostream>

#include "app/commands/commands.hpp"
#include "app/export/video.hpp"
#include "app/files/scene_file.hpp"
#include "app/lessons/experiment.hpp"
#include "app/study.hpp"
#include "sims/errors.hpp"

namespace warplight {
namespace {

class Recorder {
 public:
  explicit Recorder(Graphics& graphics)
      : graphics_(&graphics),
        recording_{graphics.device().info(), measure_ceilings(graphics.device())} {}

  void add_scene(const Scene& scene) {
    const Runner runner(graphics_->device(), Purpose::timing, scene);
    runner.require_launchable();
    const Scene frozen = frozen_scene(runner);
    recording_.scene = scene_text(frozen);
    add_launch(frozen, true);
    for (const StudyKind kind : {StudyKind::blocks, StudyKind::grids, StudyKind::ladder})
      add_study(kind, frozen);
  }

  void add_lesson(const Lesson& lesson) {
    for (const LessonStep& step : lesson.steps) {
      if (step.tool == Tool::sweep || step.tool == Tool::ladder)
        add_study(step.tool == Tool::sweep ? StudyKind::blocks : StudyKind::ladder, step.revealed);
      for (const Scene& scene : {step.scene, step.revealed})
        add_launch(scene,
                   step.inspect || step.tool == Tool::replay || scene.overlay != Overlay::none);
      Experiment experiment(*graphics_, step, {});
      finish(experiment);
      add_results(experiment.findings().variants);
    }
  }

  [[nodiscard]] const Recording& recording() const { return recording_; }

 private:
  void add_results(std::span<const Trial> trials) {
    for (const Trial& trial : trials) {
      // A sweep counts no flops, and must not replace a result that has them.
      Result& kept = recording_.results[fingerprint(trial.scene, trial.span)];
      if (kept.flops == 0 || trial.result.flops > 0) kept = trial.result;
    }
  }

  void add_study(StudyKind kind, const Scene& scene) {
    Study study(kind, Runner(graphics_->device(), Purpose::timing, scene), true);
    finish(study);
    add_results(study.trials());
  }

  void add_launch(const Scene& scene, bool with_trace) {
    Comparison timing(graphics_->device(), {{"", scene}}, {.count_work = true});
    timing.run_to_end();
    add_results(timing.trials());
    Runner runner(graphics_->device(), Purpose::timing, scene);
    if (!with_trace || runner.setup().refusal) return;
    // The first traced launch loads the kernel, and is not typical.
    for (int launch = 0; launch < 3; ++launch) runner.run({.trace = true, .overlay = false});
    if (runner.tracer().ready()) recording_.traces[fingerprint(scene)] = runner.tracer().download();
  }

  Graphics* graphics_;
  Recording recording_;
};

void record_measurements(const Options& options, const Streams& streams) {
  std::vector<Lesson> lessons;
  for (const std::string& input : options.inputs) {
    if (input == "lessons") {
      lessons.insert(lessons.end(), built_in_lessons().begin(), built_in_lessons().end());
    } else if (options.inputs.size() > 1 || names_a_lesson(input)) {
      lessons.push_back(load_lesson(input));
    }
  }
  const std::optional<Scene> scene =
      lessons.empty() ? std::optional(options.scene()) : std::nullopt;
  OutputFile output(options.output);
  Graphics graphics(options.device_request(), options.no_interop, Graphics::Context::headless);
  Recorder recorder(graphics);
  if (scene) recorder.add_scene(*scene);
  for (const Lesson& lesson : lessons) {
    streams.err << "Measuring " << lesson.name << " on " << graphics.device().info().name << '\n';
    recorder.add_lesson(lesson);
  }
  output.write(encode_recording(recorder.recording()));
}

void record_video(const Options& options, const Streams& streams) {
  if (options.inputs.size() > 1) throw InputError("a video is of one scene");
  const Scene scene = options.scene({"frames"});
  Clip clip{options.output};
  clip.frames = options.key("frames") ? options.scene().frames.value_or(0) : clip.frames;
  if (clip.frames == 0) throw InputError("--frames: a video needs at least 1");
  clip.frames_per_second = options.fps > 0                     ? options.fps
                           : extension_of(clip.path) == ".gif" ? 25
                                                               : 60;
  clip.replay = options.replay;
  Graphics graphics(options.device_request(), options.no_interop, Graphics::Context::headless);
  if (!graphics.shortfall().empty()) streams.err << graphics.shortfall() << '\n';
  Video video(graphics, scene, clip);
  finish(video);
}

}  // namespace

int record_command(const Options& options, const Streams& streams) {
  (extension_of(options.output) == recording_extension ? record_measurements : record_video)(
      options, streams);
  streams.out << options.output << '\n';
  return 0;
}

}  // namespace warplight
