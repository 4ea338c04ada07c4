#pragma once

#include <algorithm>
#include <cassert>
#include <memory>
#include <utility>
#include <vector>

#include <tessera/core/image.h>

#include "core/support/memory_budget.h"

namespace tessera {

/// Images for targets, used again within a frame and from one frame to the next. Their contents are stale.
class ImagePool {
public:
    /// Frees what the last frame did not use, and what an earlier frame or its image still holds.
    void begin_frame() {
        std::erase_if(entries_,
                      [](const Entry& entry) { return !entry.used_this_frame || entry.image.use_count() > 1; });
        for (Entry& entry : entries_) entry.taken = entry.used_this_frame = false;
    }

    /// From now on each image is charged to `budget` once, starting with those that this frame has already used.
    void charge_to(MemoryBudget& budget) {
        budget_ = &budget;
        for (const Entry& entry : entries_) {
            if (entry.used_this_frame) budget.charge(entry.image->desc().bytes());
        }
    }

    std::shared_ptr<Image> take(const ImageDesc& desc) {
        assert(budget_ != nullptr);
        auto found = std::ranges::find_if(
            entries_, [&](const Entry& entry) { return !entry.taken && entry.image->desc() == desc; });
        if (found == entries_.end() || !found->used_this_frame) budget_->charge(desc.bytes());
        Entry& entry = found != entries_.end() ? *found : entries_.emplace_back(Entry{std::make_shared<Image>(desc)});
        entry.taken = entry.used_this_frame = true;
        return entry.image;
    }

    void give_back(const std::shared_ptr<Image>& image) {
        for (Entry& entry : entries_) entry.taken = entry.taken && entry.image != image;
    }

    void give_back_all() {
        for (Entry& entry : entries_) entry.taken = false;
    }

private:
    struct Entry {
        std::shared_ptr<Image> image;
        bool taken = false, used_this_frame = false;
    };
    std::vector<Entry> entries_;
    MemoryBudget* budget_ = nullptr;
};

}  // namespace tessera
