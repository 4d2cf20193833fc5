#pragma once

#include "sims/heat/cells.cuh"

namespace warplight::heat {

/// The cells that one block updates, and the halo round them that it only reads.
struct Tile {
  int left, top;      ///< Of the halo's corner, on the plate.
  int width, height;  ///< Halo included.

  __device__ __forceinline__ Tile(int columns_per_thread, int rows_per_thread, int halo) {
    const int columns = columns_per_thread * static_cast<int>(blockDim.x);
    const int rows = rows_per_thread * static_cast<int>(blockDim.y * blockDim.z);
    // A block far past the plate's edge stays past it, without overflow.
    left = static_cast<int>(min(blockIdx.x, 1U << 16)) * columns - halo;
    top = static_cast<int>(min(blockIdx.z * gridDim.y + blockIdx.y, 1U << 16)) * rows - halo;
    width = columns + 2 * halo;
    height = rows + 2 * halo;
  }

  /// If so the whole block leaves, together, so no barrier is left waiting.
  __device__ __forceinline__ bool lies_past(const Plate& plate) const {
    return left >= plate.width || top >= plate.height;
  }

  /// The block's threads share out the tile: `visit(index, x, y)` for each of its cells that is
  /// at least `margin` from its border.
  template <class Visit>
  __device__ __forceinline__ void share_out(int margin, Visit visit) const {
    const auto first_row = static_cast<int>(threadIdx.z * blockDim.y + threadIdx.y);
    for (int row = margin + first_row; row < height - margin;
         row += static_cast<int>(blockDim.y * blockDim.z)) {
      for (int column = margin + static_cast<int>(threadIdx.x); column < width - margin;
           column += static_cast<int>(blockDim.x)) {
        visit(row * width + column, left + column, top + row);
      }
    }
  }

  __device__ __forceinline__ float diffused(const float* cells, int i, float rate) const {
    return diffuse(cells[i], cells[i - 1], cells[i - width], cells[i + 1], cells[i + width], rate);
  }
};

}  // namespace warplight::heat
