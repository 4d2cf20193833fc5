#pragma once

#include "sims/launch/buffer.hpp"
#include "sims/launch/launcher.hpp"
#include "sims/nbody/bodies.hpp"

namespace warplight::nbody {

/// The Barnes–Hut tree, built anew on the device for each step.
class Tree {
 public:
  Tree(Device& device, std::size_t count);
  const Node* build(Launcher& launcher, const Bodies& bodies, float theta);

 private:
  void sort(Device& device, unsigned count);

  Buffer<unsigned long long> keys_;  ///< As computed, then sorted.
  Buffer<unsigned> order_;           ///< Likewise.
  Buffer<Node> nodes_;
  Buffer<Box> boxes_;
  Buffer<int> far_ends_;
  Buffer<std::byte> scratch_;
};

/// Sorts the first `count` pairs into the next `count`. With no scratch memory, only returns how
/// much is needed.
std::size_t cub_sort(void* scratch, std::size_t bytes, unsigned long long* keys, unsigned* order,
                     unsigned count, void* stream);

}  // namespace warplight::nbody
