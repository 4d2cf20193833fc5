#pragma once

#include <future>

#include "app/job.hpp"
#include "app/stage.hpp"

namespace warplight {

/// Runs a scene from its start to the frame that it names, or to a finished picture.
class Still final : public Job {
 public:
  /// Throws InputError if the configuration is refused. An overlay is traced, and so is the last
  /// launch if `trace` is set.
  Still(Graphics& graphics, Purpose purpose, const Scene& scene, bool trace = false);

  bool advance() override;
  [[nodiscard]] double progress() const override {
    return frames_ == 0 ? 1 : 1.0 * done_ / frames_;
  }
  [[nodiscard]] std::string title() const override { return "Rendering"; }
  [[nodiscard]] Stage& stage() { return stage_; }

 private:
  void run_frame();

  bool in_background_;
  Stage stage_;
  bool trace_;
  std::uint32_t frames_;
  std::atomic<std::uint32_t> done_ = 0;
  bool finished_ = false;
  std::future<void> running_;
};

}  // namespace warplight
