#pragma once

// After a sticky CUDA error the context is lost for good, so the program starts itself again.

#include "app/commands/commands.hpp"
#include "app/saved_state.hpp"

namespace warplight {

/// From this many faults on, the CPU device takes over.
inline constexpr std::uint32_t faults_before_cpu = 2;

/// Without the kernel, block, grid and overlay that were running, any of which may be the cause.
SavedState made_safe(SavedState state);

std::vector<std::string> restart_arguments(const Options& options, const std::string& fault,
                                           Extent window_size);
std::string recovery_notice(std::uint32_t faults, const std::string& fault);

}  // namespace warplight
