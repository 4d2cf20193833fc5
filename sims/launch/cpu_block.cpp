#include "sims/launch/cpu_block.hpp"

#include <boost/context/fiber.hpp>

#include <algorithm>
#include <chrono>
#include <deque>
#include <stdexcept>

#include "sims/launch/shapes.hpp"

namespace warplight::cpu {
namespace {

namespace context = boost::context;

constexpr std::size_t stack_bytes = std::size_t{64} * 1024;

enum class State : std::uint8_t { ready, at_warp_exchange, at_barrier, finished };

struct Thread {
  context::fiber fiber;
  uint3 index{};
  State state = State::finished;
  std::uint32_t offered = 0;
};

/// Runs each warp until all its lanes reach a barrier or finish, then lets them through.
class Scheduler {
 public:
  void run(const CpuEntry& entry, void* const* arguments) {
    entry_ = &entry;
    arguments_ = arguments;
    const Dim3 shape{blockDim.x, blockDim.y, blockDim.z};
    const auto count = static_cast<unsigned>(shape.count());
    while (threads_.size() < count) add_thread();
    for (unsigned rank = 0; rank < count; ++rank) {
      const Dim3 index = shape.position_of(rank);
      threads_[rank].index = {index.x, index.y, index.z};
      threads_[rank].state = State::ready;
    }
    do {
      for (unsigned first = 0; first < count; first += warp_size) {
        run_warp(first, std::min(count, first + warp_size));
      }
    } while (release(0, count, State::at_barrier));
    current_ = nullptr;
  }

  const std::array<std::uint32_t, warp_size>& wait(State reason, std::uint32_t offer) {
    if (current_ == nullptr) {
      throw std::logic_error("a kernel that waits must use EXPORT_COOPERATIVE_KERNEL");
    }
    current_->state = reason;
    current_->offered = offer;
    scheduler_ = std::move(scheduler_).resume();
    return exchanged_;
  }

 private:
  // Fibers are kept from block to block, since a new stack costs more than most threads do.
  void add_thread() {
    // Stacks of one size would all start in the same cache set.
    context::fixedsize_stack stack(stack_bytes + threads_.size() % 64 * 320);
    threads_.emplace_back().fiber = context::fiber(
        std::allocator_arg, stack, [this](context::fiber&& caller) -> context::fiber {
          scheduler_ = std::move(caller);
          for (;;) {
            entry_->run(arguments_);
            wait(State::finished, 0);
          }
        });
  }

  void run_warp(unsigned first, unsigned end) {
    do {
      for (unsigned rank = first; rank < end; ++rank) {
        current_ = &threads_[rank];
        if (current_->state != State::ready) continue;
        threadIdx = current_->index;
        current_->fiber = std::move(current_->fiber).resume();
      }
      exchanged_ = {};
      for (unsigned rank = first; rank < end; ++rank) {
        exchanged_[rank - first] = threads_[rank].offered;
      }
    } while (release(first, end, State::at_warp_exchange));
  }

  bool release(unsigned first, unsigned end, State waiting) {
    bool any = false;
    for (unsigned rank = first; rank < end; ++rank) {
      if (threads_[rank].state != waiting) continue;
      threads_[rank].state = State::ready;
      any = true;
    }
    return any;
  }

  context::fiber scheduler_;
  std::deque<Thread> threads_;
  Thread* current_ = nullptr;
  const CpuEntry* entry_ = nullptr;
  void* const* arguments_ = nullptr;
  std::array<std::uint32_t, warp_size> exchanged_{};
};

thread_local Scheduler scheduler;

}  // namespace

void run_block_on_fibers(const CpuEntry& entry, void* const* arguments) {
  scheduler.run(entry, arguments);
}

void wait_for_block() { scheduler.wait(State::at_barrier, 0); }

const std::array<std::uint32_t, 32>& exchange_in_warp(std::uint32_t value) {
  return scheduler.wait(State::at_warp_exchange, value);
}

unsigned long long now_ns() {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<unsigned long long>(now.count());
}

}  // namespace warplight::cpu
