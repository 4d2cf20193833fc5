#pragma once

#include "app/graphics.hpp"
#include "sims/pieces.hpp"
#include "sims/runner.hpp"

namespace warplight {

/// A running scene and its picture: map the OpenGL buffer, launch, unmap, draw.
class Stage {
 public:
  Stage(Graphics& graphics, Purpose purpose, const Scene& scene,
        Extent size_if_free = default_picture_size)
      : Stage(graphics, graphics.device(), graphics.path(), purpose, scene, size_if_free) {}
  Stage(Graphics& graphics, Device& device, gl::Path path, Purpose purpose, const Scene& scene,
        Extent size_if_free = default_picture_size)
      : graphics_(&graphics),
        runner_(device, purpose, scene, size_if_free),
        buffer_(path, device.stream()) {}

  /// Returns false, keeping the last picture, if the configuration is refused.
  bool draw(const Step& step = {}) { return launch(step) && (paint(), true); }
  // Its two halves, for timing the second.
  bool launch(const Step& step);
  void paint();

  // The same for an export, which may be far too large to draw between two of the window's frames.
  /// Only on a CPU device that nothing else uses.
  Pieces launch_in_background(Step step);
  Pieces paint_in_pieces();
  Pieces read(gl::Image& image) const;

  [[nodiscard]] Runner& runner() { return runner_; }
  [[nodiscard]] const Runner& runner() const { return runner_; }
  /// 0×0 until something has been drawn. Its top row comes first.
  [[nodiscard]] const gl::Surface& picture() const { return picture_; }

 private:
  std::vector<gl::Pass> passes(std::uint64_t most_pixels);
  /// OpenGL cannot say how much memory was free when it ran out, so this adds that.
  void allocating(const std::function<void()>& work) const;
  void* map(std::optional<gl::SharedBuffer::Mapping>& mapping, std::size_t bytes);

  Graphics* graphics_;
  Runner runner_;
  gl::SharedBuffer buffer_;
  gl::PointPainter::Layers layers_;
  gl::Surface picture_;
};

}  // namespace warplight
