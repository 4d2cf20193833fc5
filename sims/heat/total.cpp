#include "sims/heat/total.hpp"

#include <numeric>

#include "sims/cost_model.hpp"

namespace warplight::heat {

IMPORT_KERNEL(sum_atomics, const float*, unsigned, double*);
IMPORT_KERNEL(sum_tree, const float*, unsigned, double*);
IMPORT_KERNEL(sum_shuffles, const float*, unsigned, double*);

double Totaller::seconds(std::string_view method, std::size_t cells, const DeviceInfo& device) {
  const auto count = static_cast<double>(cells);
  // Additions to one number queue up, however large the device.
  if (method == "atomics") return count * (device.is_gpu ? 3e-9 : 5e-8);
  if (method == "tree") return seconds_for(count * (device.is_gpu ? 300 : 1500), device);
  return seconds_for(count * 60, device);
}

void Totaller::start(Launcher& launcher, const Buffer<float>& cells, std::string_view method) {
  const auto count = static_cast<unsigned>(cells.size());
  by_cub_ = method == "cub";
  total_.fill_bytes(0);
  launcher.span(total_span, Account::extra, [&] {
    if (by_cub_) {
      start_library(launcher.device(), cells);
      return;
    }
    const auto& kernel = method == "atomics" ? sum_atomics_kernel
                         : method == "tree"  ? sum_tree_kernel
                                             : sum_shuffles_kernel;
    LaunchConfig config = cover({count});
    if (method == "shuffles") {
      config.grid.x =
          std::min(config.grid.x, blocks_to_fill(launcher.device(), kernel, config.block));
    }
    launcher.launch(kernel, config, cells.data(), count, total_.data());
  });
}

void Totaller::start_library([[maybe_unused]] Device& device, const Buffer<float>& cells) {
#if WARPLIGHT_CUDA
  if (device.info().is_gpu) {
    const auto sum = [&](void* scratch) {
      return cub_sum(scratch, scratch_.size(), cells.data(), static_cast<unsigned>(cells.size()),
                     library_total_.data(), device.stream());
    };
    scratch_.reserve(device, sum(nullptr));
    sum(scratch_.data());
    return;
  }
#endif
  *library_total_.data() =
      static_cast<float>(std::reduce(cells.data(), cells.data() + cells.size(), 0.0));
}

}  // namespace warplight::heat
