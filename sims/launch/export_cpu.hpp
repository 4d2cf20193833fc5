#pragma once

// The CPU form of a kernel file; see kernel.cuh.

#include <tuple>
#include <utility>

// Without the FMA clone every fmaf() would be a library call.
#if defined(__GNUC__) && !defined(__clang__) && defined(__x86_64__) && \
    !defined(__SANITIZE_ADDRESS__)
#define KERNEL_CLONES [[gnu::flatten, gnu::target_clones("arch=x86-64-v3", "default")]]
#else
#define KERNEL_CLONES
#endif

namespace warplight {

inline void note_item(std::size_t index) {
  if (cpu::thread_flops != nullptr && cpu::owners != nullptr) cpu::owners[index] = global_rank();
}

inline void note_flops(unsigned count) {
  if (cpu::thread_flops != nullptr) [[unlikely]]
    cpu::thread_flops[thread_rank()] += count;
}

template <auto Function, bool Cooperative, class... Args>
KERNEL_CLONES static void run_on_cpu(void* const* pointers) {
  const auto arguments = [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::tuple{*static_cast<const Args*>(pointers[Index])...};
  }(std::index_sequence_for<Args...>{});
  const auto each_thread = [&, shape = blockDim] {
    for (threadIdx.z = 0; threadIdx.z < shape.z; ++threadIdx.z) {
      for (threadIdx.y = 0; threadIdx.y < shape.y; ++threadIdx.y) {
        for (unsigned x = 0; x < shape.x; ++x) {
          threadIdx.x = x;
          std::apply(Function, arguments);
        }
      }
    }
  };
  if constexpr (Cooperative) {
    std::apply(Function, arguments);
  } else if (cpu::thread_flops == nullptr) {  // NOLINT(bugprone-branch-clone)
    each_thread();  // A copy of its own, from which the compiler can drop the tracing.
  } else {
    each_thread();
  }
}

template <auto Function, bool Cooperative, class... Args>
static auto cpu_function(Signature<Args...> /*parameters*/) {
  return &run_on_cpu<Function, Cooperative, Args...>;
}

}  // namespace warplight

#define KERNEL_ENTRY(name, cooperative, constant, ...)                                     \
  CpuEntry name##_on_cpu(KERNEL_SIGNATURE(__VA_ARGS__) signature) {                        \
    return {#__VA_ARGS__, KERNEL_FILE, cpu_function<&__VA_ARGS__, cooperative>(signature), \
            cooperative, []() -> void* { return constant; }};                              \
  }

#define EXPORT_SHARED(type, name) __shared__ type name[cpu::shared_bytes / sizeof(type)];
