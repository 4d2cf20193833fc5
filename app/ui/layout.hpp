#pragma once

#include "app/ui/widgets.hpp"
#include "sims/launch/shapes.hpp"

namespace warplight::ui {

/// Where everything goes. A part that is not shown is empty.
struct Layout {
  Rect top_bar, picture, tool_bar, drawer, side, status_bar;
  float scale = 1;

  /// `display_scale` is the monitor's; the view adds the user's own and the presenter's.
  Layout(ImVec2 size, float display_scale, const View& view);

  /// In framebuffer pixels.
  [[nodiscard]] Extent picture_pixels(float density = 1) const;
};

/// The scale at which an exported picture of this size reads as it would on a slide.
float scale_for_export(Extent size);

}  // namespace warplight::ui
