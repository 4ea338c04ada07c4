#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <thread>
#include <vector>

#include <fmt/format.h>

namespace tessera::bench {

class Timings {
public:
    /// Returns the milliseconds that it took.
    double measure(const std::function<void()>& work) {
        // Idle workers spin for a moment, and must not take the cores from the other side.
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        const auto start = std::chrono::steady_clock::now();
        work();
        const double elapsed =
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
        add(elapsed);
        return elapsed;
    }
    void add(double value) { sorted_.insert(std::ranges::upper_bound(sorted_, value), value); }

    double median() const { return sorted_[sorted_.size() / 2]; }
    std::string text() const {
        return fmt::format("{:.1f} ({:.1f}-{:.1f})", median(), sorted_[sorted_.size() / 4],
                           sorted_[sorted_.size() * 3 / 4]);
    }

private:
    std::vector<double> sorted_;
};

inline double median_time(int rounds, const std::function<void()>& work) {
    Timings timings;
    for (int round = 0; round < rounds; ++round) timings.measure(work);
    return timings.median();
}

}  // namespace tessera::bench
