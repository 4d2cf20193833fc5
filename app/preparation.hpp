#pragma once

#include <future>
#include <list>

#include "sims/simulation.hpp"

namespace warplight {

/// Builds a scene's bodies or spheres on another thread, so that millions do not stall the window.
class Preparation {
 public:
  /// Calls `then` once the scene is ready: at once if that is quick, and otherwise from poll().
  /// A later request takes the place of one that is still waiting.
  void start(const Scene& scene, const DeviceInfo& device, std::function<void()> then);
  void poll();
  void cancel() { then_ = nullptr; }
  [[nodiscard]] bool waiting() const { return then_ != nullptr; }

 private:
  std::list<std::future<std::shared_ptr<const void>>> running_;  ///< The last is the one wanted.
  std::function<void()> then_;
};

}  // namespace warplight
