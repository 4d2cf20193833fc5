#pragma once

// The plain CUDA form of a kernel file; see kernel.cuh.

namespace warplight {
__device__ __forceinline__ void note_item(size_t) {}
__device__ __forceinline__ void note_flops(unsigned) {}
}  // namespace warplight

#ifdef KERNEL_NEVER_TRACED
#define KERNEL_NO_TRACE(name, ...) \
  CudaEntry name##_traced(KERNEL_SIGNATURE(__VA_ARGS__)) { return {}; }
#else
#define KERNEL_NO_TRACE(name, ...)
#endif

#define KERNEL_ENTRY(name, cooperative, constant, ...)              \
  KERNEL_NO_TRACE(name, __VA_ARGS__)                                \
  CudaEntry name##_on_cuda(KERNEL_SIGNATURE(__VA_ARGS__)) {         \
    return {reinterpret_cast<const void*>(&__VA_ARGS__), constant}; \
  }

#define EXPORT_SHARED(type, name)
