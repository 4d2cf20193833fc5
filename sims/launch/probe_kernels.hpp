#pragma once

#include "sims/launch/kernel_code.hpp"
#include "sims/launch/vector_types.hpp"

namespace warplight {

inline constexpr unsigned fma_chains = 64;  // Enough to fill a CPU's vector units too.

IMPORT_KERNEL(timer_tick, unsigned long long*);
IMPORT_KERNEL(fma_chain, float*, float, unsigned);
IMPORT_KERNEL(stream_copy, float4*, const float4*, unsigned);
IMPORT_KERNEL(poke, float*);

}  // namespace warplight
