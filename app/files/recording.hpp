#pragma once

#include <map>

#include "sims/benchmark.hpp"

namespace warplight {

inline constexpr int recording_version = 1;
inline constexpr std::string_view recording_extension = ".wlrec";

/// Measurements taken on one device, to be shown on another. Each is filed under the fingerprint
/// of what was measured, so it can never be shown for a different scene or kernel.
struct Recording {
  DeviceInfo device;
  Ceilings ceilings;
  std::string scene;  ///< The text of the scene, if it was made for one.
  std::map<std::string, Result> results;
  std::map<std::string, Trace> traces;

  [[nodiscard]] const Result* result_for(const Trial& trial) const;
  [[nodiscard]] const Trace* trace_for(const Scene& traced) const;
  /// The trials with their results, if all of them are here.
  [[nodiscard]] std::optional<std::vector<Trial>> fill(std::vector<Trial> trials) const;
};

/// Covers all that decides a measurement: the parameters that change the result, the kernel, its
/// source without comments, the block, the grid and the size. The scene names kernel and size.
std::string fingerprint(const Scene& scene, std::string_view span = "");

std::string encode_recording(const Recording& recording);
/// Throws InputError.
Recording decode_recording(std::string_view bytes, const std::string& file);
Recording load_recording(const std::string& path);
/// The twelve lessons on an H100; null if it is missing.
const Recording* shipped_recording();

}  // namespace warplight
