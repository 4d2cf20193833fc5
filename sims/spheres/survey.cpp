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

/// `spread` are a fair sample of the picture; `probing` only look for its slowest part.
PathWork summarise(std::vector<double> spread, std::span<const double> probing) {
  std::ranges::sort(spread, std::greater{});
  const auto mean_of_first = [&](std::size_t count) {
    const auto first = std::span(spread).first(count);
    return std::reduce(first.begin(), first.end()) / static_cast<double>(count);
  };
  return {mean_of_first(spread.size()), mean_of_first(divide_up<std::size_t>(spread.size(), 16)),
          std::max(spread.front(), std::ranges::max(probing))};
}

struct Paths {
  std::vector<double> segments;
  std::vector<double> flops;
  double dearest_segment = 0;
};

/// Follows up to `most` paths, and fewer if that takes over a few milliseconds.
Paths follow(const Job& job, Search search, unsigned most,
             const std::function<Path(unsigned)>& start) {
  constexpr std::uint64_t most_flops = 3'000'000;
  // The kernels' own helpers count their work here, as for the one thread of a traced block.
  std::uint64_t spent = 0;
  threadIdx = {};
  cpu::thread_flops = &spent;
  const boost::scope::scope_exit stop_counting([] { cpu::thread_flops = nullptr; });

  Paths paths;
  for (unsigned i = 0; i < most && spent < most_flops; ++i) {
    const std::uint64_t before = spent;
    Path path = start(i);
    double count = 0;
    bool alive = true;
    for (vec3 light(0); alive && spent - before < most_flops; ++count) {
      const std::uint64_t before_segment = spent;
      const Hit hit = search == Search::grid ? nearest_in_grid(job.grid, path.ray)
                                             : nearest_in_bvh(job, path.ray);
      alive = path.bounce(job, hit, light);
      paths.dearest_segment =
          std::max(paths.dearest_segment, static_cast<double>(spent - before_segment));
    }
    paths.segments.push_back(alive ? job.depth : count);
    paths.flops.push_back(static_cast<double>(spent - before) * paths.segments.back() / count);
  }
  return paths;
}

Survey survey_of(const Job& job, Search search) {
  const Paths spread = follow(job, search, 256, [&](unsigned i) {
    const glm::dvec2 at = evenly_spread(i);
    return Path(job, static_cast<unsigned>(at.x * job.size.width),
                static_cast<unsigned>(at.y * job.size.height), 0);
  });
  // A crowd of spheres may be a speck in the picture, and still hold up the threads that see it.
  const Paths probing = follow(job, search, 32, [&](unsigned i) {
    Path path(job, 0, 0, i);
    const auto sphere = static_cast<unsigned>(evenly_spread(i).x * job.count);
    const vec3 towards = xyz(job.shapes[sphere]) - path.ray.origin;
    if (towards != vec3(0)) path.ray.direction = unit(towards);
    return path;
  });
  Survey seen{summarise(spread.segments, probing.segments), summarise(spread.flops, probing.flops)};
  seen.segments.straggler = std::min(job.depth, 100U);
  seen.flops.straggler =
      seen.segments.straggler * std::max(spread.dearest_segment, probing.dearest_segment);
  return seen;
}

}  // namespace

Survey survey(const std::shared_ptr<const World>& world, const Settings& settings, Search search) {
  // Planning asks again for every block shape that it tries.
  static Memo<std::tuple<std::shared_ptr<const World>, Values, Extent, Search>, Survey> memo;
  return *memo.get({world, settings.values, settings.size, search}, [&] {
    const Job on_host = job_in(*world, [](const auto& array) { return array.data(); });
    return survey_of(aimed(on_host, settings), search);
  });
}

}  // namespace warplight::spheres
