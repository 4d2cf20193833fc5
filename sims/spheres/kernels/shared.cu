// Each block first copies the spheres to shared memory. That gains a little; but the time
// goes on testing every sphere, which only the next rung changes.

#include "sims/spheres/path.cuh"

namespace warplight::spheres {

__global__ void in_shared(const Job job) {
  extern __shared__ float4 shared_shapes[];
  const unsigned held = min(job.count, unsigned{shared_spheres});
  for (unsigned i = thread_rank(); i < held; i += threads_per_block()) {
    shared_shapes[i] = job.shapes[i];
  }
  __syncthreads();

  trace_pixel(job, [&](const Ray& ray) {
    Hit hit;
    test_each(ray, shared_shapes, 0, held, hit);
    test_each(ray, job.shapes, held, job.count, hit);
    return hit;
  });
}

EXPORT_SHARED(float4, shared_shapes)
EXPORT_COOPERATIVE_KERNEL(in_shared, in_shared)

}  // namespace warplight::spheres
