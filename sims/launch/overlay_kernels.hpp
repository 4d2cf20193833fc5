#pragma once

#include "sims/launch/kernel_code.hpp"
#include "sims/launch/shapes.hpp"
#include "sims/launch/vector_types.hpp"

namespace warplight {

enum class Overlay : std::uint8_t { none, blocks, warps, sm, time, order, divergence };

inline constexpr std::uint32_t nobody = UINT32_MAX;
inline constexpr unsigned ramp_colours = 256;
inline constexpr unsigned category_colours = 8;

struct TraceSummary {
  unsigned long long first_start_ns = UINT64_MAX;
  unsigned long long last_start_ns = 0;
  unsigned long long last_end_ns = 0;
  unsigned long long longest_ns = 0;
  unsigned highest_sm = 0;
};

/// What is picked out on the picture, apart from the overlay.
struct Spotlight {
  std::uint32_t block = nobody;
  /// In a replay: blocks that started later than this, after the first, are not yet drawn.
  unsigned long long replay_ns = UINT64_MAX;
};

struct OverlayJob {
  Overlay overlay;
  float opacity;
  Spotlight spotlight;
  TraceSink trace;
  TraceSummary summary;
  LaunchConfig config;
  Extent items;
  Extent whole_tiles;     ///< Beyond this lie the blocks that hang over the edge of the data.
  const uchar4* colours;  ///< The ramp, then the categories.
};

/// Rows of the matrix that takes a point to clip space, and the place to search near.
struct PointSearch {
  float4 row_x, row_y, row_w;
  float2 target;  ///< In normalised device coordinates.
  float aspect;
};

IMPORT_KERNEL(summarise_trace, TraceSummary*, const BlockRecord*, unsigned);
IMPORT_KERNEL(overlay_pixels, OverlayJob, uchar4*, Extent, Placement);
IMPORT_KERNEL(overlay_points, OverlayJob, Vertex*);
IMPORT_KERNEL(hatch_pixels, uchar4*, Extent, Placement, Extent, Extent);
IMPORT_KERNEL(hatch_points, Vertex*, unsigned, unsigned);
IMPORT_KERNEL(nearest_point, unsigned long long*, const Vertex*, unsigned, PointSearch);

}  // namespace warplight
