// One thread for each pixel, and every ray tests every sphere, read from global memory.

#include "sims/spheres/path.cuh"

namespace warplight::spheres {

__global__ void naive(const Job job) {
  trace_pixel(job, [&](const Ray& ray) {
    Hit hit;
    test_each(ray, job.shapes, 0, job.count, hit);
    return hit;
  });
}

EXPORT_KERNEL(naive, naive)

}  // namespace warplight::spheres
