// Barnes–Hut: a far-off cell pulls like one body, so N² becomes N log N, at the price of a small
// error. Threads take the bodies in the tree's own order, so a warp's bodies are neighbours; the
// warp walks the tree as one, and opens a cell if any of its lanes is too near.

#include "sims/nbody/gravity.cuh"

namespace warplight::nbody {

/// Calls `take(separation, mass, index)` for each node that stands for its contents.
template <class Take>
__device__ __forceinline__ void walk(const Bodies& bodies, float4 self, Take take) {
  for (int index = 0; index >= 0;) {
    const Node node = bodies.nodes[index];
    const float4 d = separation(self, node.centre, bodies.softening2);
    if (__any_sync(all_lanes, d.w < node.open_within2)) {
      index = node.first_child;
    } else {
      take(d, node.centre.w, index);
      index = node.next;
    }
    note_flops(9);
  }
}

/// A lane past the last body walks along with its warp, as a copy of that body.
__device__ __forceinline__ int own_leaf(const Bodies& bodies) {
  return static_cast<int>(bodies.count - 1 + min(global_rank(), bodies.count - 1));
}

__global__ void tree(const Bodies bodies) {
  if (global_rank() / warp_size * warp_size >= bodies.count) return;
  const Node self = bodies.nodes[own_leaf(bodies)];
  float3 sum{0, 0, 0};
  walk(bodies, self.centre, [&](float4 d, float mass, int /*index*/) {
    add_scaled(sum, d, mass * inverse_cube(d));
    note_flops(10);
  });
  if (global_rank() < bodies.count) store(bodies, self.body, sum, 0);
}

/// For the energy on screen.
__global__ void tree_potential(const Bodies bodies, float* potential) {
  const int leaf = own_leaf(bodies);
  const Node self = bodies.nodes[leaf];
  float sum = 0;
  walk(bodies, self.centre, [&](float4 d, float mass, int index) {
    if (index != leaf) sum -= mass * rsqrtf(d.w);
  });
  if (global_rank() < bodies.count) potential[self.body] = sum;
}

EXPORT_COOPERATIVE_KERNEL(tree, tree)
EXPORT_COOPERATIVE_KERNEL(tree_potential, tree_potential)

}  // namespace warplight::nbody
