#include "app/preparation.hpp"

namespace warplight {

void Preparation::start(std::function<Then()> work) {
  running_.push_back(std::async(std::launch::async, std::move(work)));
  waiting_ = true;
  running_.back().wait_for(std::chrono::milliseconds(25));
  poll();
}

void Preparation::poll() {
  const auto finished = [](const std::future<Then>& work) {
    return work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  if (!waiting_) {
    running_.remove_if(finished);
  } else if (finished(running_.back())) {
    std::future<Then> work = std::move(running_.back());
    running_.pop_back();
    waiting_ = false;
    work.get()();
  }
}

}  // namespace warplight
