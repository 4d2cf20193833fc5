#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "render/gl.hpp"
#include "sims/launch/shapes.hpp"

namespace reproc {
class process;  // NOLINT(readability-identifier-naming)
}

namespace warplight {

/// ffmpeg, turning frames into an MP4 or a GIF. It is killed if this is destroyed before close().
class Encoder {
 public:
  /// Throws if ffmpeg is missing.
  Encoder(const std::filesystem::path& file, std::string_view extension, Extent size,
          std::uint32_t frames_per_second);
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  ~Encoder();

  /// Waits until ffmpeg has taken it.
  void write(const gl::Image& image);
  /// Says that no more will come. Returns whether the file is whole; call it until it is.
  bool close();

 private:
  /// Whatever ffmpeg printed; waits for it to end.
  std::string complaint();

  std::unique_ptr<reproc::process> process_;
};

}  // namespace warplight
