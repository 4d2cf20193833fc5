#pragma once

// How host code refers to a kernel that was compiled in a file of its own.

#include <cstddef>
#include <cstdint>
#include <typeinfo>

namespace warplight {

struct BlockRecord {
  unsigned long long start_ns;
  unsigned long long end_ns;
  std::uint32_t sm;
};

/// Where a traced launch writes. Any pointer may be null.
struct TraceSink {
  BlockRecord* blocks;
  float* warp_waste;      ///< Per warp: the share of lane time spent waiting for its busiest lane.
  std::uint32_t* owners;  ///< Per item: the rank in the launch of the thread that wrote it.
  unsigned long long* flops;
};

struct CudaEntry {
  const void* function = nullptr;
  const void* constant = nullptr;  ///< The file's __constant__ array, if it has one.
  const void* sink = nullptr;
};

struct CpuEntry {
  const char* name = nullptr;
  const char* file = nullptr;
  void (*run)(void* const* arguments) = nullptr;  ///< A whole block, or one thread of a fiber.
  bool needs_fibers = false;
  void* (*constant)() = nullptr;  ///< This worker's copy of the file's __constant__ array.
};

template <class... Args>
struct Kernel;

/// One __global__ function in every form that was built.
struct KernelCode {
  CpuEntry cpu;
  CudaEntry cuda;
  CudaEntry traced;
  const std::type_info* signature = nullptr;

  /// Throws std::bad_cast unless these are its parameter types.
  template <class... Args>
  [[nodiscard]] const Kernel<Args...>& as() const {
    if (*signature != typeid(Kernel<Args...>)) throw std::bad_cast();
    return static_cast<const Kernel<Args...>&>(*this);
  }
};

template <class... Args>
struct Kernel : KernelCode {};

/// Part of the entry points' linker names, so a wrong IMPORT_KERNEL fails to link.
template <class... Args>
struct Signature {};
template <class... Args>
Signature<Args...> signature_of(void (*)(Args...));

}  // namespace warplight

#if WARPLIGHT_CUDA
#define KERNEL_CUDA_FORMS(name) name##_on_cuda({}), name##_traced({})
#else
#define KERNEL_CUDA_FORMS(name) \
  CudaEntry{}, CudaEntry {}
#endif

/// Declares `name_kernel`, exported by a kernel file as `name` with these parameter types.
#define IMPORT_KERNEL(name, ...)                                               \
  CpuEntry name##_on_cpu(Signature<__VA_ARGS__>);                              \
  CudaEntry name##_on_cuda(Signature<__VA_ARGS__>);                            \
  CudaEntry name##_traced(Signature<__VA_ARGS__>);                             \
  inline const Kernel<__VA_ARGS__> name##_kernel {                             \
    {                                                                          \
      name##_on_cpu({}), KERNEL_CUDA_FORMS(name), &typeid(Kernel<__VA_ARGS__>) \
    }                                                                          \
  }
