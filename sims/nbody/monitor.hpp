#pragma once

#include "sims/launch/buffer.hpp"
#include "sims/nbody/bodies.hpp"
#include "sims/simulation.hpp"

namespace warplight::nbody {

/// Measures how far a run has strayed: in energy and, for the tree, in force.
class Monitor {
 public:
  /// `bodies` has nodes if the forces came from a tree. Waits for the device.
  void measure(Launcher& launcher, const Bodies& bodies, const float4* velocity);
  [[nodiscard]] std::vector<Readout> readouts() const;

 private:
  double energy(Launcher& launcher, const Bodies& bodies, const float4* velocity);
  void measure_force_error(Launcher& launcher, const Bodies& bodies);

  Buffer<float> potential_;
  Buffer<float> partial_energies_;
  Buffer<float4> force_parts_;
  std::optional<std::pair<float, bool>> baseline_method_;
  double baseline_ = 0;
  double latest_ = 0;
  std::vector<double> force_errors_;
};

}  // namespace warplight::nbody
