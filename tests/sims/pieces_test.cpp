#include "sims/pieces.hpp"

#include <semaphore>

#include "tests/support/property.hpp"

namespace warplight::testing {
namespace {

/// Visits a tree in order; its leaves are in turn a pause and another thread.
Pieces visit(std::uint32_t depth, std::uint32_t branches, std::vector<std::size_t>& seen) {
  const auto note = [&] { seen.push_back(seen.size()); };
  for (std::uint32_t branch = 0; branch < branches; ++branch) {
    if (depth > 0) {
      co_yield visit(depth - 1, branches, seen);
    } else if (branch % 2 == 0) {
      note();
      co_yield give_way;
    } else {
      co_yield in_background(note);
    }
  }
}

TEST(Pieces, DoAllTheirWorkInOrderAndNoneBeforeTheyAreAsked) {
  for_all(30, [] {
    const std::uint32_t depth = any(0, 3);
    const std::uint32_t branches = any(0, 4);
    std::vector<std::size_t> seen;
    Pieces pieces = visit(depth, branches, seen);
    RC_ASSERT(seen.empty());
    std::size_t calls = 1;
    while (!pieces.advance()) ++calls;
    RC_ASSERT(static_cast<double>(seen.size()) == std::pow(branches, depth + 1));
    RC_ASSERT(calls > seen.size());
  });
}

TEST(Pieces, PassOnWhatAnotherThreadThrows) {
  const auto failing = []() -> Pieces {
    co_yield in_background([] { throw std::range_error("from afar"); });
    ADD_FAILURE() << "it carried on";
  };
  const auto outer = [&]() -> Pieces { co_yield failing(); };
  EXPECT_THROW(outer().run_to_end(), std::range_error);
}

TEST(Pieces, OutliveTheThreadThatUsesTheirVariables) {
  std::binary_semaphore may_finish(0);
  std::weak_ptr<int> watched;
  bool was_alive = false;
  const auto work = [&]() -> Pieces {
    const auto variable = std::make_shared<int>();
    watched = variable;
    co_yield in_background([&] { may_finish.acquire(), was_alive = !watched.expired(); });
  };
  {
    Pieces pieces = work();
    EXPECT_FALSE(pieces.advance());
    EXPECT_TRUE(pieces.busy());
    may_finish.release();
  }
  EXPECT_TRUE(was_alive && watched.expired());
}

}  // namespace
}  // namespace warplight::testing
