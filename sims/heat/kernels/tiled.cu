// A block copies its cells and their halo into shared memory, waits, and reads its neighbours
// from there. For one step this is no faster: the cache already served those reads. It is the
// ground that the next rung builds on.

#include "sims/heat/tile.cuh"

namespace warplight::heat {

__global__ void tiled(const Plate plate) {
  extern __shared__ float tile_cells[];
  const Tile tile(1, 1, 1);
  if (tile.lies_past(plate)) return;

  // Single threads past the edge stay: every thread must reach the barrier.
  tile.share_out(0, [&](int i, int x, int y) { tile_cells[i] = load(plate, x, y); });
  __syncthreads();

  tile.share_out(1, [&](int i, int x, int y) {
    if (x >= plate.width || y >= plate.height) return;
    const float next = tile.diffused(tile_cells, i, plate.rate);
    store(plate, x, y, is_held(plate, x, y) ? tile_cells[i] : next);
  });
}

EXPORT_SHARED(float, tile_cells)
EXPORT_COOPERATIVE_KERNEL(tiled, tiled)

}  // namespace warplight::heat
