#pragma once

#include <glm/mat4x4.hpp>

#include <array>
#include <functional>

#include "render/gl.hpp"

namespace warplight::gl {

/// One step towards a picture, of at most `most_pixels`. Run them in order; each sets the state
/// that it needs, so other drawing may come between.
using Pass = std::function<void()>;

/// Copy RGBA pixels from a buffer into the picture, on the GPU.
std::vector<Pass> pixel_passes(Surface& picture, glm::uvec2 size, GLuint buffer,
                               std::uint64_t most_pixels);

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
  /// What one picture's passes hand on to each other.
  struct Layers {
    Surface light{GL_RGBA16F};
    std::array<Surface, 3> glow{Surface(GL_RGBA16F), Surface(GL_RGBA16F), Surface(GL_RGBA16F)};
  };

  [[nodiscard]] std::vector<Pass> passes(Surface& picture, glm::uvec2 size, Layers& layers,
                                         const Points& points, std::uint64_t most_pixels) const;

 private:
  void add_sprites(const Points& points, std::uint32_t height) const;
  void blur(const Surface& from, const Surface& to, bool add) const;
  void tone_map(const Layers& layers) const;

  Program sprite_{"sprite", "sprite"};
  Program blur_{"screen", "blur"};
  Program tone_map_{"screen", "tone_map"};
  VertexArray points_;
  VertexArray no_vertices_;
};

}  // namespace warplight::gl
