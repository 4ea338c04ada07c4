#pragma once

#include <mutex>
#include <utility>

#include <tessera/raster/state.h>

namespace tessera {

/// The smallest rectangle around both.
inline Rect enclosing(const Rect& a, const Rect& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    const int x = std::min(a.x, b.x), y = std::min(a.y, b.y);
    return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

/// For the frame debugger: a rectangle outside which no draw has written. The tiles add to it from their threads.
class DrawnArea {
public:
    void add(const Rect& rect) {
        const std::scoped_lock lock(mutex_);
        area_ = enclosing(area_, rect);
    }
    /// Between passes. It then starts again.
    Rect take() { return std::exchange(area_, {}); }

private:
    std::mutex mutex_;
    Rect area_;
};

}  // namespace tessera
