#pragma once

#include <functional>
#include <future>
#include <list>

namespace warplight {

/// Slow work on the host, such as reading a file or placing millions of bodies, on another thread.
/// A later request takes the place of one that is still waiting, without waiting for it.
class Preparation {
 public:
  using Then = std::function<void()>;

  /// Runs `work`, and on this thread what it returns: at once if it is quick, and otherwise from
  /// poll(). Either throws what `work` threw.
  void start(std::function<Then()> work);
  void poll();
  void cancel() { waiting_ = false; }
  [[nodiscard]] bool waiting() const { return waiting_; }

 private:
  std::list<std::future<Then>> running_;  ///< The last is the one wanted.
  bool waiting_ = false;
};

}  // namespace warplight
