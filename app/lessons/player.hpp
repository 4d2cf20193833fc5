#pragma once

#include "app/lessons/experiment.hpp"
#include "sims/stopwatch.hpp"

namespace warplight {

class Session;

/// A lesson on screen: which step, and whether its answer is showing.
class LessonPlayer {
 public:
  /// Nothing is run until go_to().
  explicit LessonPlayer(Lesson lesson, std::size_t position = 0);

  /// Counts clicks from the start: each step has its question, then its answer.
  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::size_t positions() const { return 2 * lesson_.steps.size(); }
  [[nodiscard]] bool revealed() const { return position_ % 2 == 1; }
  [[nodiscard]] const Lesson& lesson() const { return lesson_; }
  [[nodiscard]] const LessonStep& step() const { return lesson_.steps[position_ / 2]; }
  [[nodiscard]] const Scene& scene() const { return revealed() ? step().revealed : step().scene; }
  [[nodiscard]] Experiment* experiment() const { return experiment_.get(); }

  /// Puts the scene of that position on screen. Past either end, stays where it is.
  void go_to(Session& session, std::size_t position);
  /// Takes up the file anew if it was saved. A broken one throws, and the old lesson carries on.
  void reload_if_saved(Session& session);

 private:
  Lesson lesson_;
  std::size_t position_ = 0;
  std::unique_ptr<Experiment> experiment_;
  std::filesystem::file_time_type saved_at_;
  Stopwatch since_look_;
};

}  // namespace warplight
