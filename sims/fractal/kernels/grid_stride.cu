// A grid-stride loop: each thread moves on by the size of the whole grid until the picture is
// done, so any grid gives the whole picture. It is no faster: a thread's share is now fixed in
// advance, where the hardware used to hand out blocks as SMs came free.

#include "sims/fractal/orbits.cuh"

namespace warplight::fractal {

template <class Orbit>
__global__ void grid_stride(const View view) {
  const unsigned first_x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned first_y = blockIdx.y * blockDim.y + threadIdx.y + layer_offset();

  for (unsigned y = first_y; y < view.size.height; y += rows_per_grid()) {
    for (unsigned x = first_x; x < view.size.width; x += gridDim.x * blockDim.x) {
      Orbit z(view, x, y);
      while (z.n < view.iterations && !z.escaped()) z.step();
      store(view, x, y, z);
    }
  }
}

EXPORT_IN_EACH_PRECISION(grid_stride)

}  // namespace warplight::fractal
