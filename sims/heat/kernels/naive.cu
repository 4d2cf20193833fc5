// One thread for each cell and one launch for each step, straight from global memory. Lanes that
// lie along a row read neighbouring addresses, which the hardware fetches together.

#include "sims/heat/cells.cuh"

namespace warplight::heat {

__global__ void naive(const Plate plate) {
  const auto x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const auto y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y + layer_offset());
  if (x >= plate.width || y >= plate.height) return;

  const auto at = [&](int dx, int dy) { return load(plate, x + dx, y + dy); };
  const float u = at(0, 0);
  const float next = diffuse(u, at(-1, 0), at(0, -1), at(1, 0), at(0, 1), plate.rate);
  store(plate, x, y, is_held(plate, x, y) ? u : next);
}

EXPORT_KERNEL(naive, naive)

}  // namespace warplight::heat
