#pragma once

// Every kernel file includes this. The file is compiled up to three times: as CUDA, as CUDA inside
// a tracing wrapper, and as C++ for the CPU device. It ends by exporting its kernels:
//
//   EXPORT_KERNEL(name, function)              threads that never wait for one another
//   EXPORT_COOPERATIVE_KERNEL(name, function)  threads that use barriers or shuffles
//   EXPORT_CONSTANT_KERNEL(name, array, function)  with a __constant__ array for the host to fill
//   EXPORT_SHARED(type, name)                  backs an `extern __shared__` array on the CPU
//
// The helpers that kernels share call note_item() and note_flops(), which cost nothing in an
// untraced CUDA launch.

#include "sims/launch/kernel_code.hpp"
#include "sims/launch/vector_types.hpp"

#if !defined(__CUDACC__)
#include "sims/launch/cpu_builtins.hpp"
#endif

namespace warplight {

inline constexpr unsigned all_lanes = 0xFFFFFFFFU;

/// This thread's place in its block, in the order that forms warps: x fastest, then y, then z.
__device__ __forceinline__ unsigned thread_rank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ __forceinline__ unsigned block_rank() {
  return (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
__device__ __forceinline__ unsigned threads_per_block() {
  return blockDim.x * blockDim.y * blockDim.z;
}
__device__ __forceinline__ unsigned blocks_per_grid() { return gridDim.x * gridDim.y * gridDim.z; }
__device__ __forceinline__ unsigned global_rank() {
  return block_rank() * threads_per_block() + thread_rank();
}

/// A picture has no depth, so a launch's z layers lie one below another. 0 in a flat launch.
__device__ __forceinline__ unsigned layer_offset() {
  return (blockIdx.z * blockDim.z + threadIdx.z) * gridDim.y * blockDim.y;
}
__device__ __forceinline__ unsigned rows_per_grid() {
  return gridDim.y * blockDim.y * gridDim.z * blockDim.z;
}

}  // namespace warplight

#if !defined(__CUDACC__)
#include "sims/launch/export_cpu.hpp"
#elif defined(KERNEL_TRACED)
#include "sims/launch/export_traced.cuh"
#else
#include "sims/launch/export_cuda.cuh"
#endif

#define KERNEL_SIGNATURE(...) decltype(signature_of(&__VA_ARGS__))
#define EXPORT_KERNEL(name, ...) KERNEL_ENTRY(name, false, nullptr, __VA_ARGS__)
#define EXPORT_COOPERATIVE_KERNEL(name, ...) KERNEL_ENTRY(name, true, nullptr, __VA_ARGS__)
#define EXPORT_CONSTANT_KERNEL(name, array, ...) KERNEL_ENTRY(name, false, array, __VA_ARGS__)
