#include "app/preparation.hpp"

#include <utility>

namespace warplight {

void Preparation::start(const Scene& scene, const DeviceInfo& device, std::function<void()> then) {
  cancel();
  if (!scene.sim->prepare) {
    then();
    return;
  }
  then_ = std::move(then);
  running_.push_back(std::async(std::launch::async, scene.sim->prepare,
                                resolve(*scene.sim, scene.values, device, {}), scene.items));
  running_.back().wait_for(std::chrono::milliseconds(60));
  poll();
}

void Preparation::poll() {
  const auto finished = [](const auto& work) {
    return work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  if (!waiting()) {
    running_.remove_if(finished);
  } else if (finished(running_.back())) {
    auto work = std::move(running_.back());
    running_.pop_back();
    const std::function<void()> then = std::exchange(then_, nullptr);
    const std::shared_ptr<const void> kept_until_used = work.get();
    then();
  }
}

}  // namespace warplight
