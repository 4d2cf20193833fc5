#pragma once

#include "app/graphics.hpp"
#include "sims/runner.hpp"

namespace warplight {

/// A running scene and its picture: map the OpenGL buffer, launch, unmap, draw.
class Stage {
 public:
  Stage(Graphics& graphics, Purpose purpose, const Scene& scene,
        Extent size_if_free = default_picture_size, std::optional<gl::Path> path = {})
      : graphics_(&graphics),
        runner_(graphics.device(), purpose, scene, size_if_free),
        buffer_(path.value_or(graphics.path()), graphics.device().stream()) {}

  /// Returns false, keeping the last picture, if the configuration is refused.
  bool draw(const Step& step = {}) { return launch(step) && (paint(), true); }
  // Its two halves, for timing the second.
  bool launch(const Step& step);
  void paint();

  [[nodiscard]] Runner& runner() { return runner_; }
  [[nodiscard]] const Runner& runner() const { return runner_; }
  /// 0×0 until something has been drawn. Its top row comes first.
  [[nodiscard]] const gl::Surface& picture() const { return picture_; }
  [[nodiscard]] gl::Image image() const { return picture_.read(gl::Surface::FirstRow::top); }

 private:
  Graphics* graphics_;
  Runner runner_;
  gl::SharedBuffer buffer_;
  gl::Surface picture_;
};

}  // namespace warplight
