// One thread for each pixel. A warp runs until its slowest lane has escaped.

#include "sims/fractal/orbits.cuh"

namespace warplight::fractal {

template <class Orbit>
__global__ void naive(const View view) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y + layer_offset();
  if (x >= view.size.width || y >= view.size.height) return;

  Orbit z(view, x, y);
  while (z.n < view.iterations && !z.escaped()) z.step();
  store(view, x, y, z);
}

EXPORT_IN_EACH_PRECISION(naive)

}  // namespace warplight::fractal
