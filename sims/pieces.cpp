#include "sims/pieces.hpp"

#include <utility>

namespace warplight {

bool still_running(const std::future<void>& work) {
  return work.valid() && work.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

std::suspend_always Pieces::promise_type::yield_value(Pieces other) {
  inner = std::make_unique<Pieces>(std::move(other));
  return {};
}

std::suspend_always Pieces::promise_type::yield_value(std::future<void> work) {
  background = std::move(work);
  return {};
}

Pieces::Pieces(Pieces&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}

Pieces::~Pieces() {
  if (!handle_) return;
  // Both may be using the coroutine's variables.
  promise_type& promise = handle_.promise();
  promise.inner.reset();
  if (promise.background.valid()) promise.background.wait();
  handle_.destroy();
}

bool Pieces::advance() {
  promise_type& promise = handle_.promise();
  if (promise.inner) {
    if (promise.inner->advance()) promise.inner.reset();
    return false;
  }
  if (promise.background.valid()) {
    if (promise.background.wait_for(std::chrono::milliseconds(2)) != std::future_status::ready)
      return false;
    promise.background.get();
  }
  if (!handle_.done()) handle_.resume();
  return handle_.done();
}

void Pieces::run_to_end() {
  while (!advance()) {
  }
}

bool Pieces::busy() const {
  const promise_type& promise = handle_.promise();
  return promise.inner ? promise.inner->busy() : still_running(promise.background);
}

}  // namespace warplight
