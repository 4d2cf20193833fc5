// Two changes. A uniform grid replaces the tree wherever the spheres are spread evenly enough for
// one: it needs no stack. And a lane starts its next path the moment one ends, instead of waiting
// for the longest path in its warp.

#include "sims/spheres/bvh.cuh"
#include "sims/spheres/grid.cuh"
#include "sims/spheres/path.cuh"

namespace warplight::spheres {

template <bool UseGrid>
__global__ void tuned(const Job job) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y + layer_offset();
  if (x >= job.size.width || y >= job.size.height) return;

  vec3 light(0);
  Path path(job, x, y, 0);
  for (unsigned sample = 0; sample < job.samples;) {
    const Hit hit = UseGrid ? nearest_in_grid(job.grid, path.ray) : nearest_in_bvh(job, path.ray);
    if (!path.bounce(job, hit, light)) path = Path(job, x, y, ++sample);
  }
  develop(job, x, y, light);
}

EXPORT_KERNEL(tuned_grid, tuned<true>)
EXPORT_KERNEL(tuned_bvh, tuned<false>)

}  // namespace warplight::spheres
