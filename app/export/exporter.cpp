#include "app/export/exporter.hpp"

#include <future>

#include "app/export/compose.hpp"
#include "app/export/video.hpp"
#include "app/files/png.hpp"
#include "app/files/scene_file.hpp"

namespace warplight {
namespace {

std::filesystem::path new_path(const Session& session, std::string_view extension) {
  return unused_path(export_folder(), "warplight-" + std::string(session.scene().sim->name),
                     extension);
}

/// Renders anew, composes, and leaves the compressing and writing to another thread.
class PictureExport final : public Job {
 public:
  PictureExport(Session& session, const ExportSettings& settings)
      : session_(&session), settings_(settings), path_(new_path(session, ".png")), output_(path_) {
    if (static_cast<std::size_t>(settings.subject) >= first_chart) {
      Chart chart = compose_chart(session, settings);
      numbers_path_ = new_path(session, ".csv");
      OutputFile(numbers_path_).write(encode_csv(chart.numbers));
      start_writing(std::move(chart.image), session.runner());
      return;
    }
    const Extent size = settings.subject == Subject::window
                            ? picture_size_in_window(session.view, settings.size)
                            : settings.size;
    Runner& live = session.runner();
    if (live.scene().sim->evolves) {
      // Its state is here already, and may have taken minutes to reach.
      live.at_size(size, [&] {
        session.stage().draw({.advance = false, .overlay = settings.subject != Subject::picture});
        capture(session.stage());
      });
      return;
    }
    Scene scene = live.snapshot();
    scene.size = size;
    scene.frames =
        std::max(scene.frames.value_or(0), live.simulation().frames_for_still(live.settings()));
    if (settings.subject == Subject::picture) scene.overlay = Overlay::none;
    still_ = std::make_unique<Still>(session.graphics(), Purpose::live, scene);
  }

  bool advance() override {
    if (still_) {
      if (!still_->advance()) return false;
      capture(still_->stage());
      still_.reset();
    }
    if (writing_.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready) return false;
    writing_.get();
    return true;
  }
  [[nodiscard]] double progress() const override { return still_ ? 0.9 * still_->progress() : 0.9; }
  [[nodiscard]] std::string title() const override { return "Saving " + path_.filename().string(); }
  [[nodiscard]] std::string outcome() const override {
    return "Saved " + path_.string() +
           (numbers_path_.empty() ? "" : " and " + numbers_path_.filename().string());
  }

 private:
  void capture(const Stage& stage) {
    start_writing(
        settings_.subject == Subject::picture ? stage.image()
        : settings_.subject == Subject::slide
            ? compose_slide(stage, settings_.theme, time_for_caption(stage.runner(), true))
            : compose_window(*session_, settings_, stage.picture()),
        stage.runner());
  }

  void start_writing(gl::Image image, const Runner& runner) {
    Scene scene = runner.snapshot();
    if (settings_.subject == Subject::picture) scene.overlay = Overlay::none;
    writing_ =
        std::async(std::launch::async, [this, pixels = std::move(image), saved = std::move(scene)] {
          output_.write(encode_png(pixels, scene_text(saved)));
        });
  }

  Session* session_;
  ExportSettings settings_;
  std::filesystem::path path_;
  std::filesystem::path numbers_path_;
  OutputFile output_;
  std::unique_ptr<Still> still_;
  std::future<void> writing_;
};

std::filesystem::path write_scene(Session& session) {
  std::filesystem::path path = new_path(session, ".toml");
  OutputFile(path).write(scene_text(session.runner().snapshot()));
  session.notices.add("Saved " + path.string());
  return path;
}

}  // namespace

std::filesystem::path export_folder() {
  std::error_code gone;
  return std::filesystem::current_path(gone);
}

Spread time_for_caption(const Runner& runner, bool beside_window) {
  const Spread so_far = runner.timings().simulation;
  if (beside_window && so_far.median > 10) return so_far;
  Comparison comparison(runner.device(), {{"", frozen_scene(runner)}},
                        {.beside_window = beside_window});
  comparison.run_to_end();
  // A grid that misses part of the picture is not timed there; the frames just run will do.
  const Spread time = comparison.trials().front().result.time;
  return time.count > 0 ? time : so_far;
}

void save_export(Session& session) {
  session.exports.push_back(std::make_unique<PictureExport>(session, session.export_settings));
}

void save_screenshot(Session& session) {
  ExportSettings settings = session.export_settings;
  settings.subject = session.scene().overlay == Overlay::none ? Subject::picture : Subject::slide;
  settings.theme = session.view.theme;
  session.exports.push_back(std::make_unique<PictureExport>(session, settings));
}

void save_video(Session& session, std::string_view extension) {
  const ExportSettings& settings = session.export_settings;
  Scene scene = session.runner().snapshot();
  scene.size = settings.size;
  const std::uint32_t rate = extension == ".gif" ? 25 : 60;
  const Clip clip{new_path(session, extension),
                  static_cast<std::uint32_t>(settings.video_seconds * rate), rate, settings.replay};
  session.exports.push_back(
      std::make_unique<Video>(session.graphics(), Purpose::live, scene, clip));
}

void save_scene(Session& session) { write_scene(session); }

std::string command_for(Session& session) {
  const Scene scene = session.runner().snapshot();
  std::string line =
      command_line_for(scene, fits_command_line(scene) ? "" : write_scene(session).string());
  session.notices.add("Copied the command.");
  return line;
}

}  // namespace warplight
