#pragma once

#include "sims/fractal/navigation.hpp"
#include "sims/fractal/reference_source.hpp"
#include "sims/fractal/slicer.hpp"

namespace warplight::fractal {

struct Palette {
  std::string_view name;
  Gradient colours;  ///< Ends where it began.
};
std::span<const Palette> palettes();

/// A frame is one sample of every pixel: first its centre, then, at rest, others to antialias it.
class Fractal final : public Simulation {
 public:
  Fractal(Device& device, const Settings& settings, const Items& items);

  FrameReport run(const Frame& frame) override;
  [[nodiscard]] std::uint32_t frames_done() const override { return samples_; }
  [[nodiscard]] Array data(const Settings& settings) const override;
  Verdict verify(const Frame& frame) override;
  [[nodiscard]] std::uint32_t frames_for_still(const Settings& settings) const override {
    return settings.count("antialias");
  }
  [[nodiscard]] Status status(const Settings& settings) const override;
  void point(const Pointer& pointer, const Settings& settings, Scene& scene) override;
  void animate(double seconds, const Settings& settings, Scene& scene) override {
    fly(seconds, settings, scene);
  }

 private:
  /// All that the escape values depend on.
  struct Inputs {
    Place place;
    const KernelCode* kernel;
    Extent covered;
    bool operator==(const Inputs&) const = default;
  };

  void notice_changes(const Frame& frame, const Place& place);
  /// Returns whether the pass completed its sample.
  bool launch_pass(const Frame& frame, const Place& place, const Reference& reference);
  void present(const Frame& frame, bool new_sample);

  Device* device_;
  std::optional<Inputs> inputs_;
  LaunchConfig config_;
  Buffer<float> centres_;
  Buffer<float> jittered_;
  Buffer<float4> sums_;
  Buffer<uchar4> palette_;
  std::string palette_name_;
  Colouring colouring_{};
  std::uint32_t samples_wanted_ = 0;
  ReferenceSource references_;
  Slicer slicer_;
  std::uint32_t samples_ = 0;
  /// How much of `centres_` holds a picture, perhaps of an earlier view: a stride and its passes.
  uint2 shown_{1, 1};
  bool waiting_ = false;
  std::optional<Coordinates> hovered_;
};

}  // namespace warplight::fractal
