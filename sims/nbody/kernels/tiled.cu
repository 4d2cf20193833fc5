// A block loads the bodies a tile at a time, one for each thread, and all its threads then read
// that tile from shared memory.

#include "sims/nbody/gravity.cuh"

namespace warplight::nbody {

__global__ void tiled(const Bodies bodies) {
  extern __shared__ float4 tile[];
  const unsigned threads = threads_per_block();
  if (block_rank() * threads >= bodies.count) return;  // The whole block leaves together.
  const unsigned i = block_rank() * threads + thread_rank();

  // A thread with no body of its own stays: it loads, and every thread must reach the barriers.
  const float4 self = bodies.position[min(i, bodies.count - 1)];
  float3 sum{0, 0, 0};
  for (unsigned first = 0; first < bodies.count; first += threads) {
    const unsigned length = min(threads, bodies.count - first);
    if (thread_rank() < length) tile[thread_rank()] = bodies.position[first + thread_rank()];
    __syncthreads();
#pragma unroll 16
    for (unsigned j = 0; j < length; ++j) add_pull(sum, self, tile[j], bodies.softening2);
    __syncthreads();
  }
  if (i < bodies.count) store(bodies, i, sum, bodies.count);
}

EXPORT_SHARED(float4, tile)
EXPORT_COOPERATIVE_KERNEL(tiled, tiled)

}  // namespace warplight::nbody
