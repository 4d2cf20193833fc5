#pragma once

#include "sims/heat/cells.cuh"

namespace warplight::heat {

/// Four columns of the plate, `Rows` deep, in one thread's registers.
template <int Rows>
struct Patch {
  float4 u[Rows];
  unsigned held[Rows / 8] = {};  ///< Four bits a row.

  __device__ __forceinline__ Patch(const Plate& plate, int x, int y) {
    const bool inside = x >= 0 && x + 4 <= plate.width && y >= 0 && y + Rows <= plate.height;
    if (inside) {
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        const int address = (y + row) * plate.pitch + x;
        u[row] = __ldg(reinterpret_cast<const float4*>(plate.in + address));
        // The product gathers the lowest bit of each of four bytes.
        const unsigned bytes = __ldg(reinterpret_cast<const unsigned*>(plate.held + address));
        held[row / 8] |= bytes * 0x10204080U >> 28 << (row % 8 * 4);
      }
    } else {
      load_across_edge(plate, x, y);
    }
  }

  __device__ __forceinline__ bool holds(int row, int column) const {
    return (held[row / 8] >> (row % 8 * 4 + column) & 1) != 0;
  }
  __device__ __forceinline__ bool holds_any() const { return (held[0] | held[Rows / 8 - 1]) != 0; }

  __device__ __forceinline__ void store_row(const Plate& plate, int x, int y, float4 row) const {
    if (x + 4 <= plate.width) {
      *reinterpret_cast<float4*>(&plate.out[y * plate.pitch + x]) = row;
      for (int i = 0; i < 4; ++i) note_item(static_cast<size_t>(y) * plate.width + x + i);
      return;
    }
    if (x < plate.width) store(plate, x, y, row.x);
    if (x + 1 < plate.width) store(plate, x + 1, y, row.y);
    if (x + 2 < plate.width) store(plate, x + 2, y, row.z);
  }

  /// All the addresses first, so that the loads that follow need not wait for one another.
  __device__ __forceinline__ void load_across_edge(const Plate& plate, int x, int y) {
    int columns[4];
    int rows[Rows];
#pragma unroll
    for (int i = 0; i < 4; ++i) columns[i] = fold(x + i, plate.width, plate.boundary);
#pragma unroll
    for (int i = 0; i < Rows; ++i) rows[i] = fold(y + i, plate.height, plate.boundary);
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      float cells[4];
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const bool cold = (rows[row] | columns[i]) < 0;
        const int address = cold ? 0 : rows[row] * plate.pitch + columns[i];
        cells[i] = __ldg(plate.in + address) * (cold ? 0.0F : 1.0F);
        held[row / 8] |= (__ldg(plate.held + address) | (cold ? 1U : 0U)) << (row % 8 * 4 + i);
      }
      u[row] = {cells[0], cells[1], cells[2], cells[3]};
    }
  }
};

}  // namespace warplight::heat
