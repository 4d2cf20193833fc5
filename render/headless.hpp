#pragma once

namespace warplight::gl {

/// An OpenGL 3.3 context through EGL, with no display; current while it lives.
class HeadlessContext {
 public:
  /// Prefers the device with this CUDA index; with a negative one, takes the first that works.
  explicit HeadlessContext(int cuda_index);
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  bool open(void* display);

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace warplight::gl
