#pragma once

#include "sims/launch/buffer.hpp"
#include "sims/launch/launcher.hpp"

namespace warplight::heat {

inline constexpr const char* total_span = "total heat";

/// Adds up the cells by one rung of the reduction ladder.
class Totaller {
 public:
  explicit Totaller(Device& device) : total_(device, 1), library_total_(device, 1) {}

  /// Modelled, erring on the slow side.
  static double seconds(std::string_view method, std::size_t cells, const DeviceInfo& device);
  void start(Launcher& launcher, const Buffer<float>& cells, std::string_view method);
  /// Waits for the device.
  [[nodiscard]] double result() const { return by_cub_ ? library_total_.at(0) : total_.at(0); }

 private:
  void start_library(Device& device, const Buffer<float>& cells);

  Buffer<double> total_;
  Buffer<float> library_total_;
  Buffer<std::byte> scratch_;
  bool by_cub_ = false;
};

/// With no scratch memory, only returns how much is needed.
std::size_t cub_sum(void* scratch, std::size_t bytes, const float* cells, unsigned count,
                    float* total, void* stream);

}  // namespace warplight::heat
