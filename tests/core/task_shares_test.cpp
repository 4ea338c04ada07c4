#include "core/parallel/task_shares.h"

#include <algorithm>

#include "support/support.h"

namespace tessera::test {
namespace {

TEST_CASE("each index is handed out once, whichever worker asks") {
    Random random(5);
    for (const size_t workers : {1, 2, 3, 16}) {
        for (const size_t count : {1, 2, 17, 255}) {
            TaskShares shares(count, workers);
            std::vector<int> times_taken(count);
            const auto some_worker = [&] { return static_cast<size_t>(random.between(0, 1000)) % workers; };
            while (const std::optional<size_t> index = shares.take(std::min(some_worker(), some_worker())))
                ++times_taken.at(*index);
            CHECK(times_taken == std::vector(count, 1));
        }
    }
}

TEST_CASE("a worker goes through its own run, and then takes over the far half of another's") {
    TaskShares shares(8, 2);
    for (const size_t expected : {4, 5, 6, 7, 2, 3, 1}) CHECK(shares.take(1) == expected);
    CHECK(shares.take(0) == size_t{0});
    CHECK(!shares.take(0));
}

TEST_CASE("workers that share one run get its indices in order") {
    TaskShares shares(9, 1);
    for (size_t expected = 0; expected < 9; ++expected) CHECK(shares.take(expected % 4) == expected);
    CHECK(!shares.take(3));
}

}  // namespace
}  // namespace tessera::test
