#include "render/painter.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <bit>

namespace warplight::gl {

void paint_pixels(Surface& picture, GLuint buffer) {
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
  picture.upload(picture.size(), nullptr);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void PointPainter::paint(Surface& picture, const Points& points) {
  light_.resize(picture.size());
  add_sprites(points);
  glBindVertexArray(no_vertices_.name());
  spread_glow();

  picture.bind();
  tone_map_.use();
  glUniform1i(tone_map_.uniform("glow"), 1);
  glActiveTexture(GL_TEXTURE1);
  glBindTexture(GL_TEXTURE_2D, glow_.front().texture());
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, light_.texture());
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

void PointPainter::add_sprites(const Points& points) {
  constexpr GLsizei stride = 16;
  constexpr std::uintptr_t colour_offset = 12;
  light_.bind();
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_PROGRAM_POINT_SIZE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  sprite_.use();
  glUniformMatrix4fv(sprite_.uniform("view_projection"), 1, GL_FALSE,
                     glm::value_ptr(points.view_projection));
  glUniform1f(sprite_.uniform("radius"), points.radius * static_cast<float>(light_.size().y));
  glUniform1f(sprite_.uniform("brightness"), points.brightness);
  glBindVertexArray(points_.name());
  glBindBuffer(GL_ARRAY_BUFFER, points.buffer);
  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride, nullptr);
  glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                        std::bit_cast<const void*>(colour_offset));
  glEnableVertexAttribArray(0);
  glEnableVertexAttribArray(1);
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(points.count));
  glDisable(GL_BLEND);
}

/// Blurs down a chain of smaller surfaces, then adds each back into the one above.
void PointPainter::spread_glow() {
  blur_.use();
  const auto blur = [&](const Surface& from, const Surface& to) {
    to.bind();
    glBindTexture(GL_TEXTURE_2D, from.texture());
    const glm::vec2 reach = 0.6F / glm::vec2(glm::min(from.size(), to.size()));
    glUniform2fv(blur_.uniform("reach"), 1, glm::value_ptr(reach));
    glDrawArrays(GL_TRIANGLES, 0, 3);
  };
  const Surface* larger = &light_;
  for (Surface& level : glow_) {
    level.resize(glm::max(larger->size() / (larger == &light_ ? 4U : 3U), 1U));
    blur(*larger, level);
    larger = &level;
  }
  glEnable(GL_BLEND);
  for (std::size_t level = glow_.size() - 1; level > 0; --level)
    blur(glow_.at(level), glow_.at(level - 1));
  glDisable(GL_BLEND);
}

}  // namespace warplight::gl
