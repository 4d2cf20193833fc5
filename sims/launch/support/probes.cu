// Small kernels that measure the device itself.

#include "sims/launch/global_timer.cuh"
#include "sims/launch/kernel.cuh"
#include "sims/launch/probe_kernels.hpp"

namespace warplight {

/// The smallest step that the global timer takes; left at its maximum if the timer stands still.
__global__ void timer_tick(unsigned long long* smallest) {
  unsigned long long last = global_timer_ns();
  for (int poll = 0, steps = 0; poll < 100000 && steps < 16; ++poll) {
    const unsigned long long now = global_timer_ns();
    if (now == last) continue;
    *smallest = min(*smallest, now - last);
    last = now;
    ++steps;
  }
}

__global__ void fma_chain(float* result, float factor, unsigned rounds) {
  float chains[fma_chains];
  for (unsigned chain = 0; chain < fma_chains; ++chain) {
    chains[chain] = static_cast<float>(threadIdx.x + chain);
  }
#pragma unroll 4
  for (unsigned round = 0; round < rounds; ++round) {
    for (float& value : chains) value = fma(value, factor, 1.0F);
  }
  float sum = 0;
  for (const float value : chains) sum += value;
  result[global_rank()] = sum;
}

__global__ void stream_copy(float4* to, const float4* from, unsigned count) {
  if (global_rank() < count) to[global_rank()] = from[global_rank()];
}

/// Does next to nothing, to time a bare launch.
__global__ void poke(float* address) { *address = 1; }

EXPORT_KERNEL(timer_tick, timer_tick)
EXPORT_KERNEL(fma_chain, fma_chain)
EXPORT_KERNEL(stream_copy, stream_copy)
EXPORT_KERNEL(poke, poke)

}  // namespace warplight
