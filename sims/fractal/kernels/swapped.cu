// A deliberate mistake: x and y are swapped. The grid is as wide as the picture, so the threads
// now cover a shape as tall as the picture is wide. A square picture would hide the bug.

#include "sims/fractal/orbits.cuh"

namespace warplight::fractal {

template <class Orbit>
__global__ void swapped(const View view) {
  const unsigned y = blockIdx.x * blockDim.x + threadIdx.x;                   // BUG
  const unsigned x = blockIdx.y * blockDim.y + threadIdx.y + layer_offset();  // BUG
  if (x >= view.size.width || y >= view.size.height) return;

  Orbit z(view, x, y);
  while (z.n < view.iterations && !z.escaped()) z.step();
  store_at(view, y * view.size.width + x, z);
}

EXPORT_IN_EACH_PRECISION(swapped)

}  // namespace warplight::fractal
