// A deliberate mistake: the tiled kernel without its barrier. A warp that gets ahead reads cells
// that other warps have not loaded yet, and finds whatever the last block left there.

#include "sims/heat/tile.cuh"

namespace warplight::heat {

__global__ void unsynced(const Plate plate) {
  extern __shared__ float racing_cells[];
  const Tile tile(1, 1, 1);
  if (tile.lies_past(plate)) return;

  tile.share_out(0, [&](int i, int x, int y) { racing_cells[i] = load(plate, x, y); });
  // BUG: __syncthreads() is missing here.

  tile.share_out(1, [&](int i, int x, int y) {
    if (x >= plate.width || y >= plate.height) return;
    // Leftovers can be any bit pattern; clamping keeps the damage visible rather than NaN.
    const float next = __saturatef(tile.diffused(racing_cells, i, plate.rate));
    store(plate, x, y, is_held(plate, x, y) ? load(plate, x, y) : next);
  });
}

EXPORT_SHARED(float, racing_cells)
EXPORT_KERNEL(unsynced, unsynced)

}  // namespace warplight::heat
