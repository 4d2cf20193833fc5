// The same, read through a texture. Before GPUs cached global memory this was the way to get a
// cache; today both paths share one, and all that is left is that clamping at the edges is free.

#include "sims/heat/cells.cuh"

namespace warplight::heat {

__global__ void textured(const Plate plate) {
  const auto x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const auto y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y + layer_offset());
  if (x >= plate.width || y >= plate.height) return;

  const bool on_edge = x == 0 || y == 0 || x == plate.width - 1 || y == plate.height - 1;
  const auto at = [&](int dx, int dy) {
    if (on_edge && plate.boundary != Boundary::insulated) return load(plate, x + dx, y + dy);
    return tex2D<float>(plate.texture, static_cast<float>(x + dx), static_cast<float>(y + dy));
  };
  const float u = at(0, 0);
  const float next = diffuse(u, at(-1, 0), at(0, -1), at(1, 0), at(0, 1), plate.rate);
  store(plate, x, y, is_held(plate, x, y) ? u : next);
}

EXPORT_KERNEL(textured, textured)

}  // namespace warplight::heat
