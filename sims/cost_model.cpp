#include "sims/cost_model.hpp"

#include <algorithm>
#include <cmath>

#include "sims/launch_setup.hpp"

namespace warplight {
namespace {

constexpr double seconds_a_block = 1e-7;

/// The part of a launch that has something to do.
struct Workforce {
  double blocks;
  double threads;  ///< In each of those blocks.
  double warps;    ///< Likewise.
};

Workforce everyone(const LaunchConfig& config) {
  return {static_cast<double>(config.grid.count()), static_cast<double>(config.block.count()),
          static_cast<double>(config.warps_per_block())};
}

Workforce workforce_for(Extent items, const LaunchSetup& setup) {
  const auto& [grid, block, shared_bytes] = setup.config;
  const Plan& plan = setup.plan;
  Workforce force = everyone(setup.config);
  if (!plan.planar) {
    force.blocks = std::min(force.blocks, static_cast<double>(plan.grid.count()));
    return force;
  }
  const Extent tile = plan.items_per_block;
  force.blocks = 1.0 * std::min(grid.x, divide_up(items.width, tile.width)) *
                 std::min(grid.y * grid.z, divide_up(items.height, tile.height));
  if (tile.count() != block.count()) return force;
  // A block that is larger than the picture is partly idle, and so are its warps.
  const std::uint32_t columns = std::min(tile.width, items.width);
  const std::uint32_t rows = std::min(tile.height, items.height);
  force.threads = columns * rows;
  force.warps = std::min(divide_up(tile.width * rows, warp_size), rows * (columns / warp_size + 2));
  return force;
}

/// A lone thread waits several cycles for each result.
double rate_of_one_thread(const DeviceInfo& device) {
  return device.is_gpu ? 0.1 * device.clock_hz : 0.5 * device.peak_flops / device.sm_count;
}

double rate_of_whole(const DeviceInfo& device) {
  return (device.is_gpu ? 0.4 : 0.5) * device.peak_flops;
}

double rate_of(const Workforce& force, const LaunchSetup& setup, const DeviceInfo& device) {
  // The SM with the most blocks sets the time.
  const double blocks_on_busiest = std::ceil(force.blocks / device.sm_count);
  const double busy_sms = force.blocks / blocks_on_busiest;
  if (!device.is_gpu) return busy_sms * rate_of_one_thread(device);
  const double resident = force.threads * std::min<double>(blocks_on_busiest, setup.blocks_per_sm);
  const double lanes_used = force.threads / (force.warps * warp_size);
  return busy_sms * std::min(lanes_used * rate_of_whole(device) / device.sm_count,
                             resident * rate_of_one_thread(device));
}

/// Even threads that leave at once must be started.
double starting_seconds(const LaunchSetup& setup, const DeviceInfo& device) {
  const Workforce all = everyone(setup.config);
  const double a_thread = device.is_gpu ? 5e-11 : setup.plan.kernel->cpu.needs_fibers ? 7e-8 : 3e-9;
  return seconds_a_launch +
         std::ceil(all.blocks / device.sm_count) * (seconds_a_block + all.threads * a_thread);
}

}  // namespace

double launch_seconds(const LaunchSetup& setup, const DeviceInfo& device, std::uint32_t stride) {
  const Plan& plan = setup.plan;
  const Cost& cost = plan.cost;
  const Extent items{divide_up(plan.items.width, stride), divide_up(plan.items.height, stride)};
  const double reached = 1.0 * std::min(setup.covered.width, items.width) *
                         std::min(setup.covered.height, items.height);
  const auto all_items = static_cast<double>(plan.items.count());
  // What a small grid reaches may be the slowest part.
  const double flops = std::min(cost.flops * static_cast<double>(items.count()) / all_items,
                                reached * std::max(cost.flops / all_items, cost.serial_flops));
  const double working = flops / rate_of(workforce_for(items, setup), setup, device);

  // Memory comes in sectors, of which a narrow tile uses only a part; a CPU's caches save more.
  const double widest_waste = device.is_gpu ? 8 : 4;
  const double sectors = plan.planar ? std::max(1.0, widest_waste / plan.items_per_block.width) : 1;
  const double moving = sectors * cost.bytes * reached / all_items / (0.7 * device.peak_bandwidth);

  const double idle_threads = std::max(0.0, static_cast<double>(setup.config.threads()) - reached);
  // In a grid-stride loop, a thread with no column still counts its way down the rows.
  const Dim3 grid = setup.config.grid;
  const double empty_turns =
      plan.planar && plan.coverage == Coverage::strides
          ? items.height / (1.0 * grid.y * grid.z * plan.items_per_block.height)
          : 0;
  const double idling = idle_threads * (cost.idle_thread_flops + 4 * empty_turns) /
                        rate_of(everyone(setup.config), setup, device);
  return std::max({working + idling, moving, cost.serial_flops / rate_of_one_thread(device)}) +
         cost.launches * starting_seconds(setup, device);
}

double seconds_for(double flops, const DeviceInfo& device) { return flops / rate_of_whole(device); }

double drawing_seconds(Extent picture, std::uint64_t points, const Device& device) {
  const auto pixels = static_cast<double>(picture.count());
  const auto sprites = static_cast<double>(points);
  // Without a GPU for the kernels, there may be none for OpenGL either.
  if (!device.info().is_gpu)
    return seconds_for(points == 0 ? 60 * pixels : 250 * pixels + 3000 * sprites, device.info());
  const double copied_words = !device.frames_are_copied ? 0 : points == 0 ? pixels : 4 * sprites;
  return 5e-10 * pixels + 4e-9 * sprites + 4e-9 * copied_words;
}

double tracing_seconds(const LaunchSetup& setup, double plain_seconds, const DeviceInfo& device) {
  const auto marked = static_cast<double>(setup.plan.items.count());
  return 0.3 * plain_seconds + 2 * starting_seconds(setup, device) +
         seconds_for(100 * marked, device);
}

}  // namespace warplight
