#include "sims/launch_setup.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "sims/simulation.hpp"
#include "sims/text.hpp"

namespace warplight {
namespace {

constexpr std::string_view time_limit = "Time per frame";

/// The rate at which a launch gets through its work, given how much of the device it uses.
double modelled_rate(const LaunchSetup& setup, const DeviceInfo& device) {
  const LaunchConfig& config = setup.config;
  const auto blocks = static_cast<double>(std::min(config.grid.count(), setup.plan.grid.count()));
  const double busy = std::min(1.0, blocks / device.sm_count);
  if (!device.is_gpu) return 0.5 * device.peak_flops * busy;
  const auto threads = static_cast<double>(config.block.count());
  const double resident = threads * std::min<double>(blocks, device.sm_count * setup.blocks_per_sm);
  const double lanes_used = threads / (config.warps_per_block() * warp_size);
  // A lone thread waits several cycles for each result.
  return std::min(0.4 * device.peak_flops * busy * lanes_used, 0.1 * device.clock_hz * resident);
}

double modelled_seconds(const LaunchSetup& setup, const DeviceInfo& device, bool may_slice) {
  const Cost& cost = setup.plan.cost;
  const double share =
      static_cast<double>(setup.covered.count()) / static_cast<double>(setup.plan.items.count());
  const double serial = cost.serial_flops / (device.is_gpu ? 0.3 * device.clock_hz : 4e9);
  const double working = cost.sliced && may_slice ? 0 : share * cost.flops / setup.flops_per_second;
  // Even threads that leave at once must be started.
  const auto blocks = static_cast<double>(setup.config.grid.count());
  const auto threads = static_cast<double>(setup.config.threads());
  const double cpu_thread = setup.plan.kernel->cpu.needs_fibers ? 2e-8 : 1e-9;
  const double starting = blocks * 1e-7 + threads * (device.is_gpu ? 5e-11 : cpu_thread);
  return std::max({working, serial, cost.launches * starting / device.sm_count});
}

std::optional<Fix> find_fix_for(const SetupRequest& request, const Choices& wanted,
                                const LaunchSetup& refused) {
  const auto legal = [&](const Choices& choices) {
    return !set_up_launch(request, choices, false).refusal;
  };
  const DeviceInfo& device = request.device.info();
  Choices fixed = wanted;
  if (refused.refusal && refused.refusal->limit != time_limit) {
    if (wanted.grid && refused.config.block.count() <= device.threads_per_block) {
      fixed.grid = nearest_grid(*wanted.grid, refused.config.block, device);
      if (legal(fixed)) return Fix{std::format("a {} grid", shape_text(*fixed.grid)), fixed};
      fixed.grid.reset();
      if (legal(fixed)) return Fix{"the automatic grid", fixed};
    }
    for (const std::optional<Dim3>& grid : {wanted.grid, std::optional<Dim3>()}) {
      fixed.grid = grid;
      fixed.block.reset();
      if (!legal(fixed)) continue;
      fixed.block = nearest_block(refused.config.block, device, [&](Dim3 block) {
        fixed.block = block;
        return !validate_block(block, device, refused.row->accepts) && legal(fixed);
      });
      if (fixed.block) return Fix{std::format("a block of {}", shape_text(*fixed.block)), fixed};
    }
  }
  fixed.block = fixed.grid = std::nullopt;
  if (legal(fixed)) return Fix{"the default block and grid", fixed};
  for (const KernelRow& row : request.sim.kernels | std::views::reverse) {
    fixed.kernel = row.name;
    if (!row.mistake && legal(fixed)) return Fix{std::format("the {} kernel", row.name), fixed};
  }
  return {};
}

}  // namespace

std::string LaunchSetup::refusal_text() const {
  if (!refusal) return {};
  return std::format("{}: {}. {}", refusal->limit, refusal->reason,
                     fix ? std::format("Use {}.", fix->text) : "Make the scene smaller.");
}

LaunchSetup set_up_launch(const SetupRequest& request, const Choices& choices, bool find_fix) {
  Device& device = request.device;
  LaunchSetup setup;
  setup.row = &request.sim.kernel_for(choices.kernel, request.settings, device.info());
  const Dim3 block = choices.block.value_or(setup.row->default_block);
  setup.refusal = validate_block(block, device.info(), setup.row->accepts);
  // A kernel's plan may assume a block that it accepts; otherwise it only names the kernel.
  setup.plan = setup.row->plan(
      {request.settings, request.items, device, setup.refusal ? setup.row->default_block : block});
  setup.config = {choices.grid.value_or(setup.plan.grid), block, setup.plan.shared_bytes};
  if (setup.refusal && !choices.grid && setup.plan.coverage == Coverage::plane) {
    setup.config.grid = {divide_up(setup.plan.items.width, block.x),
                         divide_up(divide_up(setup.plan.items.height, block.y), block.z)};
  }
  setup.attributes = device.attributes(*setup.plan.kernel, false);
  setup.covered = setup.plan.items;
  if (!setup.refusal) setup.refusal = validate(setup.config, device.info(), setup.attributes);
  if (!setup.refusal) {
    setup.blocks_per_sm =
        device.resident_blocks(*setup.plan.kernel, false, block, setup.config.shared_bytes);
    setup.covered = setup.plan.covered_by(setup.config.grid);
    setup.flops_per_second = modelled_rate(setup, device.info());
    const double seconds = modelled_seconds(setup, device.info(), request.may_slice);
    setup.modelled_seconds = seconds;
    if (seconds > request.limit_seconds) {
      setup.refusal = {std::string(time_limit),
                       std::format("it would hold the {} for about {} (modelled); the limit is {}",
                                   device.info().kind(), duration_text(seconds * 1e3),
                                   duration_text(request.limit_seconds * 1e3))};
    }
  }
  if (setup.refusal && find_fix) setup.fix = find_fix_for(request, choices, setup);
  return setup;
}

}  // namespace warplight
