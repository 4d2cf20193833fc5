#include "render/shared_buffer.hpp"

#if WARPLIGHT_CUDA
#include <cuda_gl_interop.h>
#endif

#include <array>
#include <format>
#include <stdexcept>

namespace warplight::gl {
namespace {

// Binding here disturbs neither pixel transfers nor vertex arrays.
constexpr GLenum spare_binding = GL_COPY_WRITE_BUFFER;

#if WARPLIGHT_CUDA
void check_cuda(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw std::runtime_error(std::format("CUDA error {} while {}: {}", static_cast<int>(status),
                                       doing, cudaGetErrorString(status)));
}
#endif

}  // namespace

std::string_view path_name(Path path) {
  return std::array{"interop", "copy", "cpu"}.at(static_cast<std::size_t>(path));
}

std::string_view path_title(Path path) {
  return std::array{"zero-copy interop", "pinned copy", "CPU path"}.at(
      static_cast<std::size_t>(path));
}

std::optional<int> cuda_device_of_context() {
#if WARPLIGHT_CUDA
  unsigned count = 0;
  int index = 0;
  if (cudaGLGetDevices(&count, &index, 1, cudaGLDeviceListAll) == cudaSuccess && count > 0)
    return index;
  cudaGetLastError();
#endif
  return {};
}

std::optional<std::string> interop_obstacle(int cuda_index, void* stream) {
  if (cuda_device_of_context() != cuda_index) return "OpenGL runs on " + renderer_name();
  try {
    SharedBuffer trial(Path::interop, stream);
    const SharedBuffer::Mapping mapping(trial, 256);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return {};
}

SharedBuffer::~SharedBuffer() { unregister(); }

void SharedBuffer::unregister() noexcept {
#if WARPLIGHT_CUDA
  if (resource_ != nullptr) cudaGraphicsUnregisterResource(std::exchange(resource_, nullptr));
#endif
}

void SharedBuffer::reserve(std::size_t bytes) {
  // Some slack, so that dragging a window's edge does not reallocate on every frame.
  if (bytes <= capacity_ && bytes >= capacity_ / 4) return;
  const std::size_t capacity = bytes + bytes / 8;
  unregister();
  capacity_ = 0;
  glBindBuffer(spare_binding, buffer_.name());
  glBufferData(spare_binding, static_cast<GLsizeiptr>(capacity), nullptr, GL_STREAM_DRAW);
  check("making a buffer");
#if WARPLIGHT_CUDA
  if (path_ == Path::interop) {
    check_cuda(
        cudaGraphicsGLRegisterBuffer(&resource_, buffer_.name(), cudaGraphicsRegisterFlagsNone),
        "registering a buffer");
  } else if (path_ == Path::copy) {
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, capacity), "making a buffer");
    on_device_.reset(memory, cudaFree);
    check_cuda(cudaMallocHost(&memory, capacity), "making a pinned buffer");
    pinned_.reset(memory, cudaFreeHost);
  }
#endif
  capacity_ = capacity;
}

void* SharedBuffer::map(std::size_t bytes) {
  reserve(bytes);
  mapped_bytes_ = bytes;
  void* address = on_device_.get();
  if (path_ == Path::cpu) {
    glBindBuffer(spare_binding, buffer_.name());
    address = glMapBufferRange(spare_binding, 0, static_cast<GLsizeiptr>(bytes),
                               GL_MAP_READ_BIT | GL_MAP_WRITE_BIT);
    check("mapping a buffer");
  }
#if WARPLIGHT_CUDA
  if (path_ == Path::interop) {
    check_cuda(cudaGraphicsMapResources(1, &resource_, static_cast<cudaStream_t>(stream_)),
               "mapping a buffer");
    // The address may differ from one mapping to the next.
    std::size_t mapped = 0;
    if (cudaGraphicsResourceGetMappedPointer(&address, &mapped, resource_) != cudaSuccess ||
        mapped < bytes) {
      unmap();
      throw std::runtime_error("CUDA mapped less of a buffer than the kernel writes");
    }
  }
#endif
  return address;
}

// A failure here means a lost context, which the next CUDA call reports.
void SharedBuffer::unmap() noexcept {
  if (path_ != Path::interop) glBindBuffer(spare_binding, buffer_.name());
  if (path_ == Path::cpu) glUnmapBuffer(spare_binding);
#if WARPLIGHT_CUDA
  auto* const stream = static_cast<cudaStream_t>(stream_);
  if (path_ == Path::interop) cudaGraphicsUnmapResources(1, &resource_, stream);
  if (path_ == Path::copy) {
    cudaMemcpyAsync(pinned_.get(), on_device_.get(), mapped_bytes_, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    glBufferSubData(spare_binding, 0, static_cast<GLsizeiptr>(mapped_bytes_), pinned_.get());
  }
#endif
}

}  // namespace warplight::gl
