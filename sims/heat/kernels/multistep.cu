// Several steps for each trip to global memory. With a halo four cells wide a tile can take four
// steps on its own: wrong values creep in from its border one cell a step, and stop just short of
// the cells that are kept.

#include "sims/heat/tile.cuh"

namespace warplight::heat {

__global__ void multistep(const Plate plate) {
  extern __shared__ float tile_memory[];
  const Tile tile(multistep_columns, multistep_rows, multistep_halo);
  if (tile.lies_past(plate)) return;
  const int cells = tile.width * tile.height;
  float* now = tile_memory;
  float* next = now + cells;
  auto* const held = reinterpret_cast<bool*>(next + cells);

  tile.share_out(0, [&](int i, int x, int y) {
    now[i] = next[i] = load(plate, x, y);
    held[i] = is_held(plate, x, y);
  });
  __syncthreads();

  for (int step = 0; step < plate.steps; ++step) {
    for (int i = tile.width + static_cast<int>(thread_rank()); i < cells - tile.width;
         i += static_cast<int>(threads_per_block())) {
      if (!held[i]) next[i] = tile.diffused(now, i, plate.rate);
    }
    __syncthreads();
    float* const old = now;
    now = next;
    next = old;
  }

  tile.share_out(multistep_halo, [&](int i, int x, int y) {
    if (x < plate.width && y < plate.height) store(plate, x, y, now[i]);
  });
}

EXPORT_SHARED(float, tile_memory)
EXPORT_COOPERATIVE_KERNEL(multistep, multistep)

}  // namespace warplight::heat
