#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <format>
#include <map>
#include <numeric>

#include "sims/errors.hpp"
#include "sims/launch/cpu_block.hpp"
#include "sims/launch/device.hpp"
#include "sims/platform.hpp"
#include "sims/text.hpp"

namespace warplight {
namespace {

constexpr std::align_val_t alignment{256};

class CpuEvent final : public Event {
 public:
  void record() override { ns_ = cpu::now_ns(); }
  [[nodiscard]] bool reached() const override { return true; }
  void wait() const override {}
  [[nodiscard]] float milliseconds_since(const Event& earlier) const override {
    return static_cast<float>(ns_ - dynamic_cast<const CpuEvent&>(earlier).ns_) * 1e-6F;
  }

 private:
  unsigned long long ns_ = 0;
};

void run_block(const CpuEntry& entry, void* const* arguments) {
  if (entry.needs_fibers) {
    cpu::run_block_on_fibers(entry, arguments);
  } else {
    entry.run(arguments);
  }
}

void run_traced_block(const CpuEntry& entry, void* const* arguments, const LaunchConfig& config,
                      std::uint32_t rank, const TraceSink& sink) {
  thread_local std::array<std::uint64_t, cpu::max_threads> flops;
  const std::size_t warps = config.warps_per_block();
  std::fill_n(flops.begin(), warps * warp_size, 0);
  cpu::owners = sink.owners;
  cpu::thread_flops = flops.data();
  const unsigned long long start = cpu::now_ns();
  run_block(entry, arguments);
  const BlockRecord record{
      start, cpu::now_ns(),
      static_cast<std::uint32_t>(tbb::this_task_arena::current_thread_index())};
  cpu::owners = nullptr;
  cpu::thread_flops = nullptr;

  if (sink.blocks != nullptr) sink.blocks[rank] = record;
  for (std::size_t warp = 0; warp < warps; ++warp) {
    const auto lanes = std::span(flops).subspan(warp * warp_size, warp_size);
    const std::uint64_t total = std::reduce(lanes.begin(), lanes.end());
    const auto lane_time = static_cast<float>(warp_size * std::ranges::max(lanes));
    if (sink.flops != nullptr) std::atomic_ref(*sink.flops) += total;
    if (sink.warp_waste == nullptr) continue;
    sink.warp_waste[rank * warps + warp] =
        total > 0 ? 1 - static_cast<float>(total) / lane_time : -1;
  }
}

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(std::stop_token stop) : stop_(std::move(stop)) {
    const auto workers = static_cast<std::uint32_t>(tbb::this_task_arena::max_concurrency());
    // Nominal rates of one core on scalar code, for the model that keeps launches short.
    constexpr double flops_per_core = 8e9;
    constexpr double bytes_per_core = 10e9;
    info_ = {.name = std::format("CPU ({})", counted(workers, "worker thread")),
             .is_gpu = false,
             .sm_count = workers,
             .shared_per_sm = cpu::shared_bytes,
             .shared_per_block = cpu::shared_bytes,
             .memory_bytes = platform::free_memory_bytes(),
             .peak_flops = flops_per_core * workers,
             .peak_bandwidth = bytes_per_core * std::min(workers, 4U)};
  }

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] std::size_t free_bytes() const override { return platform::free_memory_bytes(); }
  [[nodiscard]] void* stream() const override { return nullptr; }

  std::shared_ptr<void> allocate(std::size_t bytes, Memory /*where*/) override {
    // The system would promise more than it has, and end the program when it came to be used.
    constexpr std::size_t worth_checking = std::size_t{64} << 20;
    const bool fits = bytes < worth_checking || bytes < free_bytes();
    void* const memory = fits ? operator new(bytes, alignment, std::nothrow) : nullptr;
    if (memory == nullptr) throw OutOfMemory(bytes, free_bytes());
    platform::prefer_large_pages(memory, bytes);
    return {memory, [](void* block) { operator delete(block, alignment); }};
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void fill(void* to, std::uint8_t byte, std::size_t bytes) override {
    if (bytes > 0) std::memset(to, byte, bytes);
  }
  void copy_to_constant(const KernelCode& code, const void* from, std::size_t bytes) override {
    const auto* const first = static_cast<const std::byte*>(from);
    constants_[&code].assign(first, first + bytes);
  }
  void finish() override {}

  std::unique_ptr<Event> make_event() override { return std::make_unique<CpuEvent>(); }
  std::shared_ptr<const unsigned long long> make_texture(const float* texels, Extent size,
                                                         std::size_t pitch) override {
    struct Object {
      cpu::Texture texture;
      unsigned long long handle;
    };
    const auto object = std::make_shared<Object>();
    *object = {{texels, static_cast<int>(size.width), static_cast<int>(size.height), pitch},
               std::bit_cast<unsigned long long>(&object->texture)};
    return {object, &object->handle};
  }
  std::function<void()> capture(std::function<void()> launches) override { return launches; }

  KernelAttributes attributes(const KernelCode& /*code*/, bool /*traced*/) override { return {}; }
  std::uint32_t resident_blocks(const KernelCode& /*code*/, bool /*traced*/, Dim3 /*block*/,
                                std::size_t /*shared_bytes*/) override {
    return 1;
  }
  std::optional<std::uint32_t> suggested_threads(const KernelCode& /*code*/) override { return {}; }

 private:
  void start(const KernelCode& code, const LaunchConfig& config, void** arguments,
             const TraceSink* sink) override {
    // Workers take the next few blocks as they come free, as SMs do.
    const std::uint64_t blocks = config.grid.count();
    const std::uint64_t batch = std::clamp<std::uint64_t>(blocks / 64 / info_.sm_count, 1, 64);
    std::atomic<std::uint64_t> next = 0;
    const std::vector<std::byte>& constants = constants_[&code];
    tbb::parallel_for(std::uint64_t{0}, std::min<std::uint64_t>(info_.sm_count, blocks), [&](auto) {
      const platform::FlushDenormals as_on_the_gpu;
      copy(code.cpu.constant(), constants.data(), constants.size());
      gridDim = {config.grid.x, config.grid.y, config.grid.z};
      blockDim = {config.block.x, config.block.y, config.block.z};
      for (std::uint64_t first = 0; (first = next.fetch_add(batch)) < blocks;) {
        for (auto rank = static_cast<std::uint32_t>(first); rank < std::min(blocks, first + batch);
             ++rank) {
          if (stop_.stop_requested()) return;
          const Dim3 index = config.grid.position_of(rank);
          blockIdx = {index.x, index.y, index.z};
          if (sink != nullptr) {
            run_traced_block(code.cpu, arguments, config, rank, *sink);
          } else {
            run_block(code.cpu, arguments);
          }
        }
      }
    });
    if (stop_.stop_requested()) throw std::runtime_error("stopped");
  }

  std::stop_token stop_;
  DeviceInfo info_;
  std::map<const KernelCode*, std::vector<std::byte>> constants_;
};

}  // namespace

std::unique_ptr<Device> open_cpu_device(std::stop_token stop) {
  return std::make_unique<CpuDevice>(std::move(stop));
}

}  // namespace warplight
