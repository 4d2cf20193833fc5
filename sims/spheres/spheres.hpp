#pragma once

#include "sims/launch/buffer.hpp"
#include "sims/orbit_camera.hpp"
#include "sims/spheres/accelerators.hpp"

namespace warplight::spheres {

IMPORT_KERNEL(in_constant, Job);

/// A scene's spheres and the two ways to search them, built once for planning and running alike.
struct World {
  std::vector<Sphere> spheres;
  std::optional<HostGrid> grid;
  std::vector<BvhNode> bvh;
};
std::shared_ptr<const World> world_for(const Settings& settings, const Items& items);

class Spheres final : public Simulation {
 public:
  Spheres(Device& device, const Settings& settings, const Items& items);

  FrameReport run(const Frame& frame) override;
  [[nodiscard]] std::uint32_t frames_done() const override { return frames_; }
  [[nodiscard]] Array data(const Settings& settings) const override;
  Verdict verify(const Frame& frame) override;
  [[nodiscard]] std::uint32_t frames_for_still(const Settings& settings) const override {
    return divide_up(settings.count("quality"), settings.count("samples"));
  }
  [[nodiscard]] Status status(const Settings& settings) const override;
  void point(const Pointer& pointer, const Settings& settings, Scene& scene) override {
    OrbitCamera::drag(pointer, settings, scene);
  }
  void animate(double seconds, const Settings& settings, Scene& scene) override {
    OrbitCamera::spin(seconds, settings, scene);
  }

 private:
  void notice_changes(const Frame& frame);

  std::shared_ptr<const World> world_;
  std::vector<float4> host_shapes_;
  Buffer<float4> shapes_;
  Buffer<float4> materials_;
  Buffer<BvhNode> bvh_;
  Buffer<uint2> grid_ranges_;
  Buffer<float4> grid_shapes_;
  Buffer<int> grid_indices_;
  Grid grid_{};
  Buffer<float4> sums_;
  // What the sums were gathered with.
  Settings settings_;
  const KernelRow* row_ = nullptr;
  Extent covered_;
  std::uint32_t frames_ = 0;
};

}  // namespace warplight::spheres
