#pragma once

// From the end of an orbit to a pixel.

#include "sims/fractal/view.hpp"
#include "sims/launch/pixels.cuh"

namespace warplight::fractal {

/// A count that varies smoothly from pixel to pixel, where n alone would give bands.
__device__ __forceinline__ float escape_value(unsigned n, float norm) {
  if (norm <= escape_norm) return never_escapes;
  return static_cast<float>(n) + (2 - __log2f(__log2f(norm)));
}

__device__ __forceinline__ uchar4 colour_of(float value, const Colouring& colouring) {
  const float place = fma(sqrtf(fmaxf(value, 0)), colouring.density, colouring.shift);
  const uchar4 colour = __ldg(&colouring.palette[static_cast<unsigned>(place) % palette_size]);
  return value == never_escapes ? uchar4{4, 5, 10, 255} : colour;
}

__device__ __forceinline__ void store(const View& view, unsigned x, unsigned y, float value,
                                      unsigned flops) {
  const unsigned index = y * view.row_pitch + x * view.stride;
  view.values[index] = value;
  if (view.pixels != nullptr) view.pixels[index] = colour_of(value, view.colouring);
  note_item(index);
  note_flops(flops + 20);
}

template <class Orbit>
__device__ __forceinline__ void store(const View& view, unsigned x, unsigned y, const Orbit& z) {
  store(view, x, y, escape_value(z.n, z.norm()), z.n * Orbit::flops_per_step);
}

/// For the deliberate mistakes: wherever the index points, the write stays in our own memory.
template <class Orbit>
__device__ __forceinline__ void store_at(const View& view, unsigned index, const Orbit& z) {
  view.values[min(index, view.last_index)] = escape_value(z.n, z.norm());
  if (index < view.size.count()) note_item(index);
  note_flops(z.n * Orbit::flops_per_step);
}

}  // namespace warplight::fractal
