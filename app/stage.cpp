#include "app/stage.hpp"

namespace warplight {

bool Stage::launch(const Step& step) {
  std::optional<gl::SharedBuffer::Mapping> mapping;
  return runner_.run(
      step, {.map = [&](std::size_t bytes) { return mapping.emplace(buffer_, bytes).address(); },
             .unmap = [&] { mapping.reset(); }});
}

void Stage::paint() {
  const Extent size = runner_.settings().size;
  picture_.resize({size.width, size.height});
  if (!runner_.scene().sim->draws_points) {
    gl::paint_pixels(picture_, buffer_.name());
    return;
  }
  const PointView view = runner_.simulation().view(runner_.settings());
  graphics_->point_painter().paint(picture_, {buffer_.name(), runner_.setup().plan.items.width,
                                              view.view_projection, view.radius, view.brightness});
}

}  // namespace warplight
