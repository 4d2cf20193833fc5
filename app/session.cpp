#include "app/session.hpp"

#include <format>

#include "app/files/output_file.hpp"
#include "app/files/scene_file.hpp"
#include "sims/errors.hpp"

namespace warplight {
namespace {

/// What a frame may spend on work other than its own picture.
constexpr double spare_seconds = 0.012;
/// Work that takes longer than this gets a frame to itself.
constexpr double slow_seconds = 0.04;

bool same_work(const Scene& a, const Scene& b) {
  if (a.sim != b.sim || a.size != b.size) return false;
  const auto settings = [](const Scene& of) { return resolve(*of.sim, of.values, {}, {}); };
  return !differ(*a.sim, settings(a), settings(b), Effect::result) &&
         (a.sim->list.grows_while_running || a.items == b.items);
}

}  // namespace

Session::Session(Graphics& graphics, const Scene& first, const View& initial, Extent picture_area,
                 Adapt adapt)
    : view(initial),
      picture_timer(graphics.path() != gl::Path::interop),
      panel_timer(graphics.path() != gl::Path::interop),
      graphics_(&graphics),
      picture_area_(picture_area) {
  if (!graphics.device().info().is_gpu && shipped_recording() != nullptr)
    recordings_.push_back(shipped_recording());
  guarded([&] { open(first, adapt); });
  if (stage_ == nullptr) open(default_scene(catalogue().front()));
}

void Session::guarded(const std::function<void()>& work) {
  try {
    work();
  } catch (const DeviceLost&) {
    throw;
  } catch (const std::exception& error) {
    // A lost context may first show as an ordinary failure, in any call.
    graphics_->device().finish();
    notices.add_error(error.what());
  }
}

Extent Session::picture_size_for(const SimulationType& sim) const {
  const bool limited = !graphics_->device().info().is_gpu;
  const double scale =
      limited
          ? std::min(1.0, std::sqrt(sim.cpu_pixels / static_cast<double>(picture_area_.count())))
          : 1;
  const auto side = [&](std::uint32_t full) {
    return std::clamp(static_cast<std::uint32_t>(scale * full), 1U, longest_picture_side);
  };
  return {side(picture_area_.width), side(picture_area_.height)};
}

void Session::edit(std::function<void(Scene&)> change) {
  later([this, sim = scene().sim, apply = std::move(change)] {
    Scene edited = scene();
    if (edited.sim != sim) return;
    apply(edited);
    if (!runner().restarts_for(edited)) return runner().edit(edited);
    when_ready(edited, [this, edited] { restart_as(edited); });
  });
}

void Session::when_ready(const Scene& scene, std::function<void()> then) {
  preparation_.cancel();
  if (!scene.sim->prepare) return then();
  preparation_.start([scene,
                      settings = resolve(*scene.sim, scene.values, graphics_->device().info(), {}),
                      go_on = std::move(then)] {
    return [kept_until_used = scene.sim->prepare(settings, scene.items), go_on] { go_on(); };
  });
}

void Session::restart_as(const Scene& edited) {
  // Even setting up a scene that nothing here can run could take seconds.
  Device& device = graphics_->device();
  const Settings settings =
      resolve(*edited.sim, edited.values, device.info(), runner().settings().size);
  const LaunchSetup setup = set_up_launch(
      {*edited.sim, settings, edited.items, device, live_limit_seconds, true}, edited, true);
  if (setup.refusal && !setup.fix)
    throw InputError("That was not applied. " + setup.refusal_text());
  runner().edit(edited);
}

void Session::open_when_ready(const Scene& scene, bool then_pause) {
  when_ready(scene, [this, scene, then_pause] {
    open(scene);
    pause_when_caught_up_ = then_pause;
    paused = false;
  });
}

void Session::open(Scene scene, Adapt adapt) {
  preparation_.cancel();
  const Extent size = picture_size_for(*scene.sim);
  const std::string changes =
      adapt == Adapt::to_device ? adapt_to_device(scene, graphics_->device(), size) : "";
  auto fresh = std::make_unique<Stage>(*graphics_, Purpose::live, scene, size);
  // Whatever does not fit must fail now, while the running scene is still there.
  fresh->draw({.advance = false});
  stage_ = (stages_[scene.sim] = std::move(fresh)).get();
  last_drawn_ = scene;
  pause_when_caught_up_ = false;
  since_diagnosis_ = {};
  probe.capture_again();
  if (!changes.empty()) notices.add(changes);
}

void Session::open_named(const std::string& name) {
  preparation_.start([this, name]() -> Preparation::Then {
    if (extension_of(name) == recording_extension) {
      const auto recording = std::make_shared<Recording>(load_recording(name));
      const auto scene = recording->scene.empty()
                             ? std::nullopt
                             : std::optional(parse_scene(recording->scene, name));
      return [this, recording, scene] {
        add_recording(std::move(*recording));
        if (scene) open_when_ready(*scene);
      };
    }
    if (names_a_lesson(name)) return [this, read = load_lesson(name)] { teach(read); };
    return [this, scene = load_scene(name), saved_picture = extension_of(name) == ".png"] {
      open_when_ready(scene, saved_picture);
    };
  });
}

void Session::switch_to(const SimulationType& sim) {
  preparation_.cancel();
  const auto kept = stages_.find(&sim);
  if (kept == stages_.end()) {
    open(default_scene(sim));
  } else {
    stage_ = kept->second.get();
    last_drawn_ = scene();
    pause_when_caught_up_ = false;
    probe.capture_again();
  }
}

void Session::teach(Lesson chosen, std::size_t position) {
  if (chosen.file) {
    const std::filesystem::path beside =
        std::filesystem::path(*chosen.file).replace_extension(recording_extension);
    if (!graphics_->device().info().is_gpu && exists(beside))
      guarded([&] { add_recording(load_recording(beside.string())); });
  }
  view.presenting = true;
  view.dialog = Dialog::none;
  LessonPlayer& player = lesson.emplace(std::move(chosen));
  player.go_to(*this, std::min(position, player.positions() - 1));
}

void Session::add_recording(Recording recording) {
  own_recordings_.push_back(std::make_unique<Recording>(std::move(recording)));
  recordings_.insert(recordings_.begin(), own_recordings_.back().get());
  looked_up_ = {};
  notices.add(std::format(
      "Opened a recording from {}. It shows wherever the scene and the kernel's source match it.",
      recordings_.front()->device.name));
}

void Session::show_tool(Tool tool) {
  view.tool = tool;
  if (tool == Tool::sweep || tool == Tool::ladder)
    start_study(tool == Tool::sweep ? StudyKind::blocks : StudyKind::ladder);
}

void Session::pin_current() {
  const LaunchSetup& setup = runner().setup();
  const Spread time = runner().timings().simulation;
  if (time.count == 0 || setup.refusal) throw InputError("There are no times to pin yet.");
  pin = {std::string(setup.row->name), setup.config, time, frozen_scene(runner())};
}

bool Session::same_scene_as(const Pin& other) const {
  return looked_up_.sim != nullptr && same_work(other.scene, looked_up_);
}

void Session::mend() {
  if (runner().setup().row->mistake) {
    runner().edit(mended_scene(runner()));
    runner().restart();
  } else if (const std::optional<Fix>& fix = runner().setup().fix) {
    Scene fixed = scene();
    static_cast<Choices&>(fixed) = fix->choices;
    runner().edit(fixed);
  }
}

void Session::tick(double seconds, const std::function<Extent()>& picture_area) {
  const Stopwatch stopwatch;

  for (const auto& action : std::exchange(actions_, {})) guarded(action);
  guarded([&] { preparation_.poll(); });
  picture_area_ = picture_area();
  guarded([&] { runner().resize(picture_size_for(*scene().sim)); });
  if (const std::optional<StudyKind> kind = std::exchange(wanted_study_, {})) {
    guarded([&] {
      study_for(*kind == StudyKind::ladder ? Tool::ladder : Tool::sweep) =
          std::make_unique<Study>(*kind, runner(), true, recordings_);
    });
  }
  if (lesson) guarded([&] { lesson->reload_if_saved(*this); });
  guarded([&] { look_up_scene(); });

  // A frame has time for one slow piece of work: an action, a job's, or the picture.
  const LaunchSetup& setup = runner().setup();
  const bool slow_picture =
      std::max(last_picture_seconds_,
               setup.refusal ? setup.standing_seconds : setup.modelled_seconds) > 2 * slow_seconds;
  if (stopwatch.seconds() < slow_seconds && !(slow_picture && picture_waited_)) advance_jobs();
  picture_waited_ = stopwatch.seconds() > (slow_picture ? 0.5 : 3) * slow_seconds;
  if (!picture_waited_) draw_picture(seconds);
  status_ = runner().simulation().status(runner().settings());
  notices.expire();
}

void Session::draw_picture(double seconds) {
  const Stopwatch stopwatch;
  const std::size_t errors = notices.errors_so_far();
  // After a stall, such as a covered window on Wayland, carry on rather than leap ahead.
  guarded([&] { draw_stage(std::min(seconds, 0.1)); });
  if (notices.errors_so_far() == errors) {
    last_drawn_ = scene();
  } else if (scene() != last_drawn_) {
    guarded([&] { runner().edit(last_drawn_); });
  } else {
    paused = true;
  }
  guarded([&] { draw_inset(); });
  last_picture_seconds_ = stopwatch.seconds();
}

void Session::draw_stage(double seconds) {
  Runner& live = runner();
  const Stopwatch catching_up;
  const bool behind = !live.caught_up();
  while (!live.caught_up() && catching_up.seconds() < 2 * spare_seconds && live.run())
    live.finish();

  if (live.caught_up() && std::exchange(pause_when_caught_up_, false)) paused = true;

  Step step{.advance = !behind && (!paused || std::exchange(step_once_, false)),
            .recorded = recorded_.trace};
  if (step.advance) live.animate(seconds);
  step.diagnose =
      !behind && (since_diagnosis_.seconds() > 0.5 || live.simulation().frames_done() == 0);
  if (step.diagnose) since_diagnosis_ = {};
  if (!behind) probe.prepare(step, live, view, seconds);
  if (live.setup().refusal) step.advance = false;

  if (stage_->launch(step)) {
    picture_timer.begin();
    stage_->paint();
    picture_timer.end();
  }
  probe.collect(live, view);
}

void Session::draw_inset() {
  if (!status_.inset) return;
  const std::uint32_t width = std::max(picture_size_for(*scene().sim).width / 4, 16U);
  const Extent size{width, width * 10 / 16};
  if (!inset_)
    inset_ = std::make_unique<Stage>(*graphics_, Purpose::live, status_.inset->scene, size);
  Runner& small = inset_->runner();
  small.edit(status_.inset->scene);
  small.resize(size);
  if (small.simulation().frames_done() < small.simulation().frames_for_still(small.settings()))
    inset_->draw();
}

void Session::look_up_scene() {
  Scene frozen = frozen_scene(runner());
  if (frozen == looked_up_) return;
  const bool same_kernel = frozen.sim == looked_up_.sim && frozen.kernel == looked_up_.kernel;
  looked_up_ = frozen;
  const Trace* const shown = std::exchange(recorded_, {}).trace;
  for (const Recording* recording : recordings_) {
    if (const Result* const result = recording->result_for({"", frozen})) {
      recorded_ = {recording, result, recording->trace_for(frozen)};
      break;
    }
  }
  if (recorded_.trace != shown) {
    runner().forget_trace();
    probe.capture_again();
  }
  comparing_.reset();
  if (!same_kernel) damage_.reset();
  if (runner().setup().row->mistake) comparing_.emplace(measure_damage(runner(), damage_));
}

void Session::cancel_exports() {
  for (std::unique_ptr<Job>& job : std::exchange(exports, {})) {
    if (!job->stop()) cancelled_.push_back(std::move(job));
  }
}

void Session::advance_jobs() {
  const Stopwatch stopwatch;
  std::erase_if(cancelled_, [](const auto& job) { return job->stop(); });
  const auto work_on = [&](auto& job) {
    bool done = false;
    const std::size_t errors = notices.errors_so_far();
    guarded([&] {
      while (!done && stopwatch.seconds() < spare_seconds) done = job.advance();
    });
    return std::pair(done, notices.errors_so_far() != errors);
  };
  if (comparing_) {
    const auto [done, failed] = work_on(*comparing_);
    if (failed) damage_.reset();
    if (done || failed) comparing_.reset();
  }
  if (!exports.empty()) {
    const auto [done, failed] = work_on(*exports.front());
    if (done) notices.add(exports.front()->outcome());
    if (done || failed) exports.erase(exports.begin());
  }
  if (lesson && lesson->experiment() != nullptr) work_on(*lesson->experiment());
  for (std::unique_ptr<Study>* study : {&sweep_, &ladder_}) {
    if (*study && work_on(**study).second) study->reset();
  }
}

bool Session::settled() const {
  const bool measuring =
      (lesson && lesson->experiment() != nullptr && !lesson->experiment()->done()) ||
      (sweep_ && !sweep_->done()) || (ladder_ && !ladder_->done());
  return !measuring && !comparing() && !probe.capturing() && !preparing() && !wanted_study_ &&
         actions_.empty() && exports.empty() && (runner().caught_up() || runner().setup().refusal);
}

}  // namespace warplight
