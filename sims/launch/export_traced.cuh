#pragma once

// The traced form of a kernel file: its __global__ functions become device functions, inlined
// into a wrapper that records where and when each block ran. See kernel.cuh.

#include "sims/launch/global_timer.cuh"

namespace warplight {

static __constant__ TraceSink trace_sink;

__device__ __forceinline__ void note_item(size_t index) {
  if (trace_sink.owners != nullptr) trace_sink.owners[index] = global_rank();
}

// The count lives in a named PTX register that the wrapper declares, so kernels need not pass it
// around. A caller that was not inlined into the wrapper fails to assemble.
__device__ __forceinline__ void note_flops(unsigned count) {
  asm volatile("add.f32 traced_flops, traced_flops, %0;" ::"f"(static_cast<float>(count)));
}

__device__ __forceinline__ void record_warp(float flops) {
  const unsigned warp = thread_rank() / 32;
  const unsigned lane = thread_rank() % 32;
  const unsigned lanes = min(32U, threads_per_block() - warp * 32);
  float total = flops;
  float busiest = flops;
  for (unsigned distance = 16; distance > 0; distance /= 2) {
    const unsigned present = all_lanes >> (32 - lanes);
    const float other_total = __shfl_down_sync(present, total, distance);
    const float other_busiest = __shfl_down_sync(present, busiest, distance);
    if (lane + distance < lanes) {
      total += other_total;
      busiest = fmaxf(busiest, other_busiest);
    }
  }
  if (lane != 0) return;
  if (trace_sink.blocks != nullptr) {
    atomicMax(&trace_sink.blocks[block_rank()].end_ns, global_timer_ns());
    trace_sink.warp_waste[block_rank() * ((threads_per_block() + 31) / 32) + warp] =
        busiest > 0 ? fmaxf(1 - total / (32 * busiest), 0) : -1;
  }
  if (trace_sink.flops != nullptr) atomicAdd(trace_sink.flops, __float2ull_rn(total));
}

template <class Body, class... Args>
__global__ void traced(const Args... arguments) {
  asm volatile(".reg .f32 traced_flops; mov.f32 traced_flops, 0f00000000;");
  if (trace_sink.blocks != nullptr && thread_rank() == 0) {
    BlockRecord& record = trace_sink.blocks[block_rank()];
    record.start_ns = global_timer_ns();
    asm volatile("mov.u32 %0, %%smid;" : "=r"(record.sm));
  }
  Body::run(arguments...);
  float flops = 0;
  asm volatile("mov.f32 %0, traced_flops;" : "=f"(flops));
  record_warp(flops);
}

template <class Body, class... Args>
const void* traced_function(Signature<Args...>) {
  return reinterpret_cast<const void*>(&traced<Body, Args...>);
}

}  // namespace warplight

#undef __global__
#undef __launch_bounds__
#define __global__ static __device__ __forceinline__
#define __launch_bounds__(...)

#define KERNEL_ENTRY(name, cooperative, constant, ...)                       \
  struct name##_body {                                                       \
    template <class... Args>                                                 \
    static __device__ __forceinline__ void run(const Args&... arguments) {   \
      __VA_ARGS__(arguments...);                                             \
    }                                                                        \
  };                                                                         \
  CudaEntry name##_traced(KERNEL_SIGNATURE(__VA_ARGS__) signature) {         \
    return {traced_function<name##_body>(signature), constant, &trace_sink}; \
  }

#define EXPORT_SHARED(type, name)
