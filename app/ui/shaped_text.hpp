#pragma once

#include <map>
#include <tuple>

#include "render/gl.hpp"

namespace warplight::ui {

/// Text that the embedded fonts cannot draw, such as Japanese or Hindi: shaped and wrapped by
/// Pango in the system's fonts, and kept as white textures to tint.
class ShapedText {
 public:
  ShapedText();

  struct Rendered {
    gl::Surface surface;
    bool used = true;
  };
  const gl::Surface& render(std::string_view text, int size_pixels, int wrap_pixels);
  /// Frees whatever was not drawn since the last call.
  void drop_unused();

 private:
  std::shared_ptr<void> context_;
  std::map<std::tuple<std::string, int, int>, Rendered> cache_;
};

}  // namespace warplight::ui
