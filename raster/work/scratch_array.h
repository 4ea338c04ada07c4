#pragma once

#include <algorithm>
#include <cassert>
#include <span>
#include <vector>

namespace tessera {

/// An array for hot loops. It keeps its memory when it is cleared, and does not initialise what it hands out again.
template <class T>
class ScratchArray {
public:
    /// Room for `count` elements past the end, which `grow` then takes in. Earlier pointers may go stale.
    T* spare(size_t count) {
        if (size_ + count > storage_.size()) enlarge(size_ + count);
        return storage_.data() + size_;
    }
    void grow(size_t count) {
        assert(size_ + count <= storage_.size());
        size_ += count;
    }
    T* append(size_t count) {
        T* first = spare(count);
        grow(count);
        return first;
    }
    void push_back(const T& value) { *append(1) = value; }

    void clear() { size_ = 0; }

    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T* data() { return storage_.data(); }
    const T* data() const { return storage_.data(); }
    /// The spare room can be indexed too.
    T& operator[](size_t index) {
        assert(index < storage_.size());
        return storage_[index];
    }
    const T& operator[](size_t index) const {
        assert(index < storage_.size());
        return storage_[index];
    }
    std::span<T> all() { return {storage_.data(), size_}; }
    std::span<const T> all() const { return {storage_.data(), size_}; }

private:
    [[gnu::noinline]] void enlarge(size_t needed) { storage_.resize(std::max(needed, storage_.size() * 3 / 2)); }

    std::vector<T> storage_;
    size_t size_ = 0;
};

}  // namespace tessera
