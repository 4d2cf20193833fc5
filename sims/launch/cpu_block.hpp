#pragma once

// One block of a launch, run by one worker thread of the CPU device.

#include <array>
#include <cstdint>

#include "sims/launch/kernel_code.hpp"
#include "sims/launch/vector_types.hpp"

namespace warplight {

// NOLINTBEGIN(readability-identifier-naming): CUDA's names
inline constinit thread_local uint3 threadIdx{};
inline constinit thread_local uint3 blockIdx{};
inline constinit thread_local uint3 blockDim{};
inline constinit thread_local uint3 gridDim{};
// NOLINTEND(readability-identifier-naming)

namespace cpu {

inline constexpr std::size_t shared_bytes = std::size_t{48} * 1024;
inline constexpr unsigned max_threads = 1024;

// Null unless the launch is traced.
inline constinit thread_local std::uint32_t* owners = nullptr;
inline constinit thread_local std::uint64_t* thread_flops = nullptr;

/// Runs the block that blockIdx names with a fiber for each thread, so that they can wait.
void run_block_on_fibers(const CpuEntry& entry, void* const* arguments);

void wait_for_block();

/// Offers a value to the warp and waits for the other lanes' values; lanes that left give 0.
const std::array<std::uint32_t, 32>& exchange_in_warp(std::uint32_t value);

unsigned long long now_ns();

/// What a texture object points to on this device.
struct Texture {
  const float* texels;
  int width;
  int height;
  std::size_t pitch;  ///< In texels.
};

}  // namespace cpu
}  // namespace warplight
