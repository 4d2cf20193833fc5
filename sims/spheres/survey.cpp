#include "sims/spheres/survey.hpp"

#include <boost/scope/scope_exit.hpp>

#include <numeric>

#include "sims/memo.hpp"
#include "sims/random.hpp"
#include "sims/spheres/bvh.cuh"
#include "sims/spheres/grid.cuh"
#include "sims/spheres/path.cuh"

namespace warplight::spheres {
namespace {

PathWork summarise(std::vector<double> paths) {
  std::ranges::sort(paths, std::greater{});
  const auto mean_of_first = [&](std::size_t count) {
    const auto first = std::span(paths).first(count);
    return std::reduce(first.begin(), first.end()) / static_cast<double>(count);
  };
  return {mean_of_first(paths.size()), mean_of_first(divide_up<std::size_t>(paths.size(), 16))};
}

Survey follow_paths(const Job& job, Search search) {
  constexpr unsigned most_paths = 256;
  constexpr std::uint64_t most_flops = 4'000'000;  // A few milliseconds.
  // The kernels' own helpers count their work here, as for the one thread of a traced block.
  std::uint64_t spent = 0;
  threadIdx = {};
  cpu::thread_flops = &spent;
  const boost::scope::scope_exit stop_counting([] { cpu::thread_flops = nullptr; });

  std::vector<double> segments;
  std::vector<double> flops;
  for (unsigned i = 0; i < most_paths && spent < most_flops; ++i) {
    const std::uint64_t before = spent;
    const glm::dvec2 at = evenly_spread(i);
    Path path(job, static_cast<unsigned>(at.x * job.size.width),
              static_cast<unsigned>(at.y * job.size.height), 0);
    double count = 0;
    bool alive = true;
    for (vec3 light(0); alive && spent - before < most_flops; ++count) {
      const Hit hit = search == Search::grid ? nearest_in_grid(job.grid, path.ray)
                                             : nearest_in_bvh(job, path.ray);
      alive = path.bounce(job, hit, light);
    }
    segments.push_back(alive ? job.depth : count);
    flops.push_back(static_cast<double>(spent - before) * segments.back() / count);
  }
  return {summarise(segments), summarise(flops)};
}

}  // namespace

Survey survey(const std::shared_ptr<const World>& world, const Settings& settings, Search search) {
  // Planning asks again for every block shape that it tries.
  static Memo<std::tuple<std::shared_ptr<const World>, Values, Extent, Search>, Survey> memo;
  return *memo.get({world, settings.values, settings.size, search}, [&] {
    const Job on_host = job_in(*world, [](const auto& array) { return array.data(); });
    return follow_paths(aimed(on_host, settings), search);
  });
}

}  // namespace warplight::spheres
