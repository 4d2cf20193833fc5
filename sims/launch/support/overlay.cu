// Paints a traced launch onto the picture that it made.

#include "sims/launch/overlay_kernels.hpp"
#include "sims/launch/pixels.cuh"

namespace warplight {
namespace {

constexpr uchar4 black{0, 0, 0, 255};
constexpr uchar4 white{255, 255, 255, 255};

/// The item under a pixel; past the last column or row if there is none.
__device__ uint2 item_at(unsigned x, unsigned y, Placement placement) {
  const auto item = [&](unsigned pixel, float origin) {
    const float offset = (static_cast<float>(pixel) + 0.5F - origin) / placement.pixels_per_item;
    return offset < 0 ? nobody : static_cast<unsigned>(offset);
  };
  return {item(x, placement.left), item(y, placement.top)};
}

struct Owner {
  unsigned block = nobody;
  unsigned warp = nobody;  ///< Within its block.
};

__device__ Owner owner_of(const OverlayJob& job, uint2 item) {
  if (item.x >= job.items.width || item.y >= job.items.height) return {};
  const unsigned rank = job.trace.owners[size_t{item.y} * job.items.width + item.x];
  if (rank == nobody) return {};
  const auto threads = static_cast<unsigned>(job.config.block.count());
  return {rank / threads, rank % threads / warp_size};
}

__device__ uchar4 tint(const OverlayJob& job, Owner owner) {
  const auto ramp = [&](auto part, auto whole) {
    const float share = whole > 0 ? static_cast<float>(part) / static_cast<float>(whole) : 0;
    return job.colours[to_byte(share)];
  };
  const auto category = [&](unsigned index) {
    return job.colours[ramp_colours + index % category_colours];
  };
  const BlockRecord& record = job.trace.blocks[owner.block];
  const TraceSummary& all = job.summary;
  switch (job.overlay) {
    case Overlay::blocks: {
      const Dim3 index = job.config.grid.position_of(owner.block);
      return category(index.x + 3 * index.y + index.z);
    }
    case Overlay::warps: return category(owner.warp);
    case Overlay::sm: return ramp(record.sm, all.highest_sm);
    // The square root keeps one slow block from flattening all the others.
    case Overlay::time:
      return ramp(sqrtf(static_cast<float>(record.end_ns - record.start_ns)),
                  sqrtf(static_cast<float>(all.longest_ns)));
    case Overlay::order:
      return ramp(record.start_ns - all.first_start_ns, all.last_start_ns - all.first_start_ns);
    default:
      return ramp(job.trace.warp_waste[owner.block * job.config.warps_per_block() + owner.warp], 1);
  }
}

enum class Progress : std::uint8_t { waiting, running, done };

__device__ Progress progress_of(const OverlayJob& job, unsigned block) {
  const BlockRecord& record = job.trace.blocks[block];
  const unsigned long long now = job.spotlight.replay_ns;
  if (record.start_ns - job.summary.first_start_ns > now) return Progress::waiting;
  return record.end_ns - job.summary.first_start_ns > now ? Progress::running : Progress::done;
}

__device__ uchar4 painted(const OverlayJob& job, Owner owner, uchar4 colour) {
  if (job.overlay != Overlay::none) {
    // The picture turns grey first, or its own colours would falsify the legend's.
    const auto grey = static_cast<unsigned char>((3 * colour.x + 6 * colour.y + colour.z) / 10);
    colour = mix(colour, {grey, grey, grey, 255}, fminf(2 * job.opacity, 1));
    colour = mix(colour, tint(job, owner), job.opacity);
  }
  const Progress progress = progress_of(job, owner.block);
  if (progress == Progress::waiting) return mix(colour, backdrop, 0.94F);
  if (progress == Progress::running) colour = mix(colour, job.colours[ramp_colours], 0.7F);
  return owner.block == job.spotlight.block ? mix(colour, white, 0.65F) : colour;
}

}  // namespace

__global__ void summarise_trace(TraceSummary* summary, const BlockRecord* blocks, unsigned count) {
  TraceSummary mine;
  for (unsigned i = global_rank(); i < count; i += blocks_per_grid() * threads_per_block()) {
    const BlockRecord& block = blocks[i];
    mine = {min(mine.first_start_ns, block.start_ns), max(mine.last_start_ns, block.start_ns),
            max(mine.last_end_ns, block.end_ns),
            max(mine.longest_ns, block.end_ns - block.start_ns), max(mine.highest_sm, block.sm)};
  }
  atomicMin(&summary->first_start_ns, mine.first_start_ns);
  atomicMax(&summary->last_start_ns, mine.last_start_ns);
  atomicMax(&summary->last_end_ns, mine.last_end_ns);
  atomicMax(&summary->longest_ns, mine.longest_ns);
  atomicMax(&summary->highest_sm, mine.highest_sm);
}

__global__ void overlay_pixels(OverlayJob job, uchar4* pixels, Extent size, Placement placement) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= size.width || y >= size.height) return;
  const uint2 item = item_at(x, y, placement);
  const Owner owner = owner_of(job, item);
  if (owner.block == nobody) return;
  uchar4& pixel = pixels[size_t{y} * size.width + x];
  uchar4 colour = painted(job, owner, pixel);

  if (job.overlay == Overlay::blocks || job.overlay == Overlay::warps) {
    const Owner right = owner_of(job, item_at(x + 1, y, placement));
    const Owner below = owner_of(job, item_at(x, y + 1, placement));
    // A block one pixel wide would be all outline.
    const Owner left = owner_of(job, item_at(x - 1, y, placement));
    const Owner above = owner_of(job, item_at(x, y - 1, placement));
    if ((right.block != owner.block && left.block == owner.block) ||
        (below.block != owner.block && above.block == owner.block)) {
      colour = mix(colour, black, job.opacity);
    }
  }
  const bool overhangs = item.x >= job.whole_tiles.width || item.y >= job.whole_tiles.height;
  if (job.overlay != Overlay::none && overhangs && (x + y) % 6 < 2)
    colour = mix(colour, white, 0.8F);
  pixel = colour;
}

