#pragma once

#include "sims/spheres/accelerators.hpp"

namespace warplight::spheres {

/// A scene's spheres and the two ways to search them, built once for planning and running alike.
struct World {
  std::vector<Sphere> spheres;
  std::vector<float4> shapes;
  std::vector<float4> materials;
  std::vector<BvhNode> bvh;
  std::optional<HostGrid> grid;
};
std::shared_ptr<const World> world_for(const Settings& settings, const Items& items);

/// Points a job at the world's arrays; `address_of(array)` says where a kernel finds each.
Job job_in(const World& world, const auto& address_of) {
  Job job{.shapes = address_of(world.shapes),
          .materials = address_of(world.materials),
          .count = static_cast<unsigned>(world.shapes.size()),
          .bvh = address_of(world.bvh)};
  if (world.grid) {
    job.grid = world.grid->grid;
    job.grid.ranges = address_of(world.grid->ranges);
    job.grid.shapes = address_of(world.grid->shapes);
    job.grid.indices = address_of(world.grid->indices);
  }
  return job;
}

/// Adds the camera, the sky and whatever else the settings decide.
Job aimed(Job job, const Settings& settings);

}  // namespace warplight::spheres
