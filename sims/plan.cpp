#include "sims/plan.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace warplight {
namespace {

/// The textbook formula, then whatever a stride or a z layer adds to it.
std::vector<std::string> plane_formula(const ThreadAt& at) {
  const auto& [grid, block, shared] = at.config;
  const auto axis = [](char name, std::uint32_t block_index, std::uint32_t side,
                       std::uint32_t thread_index, std::string rest, std::uint32_t result) {
    return std::format(
        "{0} = blockIdx.{0}·blockDim.{0} + threadIdx.{0}\n  = {1}·{2} + {3}{4} = {5}", name,
        block_index, side, thread_index, rest, result);
  };
  const auto strides = [](std::uint32_t distance, std::uint64_t stride) {
    return distance == 0 ? "" : std::format(" + {} strides·{}", distance / stride, stride);
  };
  const std::uint32_t layer = at.block_index.z * block.z + at.thread_index.z;
  const std::uint32_t layer_rows = grid.y * block.y;
  const std::uint32_t first_x = at.block_index.x * block.x + at.thread_index.x;
  const std::uint32_t first_y = at.block_index.y * block.y + at.thread_index.y + layer * layer_rows;
  return {axis('x', at.block_index.x, block.x, at.thread_index.x,
               strides(at.x - first_x, std::uint64_t{grid.x} * block.x), at.x),
          axis('y', at.block_index.y, block.y, at.thread_index.y,
               (layer == 0 ? "" : std::format(" + layer {}·{}", layer, layer_rows)) +
                   strides(at.y - first_y, std::uint64_t{layer_rows} * grid.z * block.z),
               at.y)};
}

}  // namespace

Extent Plan::covered_by(Dim3 chosen) const {
  const auto reach = [](std::uint64_t blocks, std::uint32_t each, std::uint32_t all) {
    return static_cast<std::uint32_t>(
        std::min<std::uint64_t>(std::min<std::uint64_t>(blocks, all) * each, all));
  };
  switch (coverage) {
    case Coverage::plane:
      return {reach(chosen.x, items_per_block.width, items.width),
              reach(std::uint64_t{chosen.y} * chosen.z, items_per_block.height, items.height)};
    case Coverage::line: return {reach(chosen.count(), items_per_block.width, items.width), 1};
    case Coverage::strides: break;
  }
  return items;
}

Plan plan_plane(const KernelCode& kernel, Extent items, Dim3 block) {
  const Extent tile{block.x, block.y * block.z};
  return {.kernel = &kernel,
          .items = items,
          .grid = {divide_up(items.width, tile.width), divide_up(items.height, tile.height)},
          .coverage = Coverage::plane,
          .items_per_block = tile,
          .planar = true,
          .formula = plane_formula};
}

Plan plan_line(const KernelCode& kernel, std::uint32_t items, Dim3 block,
               std::uint32_t per_thread) {
  const auto threads = static_cast<std::uint32_t>(block.count());
  const auto formula = [threads, per_thread](const ThreadAt& at) -> std::vector<std::string> {
    if (per_thread == 1) {
      return {std::format("i = block·threads + thread\n  = {}·{} + {} = {}", at.block_rank, threads,
                          at.thread_rank, at.x)};
    }
    return {std::format("i = (block·{0} + k)·threads + thread\n  = ({1}·{0} + {2})·{3} + {4} = {5}",
                        per_thread, at.block_rank, at.x / threads % per_thread, threads,
                        at.thread_rank, at.x)};
  };
  return {.kernel = &kernel,
          .items = {items},
          .grid = {divide_up(items, threads * per_thread)},
          .coverage = Coverage::line,
          .items_per_block = {threads * per_thread},
          .formula = formula};
}

std::uint32_t blocks_to_fill(Device& device, const KernelCode& kernel, Dim3 block,
                             std::size_t shared_bytes) {
  return device.info().sm_count *
         std::max(1U, device.resident_blocks(kernel, false, block, shared_bytes));
}

Plan plan_strided_plane(const KernelCode& kernel, Extent items, const PlanRequest& request) {
  Plan plan = plan_plane(kernel, items, request.block);
  plan.coverage = Coverage::strides;
  const std::uint32_t blocks = blocks_to_fill(request.device, kernel, request.block);
  const auto root = static_cast<std::uint32_t>(std::sqrt(blocks));
  plan.grid.x = std::min(plan.grid.x, std::max(root, blocks / plan.grid.y));
  plan.grid.y = std::min(plan.grid.y, blocks / plan.grid.x);
  return plan;
}

}  // namespace warplight
