// The smallest picture kernel: each thread works out which pixel is its own, and colours it.

#include "sims/launch/pixels.cuh"

namespace warplight::ripple {

__global__ void naive(uchar4* pixels, float* heights, uint2 size, float wavelength, float phase) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y + layer_offset();
  if (x >= size.x || y >= size.y) return;

  const float dx = static_cast<float>(x) - 0.5F * static_cast<float>(size.x);
  const float dy = static_cast<float>(y) - 0.5F * static_cast<float>(size.y);
  const float waves = sqrtf(dx * dx + dy * dy) / (wavelength * static_cast<float>(size.y));
  const float height = __cosf(6.2831853F * (waves - phase)) / (1 + 0.3F * waves);

  const unsigned index = y * size.x + x;
  const float light = 0.5F + 0.5F * height;
  heights[index] = height;
  pixels[index] = {to_byte(light * light * light), to_byte(light * light), to_byte(light), 255};
  note_item(index);
  note_flops(24);
}

EXPORT_KERNEL(naive, naive)

}  // namespace warplight::ripple
