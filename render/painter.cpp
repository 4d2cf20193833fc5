#include "render/painter.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <bit>

namespace warplight::gl {

namespace {

/// Sizes the target, and then draws each band of it.
void add_passes(std::vector<Pass>& passes, Surface& target, glm::uvec2 size,
                std::uint64_t most_pixels, const Pass& draw) {
  passes.emplace_back([&target, size] { target.resize(size); });
  for (const Band band : bands(size, most_pixels)) {
    passes.emplace_back([&target, size, band, draw] {
      target.bind();
      glEnable(GL_SCISSOR_TEST);
      glScissor(0, static_cast<GLint>(band.first), static_cast<GLsizei>(size.x),
                static_cast<GLsizei>(band.rows));
      draw();
      glDisable(GL_SCISSOR_TEST);
      glDisable(GL_BLEND);
    });
  }
}

void add_up() {
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
}

}  // namespace

std::vector<Pass> pixel_passes(Surface& picture, glm::uvec2 size, GLuint buffer,
                               std::uint64_t most_pixels) {
  std::vector<Pass> passes{[&picture, size] { picture.resize(size); }};
  for (const Band band : bands(size, most_pixels)) {
    passes.emplace_back([&picture, size, band, buffer] {
      glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
      picture.upload(band, std::bit_cast<const void*>(std::uintptr_t{4} * size.x * band.first));
      glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    });
  }
  return passes;
}

std::vector<Pass> PointPainter::passes(Surface& picture, glm::uvec2 size, Layers& layers,
                                       const Points& points, std::uint64_t most_pixels) const {
  std::vector<Pass> all;
  add_passes(all, layers.light, size, most_pixels, [=, this] { add_sprites(points, size.y); });

  // Blurs down a chain of smaller surfaces, then adds each back into the one above.
  auto& glow = layers.glow;
  const glm::uvec2 quarter = glm::max(size / 4U, 1U);
  const std::array sizes{quarter, glm::max(quarter / 3U, 1U), glm::max(quarter / 9U, 1U)};
  const auto add_blur = [&](const Surface& from, std::size_t level, bool add) {
    // Each of its pixels reads several.
    add_passes(all, glow.at(level), sizes.at(level), most_pixels / 4,
               [this, &from, &to = glow.at(level), add] { blur(from, to, add); });
  };
  for (std::size_t level = 0; level < glow.size(); ++level)
    add_blur(level == 0 ? layers.light : glow.at(level - 1), level, false);
  for (std::size_t level = glow.size() - 1; level > 0; --level)
    add_blur(glow.at(level), level - 1, true);

  add_passes(all, picture, size, most_pixels, [this, &layers] { tone_map(layers); });
  return all;
}

void PointPainter::add_sprites(const Points& points, std::uint32_t height) const {
  constexpr GLsizei stride = 16;
  constexpr std::uintptr_t colour_offset = 12;
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_PROGRAM_POINT_SIZE);
  add_up();
  sprite_.use();
  glUniformMatrix4fv(sprite_.uniform("view_projection"), 1, GL_FALSE,
                     glm::value_ptr(points.view_projection));
  glUniform1f(sprite_.uniform("radius"), points.radius * static_cast<float>(height));
  glUniform1f(sprite_.uniform("brightness"), points.brightness);
  glBindVertexArray(points_.name());
  glBindBuffer(GL_ARRAY_BUFFER, points.buffer);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, nullptr);
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                        std::bit_cast<const void*>(colour_offset));
  glEnableVertexAttribArray(0);
  glEnableVertexAttribArray(1);
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(points.count));
}

void PointPainter::blur(const Surface& from, const Surface& to, bool add) const {
  if (add) add_up();
  blur_.use();
  const glm::vec2 reach = 0.6F / glm::vec2(glm::min(from.size(), to.size()));
  glUniform2fv(blur_.uniform("reach"), 1, glm::value_ptr(reach));
  glBindTexture(GL_TEXTURE_2D, from.texture());
  glBindVertexArray(no_vertices_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void PointPainter::tone_map(const Layers& layers) const {
  tone_map_.use();
  glUniform1i(tone_map_.uniform("glow"), 1);
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, layers.glow.front().texture());
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, layers.light.texture());
  glBindVertexArray(no_vertices_.name());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace warplight::gl
