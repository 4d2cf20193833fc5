#include "app/job.hpp"

#include <format>
#include <iostream>

#include "sims/platform.hpp"
#include "sims/stopwatch.hpp"
#include "sims/text.hpp"

namespace warplight {

void finish(Job& job) {
  const Stopwatch stopwatch;
  double next_report = 2;
  while (!job.advance()) {
    if (platform::interrupted()) throw std::runtime_error("interrupted; nothing was written");
    if (stopwatch.seconds() < next_report) continue;
    next_report = 2 + 1.2 * stopwatch.seconds();
    std::cerr << std::format("{}: {}\n", job.title(), percent(job.progress()));
  }
}

}  // namespace warplight
