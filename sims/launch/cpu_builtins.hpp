#pragma once

// The part of CUDA that the kernel files use, for compiling them as C++. A block runs on one
// worker thread, so __shared__ is local to that thread; an array of fixed size is written
// `static __shared__`, which is what CUDA means by it anyway.

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <functional>

#include "sims/launch/cpu_block.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's names
#define __global__ static
#define __device__
#define __forceinline__ inline
#define __constant__ static __thread  // An export may be running another scene.
#define __shared__ __thread           // Unlike thread_local, never reached through an initialiser.
#define __launch_bounds__(...)

namespace warplight {

using std::abs;
using std::fma;
using std::max;
using std::min;

inline void __syncthreads() { cpu::wait_for_block(); }
inline void __threadfence() { std::atomic_thread_fence(std::memory_order_seq_cst); }

inline unsigned cpu_lane() {
  return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
}
inline float __shfl_sync(unsigned /*mask*/, float value, unsigned source) {
  return std::bit_cast<float>(
      cpu::exchange_in_warp(std::bit_cast<std::uint32_t>(value))[source % 32]);
}
inline float __shfl_up_sync(unsigned mask, float value, unsigned distance) {
  return __shfl_sync(mask, value, cpu_lane() - (cpu_lane() < distance ? 0 : distance));
}
inline float __shfl_down_sync(unsigned mask, float value, unsigned distance) {
  return __shfl_sync(mask, value, cpu_lane() + (cpu_lane() + distance < 32 ? distance : 0));
}
inline bool __any_sync(unsigned /*mask*/, bool vote) {
  return cpu::exchange_in_warp(vote ? 1 : 0) != std::array<std::uint32_t, 32>{};
}

template <class T>
T atomicAdd(T* address, T value) {
  return std::atomic_ref(*address).fetch_add(value);
}
template <class T>
T atomicExch(T* address, T value) {
  return std::atomic_ref(*address).exchange(value);
}
template <class T, class Better>
T cpu_atomic_best(T* address, T value, Better better) {
  const std::atomic_ref target(*address);
  T old = target.load();
  while (better(value, old) && !target.compare_exchange_weak(old, value)) {
  }
  return old;
}
template <class T>
T atomicMin(T* address, T value) {
  return cpu_atomic_best(address, value, std::less{});
}
template <class T>
T atomicMax(T* address, T value) {
  return cpu_atomic_best(address, value, std::greater{});
}

template <class T>
T __ldg(const T* address) {
  return *address;
}
template <class T>
T __ldcg(const T* address) {
  return *address;
}

/// Point sampling with clamped coordinates.
template <class T>
T tex2D(cudaTextureObject_t handle, float x, float y) {
  const cpu::Texture& texture = *std::bit_cast<const cpu::Texture*>(handle);
  const int column = std::clamp(static_cast<int>(x), 0, texture.width - 1);
  const int row = std::clamp(static_cast<int>(y), 0, texture.height - 1);
  return texture.texels[static_cast<std::size_t>(row) * texture.pitch + column];
}

// Inline versions, where the C library would be called.
inline float fminf(float a, float b) { return b < a ? b : a; }
inline float fmaxf(float a, float b) { return b > a ? b : a; }
inline float rsqrtf(float x) { return 1 / std::sqrt(x); }
inline float __saturatef(float x) { return fminf(1, fmaxf(0, x)); }
inline float __log2f(float x) { return std::log2(x); }
inline float __powf(float x, float y) { return std::pow(x, y); }
inline float __sinf(float x) { return std::sin(x); }
inline float __cosf(float x) { return std::cos(x); }
inline long long __float2ll_rn(float x) { return std::llrint(x); }
inline int __clzll(long long x) { return std::countl_zero(static_cast<unsigned long long>(x)); }
inline int __clz(int x) { return std::countl_zero(static_cast<unsigned>(x)); }

}  // namespace warplight
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
