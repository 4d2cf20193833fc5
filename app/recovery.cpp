#include "app/recovery.hpp"

#include <format>

namespace warplight {

SavedState made_safe(SavedState state) {
  if (!state.scene) return state;
  static_cast<Choices&>(*state.scene) = {state.scene->values};
  state.scene->overlay = Overlay::none;
  state.scene->earlier.clear();
  return state;
}

std::vector<std::string> restart_arguments(const Options& options, const std::string& fault,
                                           Extent window_size) {
  const std::uint32_t faults = options.faults + 1;
  std::vector<std::string> arguments{
      "--faults",        std::to_string(faults),
      "--fault",         fault,
      "--inject-faults", std::to_string(options.inject_faults),
      "--device",        faults >= faults_before_cpu ? "cpu" : options.device,
      "--size",          shape_text(window_size, "x"),
      "--scale",         std::format("{}", options.scale)};
  if (options.no_interop) arguments.emplace_back("--no-interop");
  if (!options.recording.empty())
    arguments.insert(arguments.end(), {"--recording", options.recording});
  return arguments;
}

std::string recovery_notice(std::uint32_t faults, const std::string& fault) {
  return std::format(
      "The GPU context was lost ({}). {}", fault,
      faults >= faults_before_cpu
          ? "That has happened twice, so Warplight carries on with the CPU device."
          : "Warplight started again with your scene, on its default kernel, block and grid.");
}

}  // namespace warplight
