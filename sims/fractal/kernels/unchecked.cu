// A deliberate mistake: no bounds check. The grid is rounded up, so some threads lie past the
// edge; those past the right edge write into the start of the next row.

#include "sims/fractal/orbits.cuh"

namespace warplight::fractal {

template <class Orbit>
__global__ void unchecked(const View view) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y + layer_offset();
  // BUG: if (x >= width || y >= height) return; is missing here.

  Orbit z(view, x, y);
  while (z.n < view.iterations && !z.escaped()) z.step();
  store_at(view, y * view.size.width + x, z);
}

EXPORT_IN_EACH_PRECISION(unchecked)

}  // namespace warplight::fractal
