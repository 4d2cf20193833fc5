#pragma once

#include <glm/mat4x4.hpp>

#include <array>

#include "render/gl.hpp"

namespace warplight::gl {

/// Copies RGBA pixels from a buffer into the picture, on the GPU.
void paint_pixels(Surface& picture, GLuint buffer);

/// Draws points as glowing sprites: added up in linear light, bloomed, then tone mapped.
class PointPainter {
 public:
  struct Points {
    GLuint buffer;  ///< Three floats and four bytes for each.
    std::uint32_t count;
    glm::mat4 view_projection;
    float radius;  ///< As a share of the picture's height, at unit distance.
    float brightness;
  };

  void paint(Surface& picture, const Points& points);

 private:
  void add_sprites(const Points& points);
  void spread_glow();

  Program sprite_{"sprite", "sprite"};
  Program blur_{"screen", "blur"};
  Program tone_map_{"screen", "tone_map"};
  VertexArray points_;
  VertexArray no_vertices_;
  Surface light_{GL_RGBA16F};
  std::array<Surface, 3> glow_{Surface(GL_RGBA16F), Surface(GL_RGBA16F), Surface(GL_RGBA16F)};
};

}  // namespace warplight::gl
