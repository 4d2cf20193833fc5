// The spheres move to constant memory, whose cache hands one value to a whole warp at once. That
// suits this loop, where every lane reads the same sphere, as long as the spheres fit that cache.

#include "sims/spheres/path.cuh"

namespace warplight::spheres {

__constant__ float4 constant_shapes[constant_spheres];

__global__ void in_constant(const Job job) {
  const unsigned held = min(job.count, unsigned{constant_spheres});
  trace_pixel(job, [&](const Ray& ray) {
    Hit hit;
    test_each(ray, constant_shapes, 0, held, hit);
    test_each(ray, job.shapes, held, job.count, hit);
    return hit;
  });
}

EXPORT_CONSTANT_KERNEL(in_constant, constant_shapes, in_constant)

}  // namespace warplight::spheres
