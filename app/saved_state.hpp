#pragma once

#include <future>

#include "app/session.hpp"

namespace warplight {

/// What the window keeps between runs, and for getting back on its feet.
struct SavedState {
  View view;
  bool ended_cleanly = true;
  std::optional<Scene> scene;
  std::string lesson;
  std::size_t lesson_position = 0;
};

SavedState state_of(const Session& session);
/// Puts the scene and the lesson back on screen.
void restore(Session& session, const SavedState& state);

/// Whatever is missing or damaged is left at its default.
SavedState load_state(const std::filesystem::path& folder);
/// Not being able to save is no reason to stop, so this never throws.
void save_state(const std::filesystem::path& folder, const SavedState& state) noexcept;

/// Saves every two seconds, on another thread.
class Autosave {
 public:
  explicit Autosave(std::filesystem::path folder) : folder_(std::move(folder)) {}
  void tick(const Session& session);
  void save_now(const SavedState& state);

 private:
  std::filesystem::path folder_;
  Stopwatch since_;
  std::optional<Scene> last_scene_;
  std::future<void> saving_;
};

}  // namespace warplight
