#include "app/export/encoder.hpp"

#include <reproc++/drain.hpp>
#include <reproc++/reproc.hpp>

#include <format>

#include "sims/platform.hpp"
#include "sims/text.hpp"

namespace warplight {

Encoder::Encoder(const std::filesystem::path& file, std::string_view extension, Extent size,
                 std::uint32_t frames_per_second)
    : process_(std::make_unique<reproc::process>()) {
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
                                   std::to_string(frames_per_second),
                                   "-i",
                                   "pipe:0"};
  if (extension == ".gif") {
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
  command.push_back("file:" + file.string());

  reproc::options options;
  options.redirect.out.type = reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::pipe;
  options.stop.first = {reproc::stop::kill, reproc::infinite};
  if (const std::error_code error = process_->start(command, options)) {
    throw std::runtime_error(
        std::format("MP4 and GIF need ffmpeg, which could not be started ({}). Install it, or "
                    "record numbered PNGs to a folder.",
                    error.message()));
  }
}

Encoder::~Encoder() = default;

void Encoder::write(const gl::Image& image) {
  for (std::span<const std::uint8_t> rest = image.rgb; !rest.empty();) {
    const auto [taken, error] = process_->write(rest.data(), rest.size());
    // Ctrl-C reaches ffmpeg too; the caller reports it.
    if (error && platform::interrupted()) return;
    if (error) throw std::runtime_error("ffmpeg stopped, and nothing was written: " + complaint());
    rest = rest.subspan(taken);
  }
}

bool Encoder::close() {
  if (const std::error_code error = process_->close(reproc::stream::in))
    throw std::system_error(error, "ffmpeg");
  const auto [status, error] = process_->wait(reproc::milliseconds(5));
  if (error == std::errc::timed_out || error == std::errc::interrupted) return false;
  // Some versions of ffmpeg report a full disk, and then success.
  const std::string printed = complaint();
  if (error || status != 0 || !printed.empty())
    throw std::runtime_error("ffmpeg failed, and nothing was written: " + printed);
  return true;
}

std::string Encoder::complaint() {
  std::string printed;
  const std::error_code error =
      reproc::drain(*process_, reproc::sink::null, reproc::sink::string(printed));
  return error ? error.message() : std::string(trimmed(printed));
}

}  // namespace warplight
