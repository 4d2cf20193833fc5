// Four bodies for each thread: each read of shared memory now serves four pulls, and the four
// sums overlap. It needs four times the bodies to fill the GPU, so with few it is slower.

#include "sims/nbody/gravity.cuh"

namespace warplight::nbody {

__global__ void coarsened(const Bodies bodies) {
  extern __shared__ float4 shared_tile[];
  const unsigned threads = threads_per_block();
  const unsigned blocks_needed = divide_up(bodies.count, bodies_per_thread * threads);
  if (block_rank() >= blocks_needed) return;  // The whole block leaves together.
  const unsigned mine = block_rank() * bodies_per_thread * threads + thread_rank();

  float4 self[bodies_per_thread];
  float3 sum[bodies_per_thread] = {};
  for (unsigned k = 0; k < bodies_per_thread; ++k) {
    self[k] = bodies.position[min(mine + k * threads, bodies.count - 1)];
  }
  for (unsigned first = 0; first < bodies.count; first += threads) {
    const unsigned length = min(threads, bodies.count - first);
    if (thread_rank() < length) shared_tile[thread_rank()] = bodies.position[first + thread_rank()];
    __syncthreads();
#pragma unroll 4
    for (unsigned j = 0; j < length; ++j) {
      const float4 other = shared_tile[j];
      for (unsigned k = 0; k < bodies_per_thread; ++k) {
        add_pull(sum[k], self[k], other, bodies.softening2);
      }
    }
    __syncthreads();
  }
  for (unsigned k = 0; k < bodies_per_thread; ++k) {
    if (mine + k * threads < bodies.count) store(bodies, mine + k * threads, sum[k], bodies.count);
  }
}

EXPORT_SHARED(float4, shared_tile)
EXPORT_COOPERATIVE_KERNEL(coarsened, coarsened)

}  // namespace warplight::nbody
