// A tree of bounding boxes: a ray tests a few dozen boxes instead of every sphere.

#include "sims/spheres/bvh.cuh"
#include "sims/spheres/path.cuh"

namespace warplight::spheres {

__global__ void bvh(const Job job) {
  trace_pixel(job, [&](const Ray& ray) { return nearest_in_bvh(job, ray); });
}

EXPORT_KERNEL(bvh, bvh)

}  // namespace warplight::spheres
