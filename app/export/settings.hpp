#pragma once

#include "app/view.hpp"
#include "sims/launch/shapes.hpp"

namespace warplight {

enum class Subject : std::uint8_t {
  picture,
  slide,
  window,
  timings,
  sweep,
  ladder,
  occupancy,
  timeline
};
inline constexpr std::array<std::string_view, 8> subject_names{
    "picture", "slide", "window", "timings", "sweep", "ladder", "occupancy", "timeline"};
inline constexpr std::size_t first_chart = 3;

struct ExportSettings {
  Subject subject = Subject::picture;
  Extent size{1920, 1080};
  Theme theme = Theme::dark;
  double video_seconds = 10;
  bool replay = false;
};

}  // namespace warplight
