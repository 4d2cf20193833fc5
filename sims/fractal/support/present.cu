// Pictures from escape values, when the fractal kernel does not colour them itself.

#include "sims/fractal/pixel.cuh"

namespace warplight::fractal {

/// A pixel whose pass is still to come borrows from the nearest that is done.
__global__ void colour_values(uchar4* pixels, const float* values, Extent size, Colouring colouring,
                              unsigned stride, unsigned passes_done) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= size.width || y >= size.height) return;
  unsigned keep = ~0U;
  while (keep != 0 && pass_of(x & keep, y & keep, stride) >= passes_done) keep <<= 1;
  const float value = values[(y & keep) * size.width + (x & keep)];
  pixels[y * size.width + x] = std::isnan(value) ? hatching(x, y) : colour_of(value, colouring);
}

/// Shows the mean of `count` samples in linear light, adding `latest` first if there is one.
__global__ void antialias(uchar4* pixels, float4* sums, const float* first, const float* latest,
                          unsigned pixel_count, Colouring colouring, unsigned count) {
  const unsigned index = global_rank();
  if (index >= pixel_count) return;
  const auto plus = [&](float4 sum, float value) {
    const uchar4 colour = colour_of(value, colouring);
    return float4{sum.x + decode_srgb(colour.x), sum.y + decode_srgb(colour.y),
                  sum.z + decode_srgb(colour.z), 0};
  };
  float4 sum = latest != nullptr && count == 2 ? plus({}, first[index]) : sums[index];
  if (latest != nullptr) sums[index] = sum = plus(sum, latest[index]);
  const float share = 1 / static_cast<float>(count);
  pixels[index] = to_pixel(sum.x * share, sum.y * share, sum.z * share);
}

EXPORT_KERNEL(colour_values, colour_values)
EXPORT_KERNEL(antialias, antialias)

}  // namespace warplight::fractal
