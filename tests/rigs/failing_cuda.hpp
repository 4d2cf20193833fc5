#pragma once

// The linker sends the test programs' CUDA calls through here, where they can be made to fail as
// they do in the field. Nothing goes wrong on the GPU itself: a real fault can leave it unable to
// draw for any program.

#include <string_view>

namespace warplight::testing {

/// Makes calls fail while it lives.
class FailingCuda {
 public:
  /// Every call of one function fails, after `successes` of them have not.
  FailingCuda(std::string_view function, int error, int successes = 0);
  /// The context is lost: after `successes` calls of any kind, all of them fail.
  FailingCuda(int sticky_error, int successes) : FailingCuda("", sticky_error, successes) {}
  FailingCuda(const FailingCuda&) = delete;
  FailingCuda& operator=(const FailingCuda&) = delete;
  ~FailingCuda();

  [[nodiscard]] bool has_failed() const { return successes_ < 0; }
  /// The error for a call of this function, or 0.
  static int error_for(std::string_view function);

 private:
  std::string_view function_;
  int error_;
  int successes_;
};

}  // namespace warplight::testing
