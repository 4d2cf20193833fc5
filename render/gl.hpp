#pragma once

// Owners for OpenGL objects. All need a current context for as long as they live.

#include <glad/glad.h>

#include <glm/vec2.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace warplight::gl {

/// Calls `Traits::make` and `Traits::drop`.
template <class Traits>
class Object {
 public:
  Object() { Traits::make(&name_); }
  Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
  Object& operator=(Object&& other) noexcept {
    std::swap(name_, other.name_);
    return *this;
  }
  ~Object() { Traits::drop(&name_); }
  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
};

template <auto& Generate, auto& Delete>
struct Named {
  static void make(GLuint* name) { Generate(1, name); }
  static void drop(const GLuint* name) { Delete(1, name); }
};
using Buffer = Object<Named<glGenBuffers, glDeleteBuffers>>;
using Texture = Object<Named<glGenTextures, glDeleteTextures>>;
using Framebuffer = Object<Named<glGenFramebuffers, glDeleteFramebuffers>>;
using VertexArray = Object<Named<glGenVertexArrays, glDeleteVertexArrays>>;
using Query = Object<Named<glGenQueries, glDeleteQueries>>;

/// shaders/VERTEX.vert linked with shaders/FRAGMENT.frag.
class Program {
 public:
  Program(const std::string& vertex, const std::string& fragment);
  void use() const { glUseProgram(program_.name()); }
  [[nodiscard]] GLint uniform(const char* name) const {
    return glGetUniformLocation(program_.name(), name);
  }

 private:
  struct Traits {
    static void make(GLuint* name) { *name = glCreateProgram(); }
    static void drop(const GLuint* name) { glDeleteProgram(*name); }
  };
  Object<Traits> program_;
};

/// Opaque 8-bit sRGB, row 0 at the top, with no padding.
struct Image {
  glm::uvec2 size{};
  std::vector<std::uint8_t> rgb;

  /// Leaves it with no rows yet, and room for all.
  void start(glm::uvec2 whole);
};

/// Some rows of a picture. A large one is drawn and read a band at a time.
struct Band {
  std::uint32_t first;
  std::uint32_t rows;
};
std::vector<Band> bands(glm::uvec2 size, std::uint64_t most_pixels);
/// A few tens of milliseconds' worth for software OpenGL, and all of 1920×1080.
inline constexpr std::uint64_t pixels_in_a_band = 1 << 21;

/// A texture that can be drawn into.
class Surface {
 public:
  explicit Surface(GLint format = GL_RGBA8) : format_(format) {}

  /// The contents are lost if the size changes. Throws if OpenGL cannot provide it.
  void resize(glm::uvec2 size);
  /// With a pixel buffer bound, `rgba` is an offset into that.
  void upload(Band band, const void* rgba);
  /// Binds it for drawing, with a viewport that covers it.
  void bind() const;
  [[nodiscard]] GLuint texture() const { return texture_.name(); }
  [[nodiscard]] glm::uvec2 size() const { return size_; }

  /// Pictures keep their top row first, as kernels write it; panels are drawn bottom row first.
  enum class FirstRow : std::uint8_t { top, bottom };
  [[nodiscard]] Image read(FirstRow first_row) const;
  /// Adds these rows to the foot of the image.
  void read(Band band, FirstRow first_row, Image& image) const;

 private:
  GLint format_;
  glm::uvec2 size_{};
  Texture texture_;
  Framebuffer framebuffer_;
};

/// Times drawing on the GPU with a ring of queries that is read without stalling.
class DrawTimer {
 public:
  /// Software OpenGL answers queries before it has drawn; `on_host` waits for it instead.
  explicit DrawTimer(bool on_host) : on_host_(on_host) {}

  void begin();
  void end();
  /// The latest times that have come in, in milliseconds.
  [[nodiscard]] const std::vector<double>& recent() const { return recent_; }

 private:
  void keep(double milliseconds);

  bool on_host_;
  std::chrono::steady_clock::time_point began_;
  std::vector<Query> queries_{4};
  std::size_t started_ = 0;
  std::size_t read_ = 0;
  bool running_ = false;
  std::vector<double> recent_;
};

std::string renderer_name();

/// A buffer or a texture of this many bytes could not be had.
struct OutOfMemory : std::runtime_error {
  explicit OutOfMemory(std::size_t wanted)
      : std::runtime_error("out of memory for the picture"), bytes(wanted) {}
  std::size_t bytes;
};

/// Throws if OpenGL has an error to report; `bytes` is what was being allocated.
void check(const char* doing, std::size_t bytes = 0);

}  // namespace warplight::gl
