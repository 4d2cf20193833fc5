#include "app/export/video.hpp"

#include <reproc++/drain.hpp>
#include <reproc++/reproc.hpp>

#include <format>

#include "app/files/png.hpp"
#include "app/files/scene_file.hpp"
#include "sims/errors.hpp"
#include "sims/platform.hpp"
#include "sims/text.hpp"

namespace warplight {
namespace {

OutputFile::Kind kind_of(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".mp4" || extension == ".gif") return OutputFile::Kind::file;
  if (extension.empty() || is_directory(path)) return OutputFile::Kind::folder;
  throw InputError(std::format(
      "cannot record to {}: name an .mp4, a .gif, a .wlrec, or a folder for numbered PNGs",
      path.string()));
}

}  // namespace

Video::Video(Graphics& graphics, Purpose purpose, Scene scene, Clip clip)
    : clip_(std::move(clip)), output_(clip_.path, kind_of(clip_.path)) {
  if (kind_of(clip_.path) == OutputFile::Kind::file)
    start_encoder(scene.size.value_or(default_picture_size));
  if (!scene.frames && !clip_.replay && scene.overlay == Overlay::none) scene.frames = 0;
  start_ = std::make_unique<Still>(graphics, purpose, scene, clip_.replay);
  // Unlike a still's, a clip's frames are drawn on the window's own thread.
  if (purpose == Purpose::live) {
    start_->stage().runner().keep_launches_short();
    start_->stage().runner().require_launchable();
  }
}

Video::~Video() = default;

void Video::start_encoder(Extent size) {
  std::vector<std::string> command{"ffmpeg",
                                   "-loglevel",
                                   "error",
                                   "-y",
                                   "-f",
                                   "rawvideo",
                                   "-pixel_format",
                                   "rgb24",
                                   "-video_size",
                                   shape_text(size, "x"),
                                   "-framerate",
                                   std::to_string(clip_.frames_per_second),
                                   "-i",
                                   "pipe:0"};
  if (extension_of(clip_.path) == ".gif") {
    // A palette for each frame: one for the whole clip would hold all of it in memory.
    command.insert(command.end(),
                   {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1",
                    "-f", "gif"});
  } else {
    command.insert(
        command.end(),
        {"-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p",
         "-colorspace", "bt709", "-crf", "17", "-preset", "veryfast", "-movflags", "+faststart",
         "-f", "mp4"});
  }
  command.push_back("file:" + output_.temporary().string());

  reproc::options options;
  options.redirect.out.type = reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::pipe;
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  encoder_ = std::make_unique<reproc::process>();
  if (const std::error_code error = encoder_->start(command, options)) {
    throw std::runtime_error(
        std::format("MP4 and GIF need ffmpeg, which could not be started ({}). Install it, or "
                    "record numbered PNGs to a folder.",
                    error.message()));
  }
}

bool Video::advance() {
  if (!start_->advance()) return false;
  if (written_ == clip_.frames) return close();
  if (render()) write(start_->stage().image());
  return false;
}

bool Video::render() {
  Stage& stage = start_->stage();
  Runner& runner = stage.runner();
  runner.require_launchable();
  if (clip_.replay) {
    if (!runner.tracer().ready())
      throw InputError("this view is drawn in slices, so there is no whole launch to replay");
    if (written_ == 0) replay_end_ns_ = Timeline(runner.tracer().download()).end_ns();
    const std::uint64_t now = std::uint64_t{replay_end_ns_} * (written_ + 1) / clip_.frames;
    return stage.draw({.advance = false, .spotlight = {.replay_ns = now}});
  }
  if (!converging_) {
    const Scene before = runner.scene();
    if (written_ > 0) runner.animate(1.0 / clip_.frames_per_second);
    // A picture that converges starts again whenever its camera moves.
    converging_ = !before.sim->evolves && (written_ == 0 || runner.scene() != before);
  }
  stage.draw({.trace = runner.scene().overlay != Overlay::none});
  constexpr std::uint32_t enough_in_motion = 32;
  const Simulation& simulation = runner.simulation();
  converging_ =
      converging_ && simulation.frames_done() <
                         std::min(simulation.frames_for_still(runner.settings()), enough_in_motion);
  return !converging_;
}

void Video::write(const gl::Image& image) {
  ++written_;
  if (!encoder_) {
    OutputFile(output_.temporary() / std::format("frame-{:06}.png", written_))
        .write(encode_png(image, scene_text(start_->stage().runner().snapshot())));
    return;
  }
  for (std::span<const std::uint8_t> rest = image.rgb; !rest.empty();) {
    const auto [taken, error] = encoder_->write(rest.data(), rest.size());
    // Ctrl-C reaches ffmpeg too; the caller reports it.
    if (error && platform::interrupted()) return;
    if (error)
      throw std::runtime_error("ffmpeg stopped, and nothing was written: " + encoder_complaint());
    rest = rest.subspan(taken);
  }
}

bool Video::close() {
  if (encoder_) {
    if (const std::error_code error = encoder_->close(reproc::stream::in))
      throw std::system_error(error, "ffmpeg");
    const auto [status, error] = encoder_->wait(reproc::milliseconds(5));
    if (error == std::errc::timed_out || error == std::errc::interrupted) return false;
    // Some versions of ffmpeg report a full disk, and then success.
    const std::string complaint = encoder_complaint();
    if (error || status != 0 || !complaint.empty())
      throw std::runtime_error("ffmpeg failed, and nothing was written: " + complaint);
  }
  output_.commit();
  return true;
}

std::string Video::encoder_complaint() {
  std::string complaint;
  const std::error_code error =
      reproc::drain(*encoder_, reproc::sink::null, reproc::sink::string(complaint));
  return error ? error.message() : std::string(trimmed(complaint));
}

}  // namespace warplight
