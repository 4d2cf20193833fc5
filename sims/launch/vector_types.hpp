#pragma once

// CUDA's short vectors, for host code and the CPU device, which build without the toolkit.

#ifdef __CUDACC__
#define HOST_DEVICE __host__ __device__ __forceinline__
#else
#define HOST_DEVICE inline

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
struct alignas(8) float2 {
  float x, y;
};
struct float3 {
  float x, y, z;
};
struct alignas(16) float4 {
  float x, y, z, w;
};
struct alignas(8) uint2 {
  unsigned x, y;
};
struct uint3 {
  unsigned x, y, z;
};
struct alignas(4) uchar4 {
  unsigned char x, y, z, w;
};
using cudaTextureObject_t = unsigned long long;
// NOLINTEND(readability-identifier-naming)
#endif

namespace warplight {

/// What a simulation of points writes into the vertex buffer. The colour is sRGB; its fourth
/// byte is the brightness: 1 is not drawn, and 0 marks a point that the grid did not reach.
struct alignas(16) Vertex {
  float3 position;
  uchar4 colour;
};

}  // namespace warplight
