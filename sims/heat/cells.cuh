#pragma once

// Reading, updating and writing one cell.

#include "sims/heat/plate.hpp"
#include "sims/launch/kernel.cuh"

namespace warplight::heat {

inline constexpr int beyond_cold_edge = -1;

/// The cell that stands for position `i` on an axis of `count` cells. An insulated edge is a
/// mirror: no heat flows between a cell and its own image, however many steps are taken.
__device__ __forceinline__ int fold(int i, int count, Boundary boundary) {
  // More than one turn is taken only on a plate narrower than a tile.
  while (i < 0 || i >= count) {
    note_flops(4);
    if (boundary == Boundary::cold) return beyond_cold_edge;
    const int mirrored = i < 0 ? -1 - i : 2 * count - 1 - i;
    i = boundary == Boundary::insulated ? mirrored : i < 0 ? i + count : i - count;
  }
  return i;
}

/// Where in memory cell (x, y) is, for any x and y; beyond_cold_edge if nowhere.
__device__ __forceinline__ int address_of(const Plate& plate, int x, int y) {
  if (x >= 0 && x < plate.width && y >= 0 && y < plate.height) return y * plate.pitch + x;
  const int column = fold(x, plate.width, plate.boundary);
  const int row = fold(y, plate.height, plate.boundary);
  return column < 0 || row < 0 ? beyond_cold_edge : row * plate.pitch + column;
}

__device__ __forceinline__ float load(const Plate& plate, int x, int y) {
  const int address = address_of(plate, x, y);
  return address < 0 ? 0 : plate.in[address];
}

__device__ __forceinline__ bool is_held(const Plate& plate, int x, int y) {
  const int address = address_of(plate, x, y);
  return address < 0 || plate.held[address] != 0;
}

__device__ __forceinline__ float diffuse(float u, float neighbours, float rate) {
  return fma(rate, fma(-4.0F, u, neighbours), u);
}

__device__ __forceinline__ float diffuse(float u, float left, float up, float right, float down,
                                         float rate) {
  note_flops(7);
  return diffuse(u, (left + up) + (right + down), rate);
}

__device__ __forceinline__ void store(const Plate& plate, int x, int y, float u) {
  plate.out[y * plate.pitch + x] = u;
  note_item(static_cast<size_t>(y) * plate.width + x);
}

}  // namespace warplight::heat
