// Less work for the same answer. The escape test costs as much as an iteration, so make it once
// in eight; and stop early wherever the orbit can be shown never to escape.

#include "sims/fractal/orbits.cuh"

namespace warplight::fractal {

template <class Orbit>
__device__ __forceinline__ void iterate(Orbit& z, unsigned iterations) {
  // Perturbation checks its reference at every step anyway.
  constexpr unsigned batch = std::is_same_v<Orbit, Perturbed> ? 1 : 8;
  Orbit landmark = z;
  while (z.n + batch <= iterations) {
    Orbit ahead = z;
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) ahead.step();
    if (ahead.escaped()) break;  // Somewhere in this batch: go through it again, below.
    z = ahead;

    // Back at an earlier point, the orbit can only repeat. Moving the landmark at each power of
    // two finds a cycle of any length.
    if (z.same_point(landmark)) return;
    if ((z.n & (z.n - 1)) == 0) landmark = z;
  }
  while (z.n < iterations && !z.escaped()) z.step();
}

template <class Orbit>
__global__ void unrolled(const View view) {
  const unsigned first_x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned first_y = blockIdx.y * blockDim.y + threadIdx.y + layer_offset();

  for (unsigned y = first_y; y < view.size.height; y += rows_per_grid()) {
    for (unsigned x = first_x; x < view.size.width; x += gridDim.x * blockDim.x) {
      Orbit z(view, x, y);
      if (!z.escaped() && (view.julia || !z.known_inside())) iterate(z, view.iterations);
      store(view, x, y, z);
    }
  }
}

EXPORT_IN_EACH_PRECISION(unrolled)

}  // namespace warplight::fractal
