#pragma once

#ifndef __CUDACC__
#include "sims/launch/cpu_builtins.hpp"
#endif

namespace warplight {

/// The one clock that all SMs share. clock64() is finer, but each SM has its own.
__device__ __forceinline__ unsigned long long global_timer_ns() {
#ifdef __CUDACC__
  unsigned long long now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
#else
  return cpu::now_ns();
#endif
}

}  // namespace warplight
