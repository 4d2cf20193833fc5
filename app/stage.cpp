#include "app/stage.hpp"

#include "sims/errors.hpp"

namespace warplight {

void Stage::allocating(const std::function<void()>& work) const {
  try {
    work();
  } catch (const gl::OutOfMemory& error) {
    throw OutOfMemory(error.bytes, runner_.device().free_bytes());
  }
}

void* Stage::map(std::optional<gl::SharedBuffer::Mapping>& mapping, std::size_t bytes) {
  allocating([&] { mapping.emplace(buffer_, bytes); });
  return mapping->address();
}

bool Stage::launch(const Step& step) {
  std::optional<gl::SharedBuffer::Mapping> mapping;
  return runner_.run(step, {.map = [&](std::size_t bytes) { return map(mapping, bytes); },
                            .unmap = [&] { mapping.reset(); }});
}

Pieces Stage::launch_in_background(Step step) {
  std::optional<gl::SharedBuffer::Mapping> mapping;
  void* const canvas = map(mapping, runner_.canvas_bytes());
  co_yield in_background([&] { runner_.run(step, {.map = [&](std::size_t) { return canvas; }}); });
}

std::vector<gl::Pass> Stage::passes(std::uint64_t most_pixels) {
  const glm::uvec2 size(runner_.settings().size.width, runner_.settings().size.height);
  if (!runner_.scene().sim->draws_points)
    return gl::pixel_passes(picture_, size, buffer_.name(), most_pixels);
  const PointView view = runner_.simulation().view(runner_.settings());
  return graphics_->point_painter().passes(picture_, size, layers_,
                                           {buffer_.name(), runner_.setup().plan.items.width,
                                            view.view_projection, view.radius, view.brightness},
                                           most_pixels);
}

void Stage::paint() {
  for (const gl::Pass& pass : passes(UINT64_MAX)) allocating(pass);
}

Pieces Stage::paint_in_pieces() {
  for (const gl::Pass& pass : passes(gl::pixels_in_a_band)) {
    allocating(pass);
    glFinish();
    co_yield give_way;
  }
}

Pieces Stage::read(gl::Image& image) const {
  image.start(picture_.size());
  for (const gl::Band band : gl::bands(picture_.size(), gl::pixels_in_a_band)) {
    picture_.read(band, gl::Surface::FirstRow::top, image);
    co_yield give_way;
  }
}

}  // namespace warplight
