// One thread for each cell and one launch for each step, straight from global memory. Lanes that
// lie along a row read neighbouring addresses, which the hardware fetches together.

#include "sims/heat/cells.cuh"

namespace warplight::heat {

__global__ void naive(const Plate plate) {
  const auto x = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const auto y = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y + layer_offset());
  if (x >= plate.width || y >= plate.height) return;

  const int i = y * plate.pitch + x;
  const float* const u = plate.in;
  const bool on_edge = x == 0 || y == 0 || x == plate.width - 1 || y == plate.height - 1;
  const auto at = [&](int dx, int dy) { return load(plate, x + dx, y + dy); };
  const float next = on_edge ? diffuse(u[i], at(-1, 0), at(0, -1), at(1, 0), at(0, 1), plate.rate)
                             : diffuse(u[i], u[i - 1], u[i - plate.pitch], u[i + 1],
                                       u[i + plate.pitch], plate.rate);
  store(plate, x, y, plate.held[i] != 0 ? u[i] : next);
}

EXPORT_KERNEL(naive, naive)

}  // namespace warplight::heat
