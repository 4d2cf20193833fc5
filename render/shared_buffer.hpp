#pragma once

#include <optional>
#include <string_view>

#include "render/gl.hpp"

struct cudaGraphicsResource;

namespace warplight::gl {

/// How what a kernel wrote reaches OpenGL.
enum class Path : std::uint8_t { interop, copy, cpu };
std::string_view path_name(Path path);
std::string_view path_title(Path path);

/// The CUDA index of the GPU behind the current OpenGL context, if CUDA knows it.
std::optional<int> cuda_device_of_context();

/// Registers, maps and unmaps a small buffer. Returns why that failed, or nothing if it worked.
std::optional<std::string> interop_obstacle(int cuda_index, void* stream);

/// An OpenGL buffer that kernels write: directly, through pinned memory, or on the CPU.
class SharedBuffer {
 public:
  /// `stream` is the cudaStream_t on which the kernels run.
  SharedBuffer(Path path, void* stream) : path_(path), stream_(stream) {}
  SharedBuffer(const SharedBuffer&) = delete;
  SharedBuffer& operator=(const SharedBuffer&) = delete;
  ~SharedBuffer();

  /// The kernels' address of the buffer, valid while this lives. OpenGL must not touch it then.
  class Mapping {
   public:
    Mapping(SharedBuffer& buffer, std::size_t bytes)
        : buffer_(&buffer), address_(buffer.map(bytes)) {}
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping() { buffer_->unmap(); }
    [[nodiscard]] void* address() const { return address_; }

   private:
    SharedBuffer* buffer_;
    void* address_;
  };

  [[nodiscard]] GLuint name() const { return buffer_.name(); }
  /// Maps and unmaps a little of it, and throws if either fails.
  void try_out();

 private:
  void* map(std::size_t bytes);
  bool unmap() noexcept;
  void reserve(std::size_t bytes);
  void unregister() noexcept;

  Path path_;
  [[maybe_unused]] void* stream_;
  Buffer buffer_;
  std::size_t capacity_ = 0;
  std::size_t mapped_bytes_ = 0;
  [[maybe_unused]] cudaGraphicsResource* resource_ = nullptr;
  std::shared_ptr<void> on_device_;
  std::shared_ptr<void> pinned_;
};

}  // namespace warplight::gl
