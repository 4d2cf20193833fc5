#pragma once

#include <coroutine>
#include <functional>
#include <future>
#include <memory>

namespace warplight {

/// Long work written straight through, as a coroutine, and run a short piece at a time. It may
///
///   co_yield give_way;                 end a piece here
///   co_yield other_pieces();           run those to their end
///   co_yield in_background([&] {…});   wait for another thread
///
/// Nothing runs before the first advance(), so take by value what may be gone by then.
class [[nodiscard]] Pieces {
 public:
  struct Pause {};
  struct promise_type {  // NOLINT(readability-identifier-naming): the language's name
    Pieces get_return_object() { return Pieces(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(Pause /*pause*/) { return {}; }
    std::suspend_always yield_value(Pieces other);
    std::suspend_always yield_value(std::future<void> work);
    void return_void() {}
    void unhandled_exception() { throw; }

    std::unique_ptr<Pieces> inner;
    std::future<void> background;
  };

  Pieces(Pieces&& other) noexcept;
  Pieces& operator=(Pieces&&) = delete;
  /// Abandons the rest. Waits if it is busy().
  ~Pieces();

  /// Does one piece. Returns whether that was the last. After a throw it must not be called again.
  bool advance();
  void run_to_end();
  /// Whether another thread is still at work for it.
  [[nodiscard]] bool busy() const;

 private:
  using Handle = std::coroutine_handle<promise_type>;
  explicit Pieces(Handle handle) : handle_(handle) {}

  Handle handle_;
};

inline constexpr Pieces::Pause give_way;

bool still_running(const std::future<void>& work);

inline std::future<void> in_background(std::function<void()> work) {
  return std::async(std::launch::async, std::move(work));
}

}  // namespace warplight