__global__ void overlay_points(OverlayJob job, Vertex* vertices) {
  const Owner owner = owner_of(job, {global_rank(), 0});
  if (owner.block == nobody) return;
  uchar4& colour = vertices[global_rank()].colour;
  colour = painted(job, owner, colour);
  // Dark bodies have threads too.
  if (colour.w == 1) colour.w = 4;
  if (owner.block == job.spotlight.block) colour.w = 120;
}

__global__ void hatch_pixels(uchar4* pixels, Extent size, Placement placement, Extent items,
                             Extent covered) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  const uint2 item = item_at(x, y, placement);
  if (x >= size.width || y >= size.height || item.x >= items.width || item.y >= items.height)
    return;
  if (item.x >= covered.width || item.y >= covered.height) {
    pixels[size_t{y} * size.width + x] = hatching(x, y);
  }
}

__global__ void hatch_points(Vertex* vertices, unsigned first, unsigned count) {
  if (first + global_rank() < count) vertices[first + global_rank()].colour = {150, 158, 178, 0};
}

/// Leaves the squared distance in the upper half of `best` and the point's index in the lower.
__global__ void nearest_point(unsigned long long* best, const Vertex* vertices, unsigned count,
                              PointSearch search) {
  if (global_rank() >= count) return;
  const float3 at = vertices[global_rank()].position;
  const auto apply = [&](float4 row) { return row.x * at.x + row.y * at.y + row.z * at.z + row.w; };
  const float depth = apply(search.row_w);
  const float dx = (apply(search.row_x) / depth - search.target.x) * search.aspect;
  const float dy = apply(search.row_y) / depth - search.target.y;
  const float distance = dx * dx + dy * dy;
  constexpr float reach = 0.05F;
  if (depth > 0 && distance < reach * reach) {
    atomicMin(best, static_cast<unsigned long long>(distance * 1e12F) << 32 | global_rank());
  }
}

EXPORT_KERNEL(summarise_trace, summarise_trace)
EXPORT_KERNEL(overlay_pixels, overlay_pixels)
EXPORT_KERNEL(overlay_points, overlay_points)
EXPORT_KERNEL(hatch_pixels, hatch_pixels)
EXPORT_KERNEL(hatch_points, hatch_points)
EXPORT_KERNEL(nearest_point, nearest_point)

}  // namespace warplight
