#pragma once

#include "app/export/still.hpp"
#include "app/files/output_file.hpp"

namespace reproc {
class process;  // NOLINT(readability-identifier-naming)
}

namespace warplight {

struct Clip {
  std::filesystem::path path;  ///< An .mp4, a .gif, or a folder for numbered PNGs.
  std::uint32_t frames = 300;
  std::uint32_t frames_per_second = 60;
  bool replay = false;  ///< One launch in slow motion, rather than the scene running.
};

/// Records a scene at a fixed time step. Each frame is handed on as it is made.
class Video final : public Job {
 public:
  /// Throws before any rendering if the file cannot be written or ffmpeg is missing.
  Video(Graphics& graphics, Purpose purpose, Scene scene, Clip clip);
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;
  ~Video() override;

  bool advance() override;
  [[nodiscard]] double progress() const override { return 1.0 * written_ / clip_.frames; }
  [[nodiscard]] std::string title() const override {
    return "Recording " + clip_.path.filename().string();
  }
  [[nodiscard]] std::string outcome() const override { return "Saved " + clip_.path.string(); }

 private:
  void start_encoder(Extent size);
  /// Returns whether the next frame of the clip is ready.
  bool render();
  void write(const gl::Image& image);
  bool close();
  /// Whatever ffmpeg printed; waits for it to end.
  std::string encoder_complaint();

  Clip clip_;
  OutputFile output_;
  std::unique_ptr<reproc::process> encoder_;
  std::unique_ptr<Still> start_;
  std::uint32_t written_ = 0;
  std::uint32_t replay_end_ns_ = 0;
  bool converging_ = false;
};

}  // namespace warplight
