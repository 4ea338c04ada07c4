#pragma once

#include <tessera/pipeline/scene.h>

#include "core/support/memory_budget.h"

namespace tessera {

/// A frame never changes a buffer that it was given. It writes to a copy, so that the next frame starts afresh.
class FrameBuffers {
public:
    FrameBuffers(const Scene& scene, MemoryBudget& budget, CommandList& list);

    /// Says what the command list calls a buffer that has no name yet.
    void name(const std::shared_ptr<Buffer>& original, const std::string& name) { names_.emplace(original, name); }
    /// The buffer as the frame has left it so far.
    std::shared_ptr<Buffer> to_read(const std::shared_ptr<Buffer>& original);
    std::shared_ptr<Buffer> to_write(const std::shared_ptr<Buffer>& original);

    /// Grows whenever `to_read` might give another answer.
    uint64_t version() const { return copies_.size(); }

private:
    std::string name_of(const std::shared_ptr<Buffer>& original) const;

    MemoryBudget& budget_;
    CommandList& list_;
    std::map<std::shared_ptr<Buffer>, std::string> names_;
    std::map<std::shared_ptr<Buffer>, std::shared_ptr<Buffer>> copies_;
};

}  // namespace tessera
