// One thread for each body, which reads every other body from global memory.

#include "sims/nbody/gravity.cuh"

namespace warplight::nbody {

__global__ void naive(const Bodies bodies) {
  const unsigned i = block_rank() * threads_per_block() + thread_rank();
  if (i >= bodies.count) return;

  const float4 self = bodies.position[i];
  float3 sum{0, 0, 0};
  for (unsigned j = 0; j < bodies.count; ++j) {
    add_pull(sum, self, bodies.position[j], bodies.softening2);
  }
  store(bodies, i, sum, bodies.count);
}

EXPORT_KERNEL(naive, naive)

}  // namespace warplight::nbody
