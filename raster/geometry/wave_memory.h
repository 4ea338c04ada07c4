#pragma once

#include <memory>
#include <memory_resource>
#include <mutex>
#include <span>

namespace tessera {

/// Holds the chunks of one wave end to end, so that they take no more room than they fill. Threads may share one.
class WaveMemory {
public:
    /// Each further wave brings the targets through the cache again, so smaller waves do not pay. This is as large as
    /// the limit on memory allows.
    static constexpr size_t capacity = size_t{44} << 20;

    /// Uninitialised. Past the capacity it comes from the heap.
    template <class T>
    std::span<T> take(size_t count) {
        constexpr size_t cache_line = 64;
        const std::scoped_lock lock(mutex_);
        used_ += count * sizeof(T);
        return {static_cast<T*>(room_.allocate(count * sizeof(T), cache_line)), count};
    }

    // These are for when no thread is taking any.
    size_t bytes_left() const { return used_ < capacity ? capacity - used_ : 0; }
    void clear() {
        room_.release();
        used_ = 0;
    }

private:
    /// They are not resident until a wave reaches them. Huge pages are no quicker.
    std::unique_ptr<std::byte[]> pages_ = std::make_unique_for_overwrite<std::byte[]>(capacity);
    std::pmr::monotonic_buffer_resource room_{pages_.get(), capacity};
    size_t used_ = 0;
    std::mutex mutex_;
};

}  // namespace tessera
