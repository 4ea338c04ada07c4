#pragma once

#include <tessera/pipeline/scene.h>

#include "core/support/memory_budget.h"

namespace tessera {

/// A frame never changes a buffer that it was given. It writes to a copy, so that the next frame starts afresh.
/// A persistent buffer's copy is the same in every frame.
class FrameBuffers {
public:
    /// `kept` has a copy for each of the scene's persistent buffers.
    FrameBuffers(const Scene& scene, std::span<const std::shared_ptr<Buffer>> kept, MemoryBudget& budget,
                 CommandList& list);

    /// Says what the command list calls a buffer that has no name yet.
    void name(const std::shared_ptr<Buffer>& original, const std::string& name) { names_.emplace(original, name); }
    /// The buffer as the frame has left it so far.
    std::shared_ptr<Buffer> to_read(const std::shared_ptr<Buffer>& original);
    std::shared_ptr<Buffer> to_write(const std::shared_ptr<Buffer>& original);

    /// Fills each persistent buffer from its entry of `sources`, which the list calls by its name and a suffix.
    void fill_persistent(std::span<const std::shared_ptr<Buffer>> sources, const char* suffix);
    /// Sets aside what it holds now, for `remembered`, which is null for any other buffer.
    void remember_if_persistent(const std::shared_ptr<Buffer>& original);
    std::shared_ptr<Buffer> remembered(const std::shared_ptr<Buffer>& original) const;
    uint64_t persistent_writes() const { return persistent_writes_; }

    /// Grows whenever `to_read` might give another answer.
    uint64_t version() const { return copies_.size(); }

private:
    std::string name_of(const std::shared_ptr<Buffer>& original) const;
    bool is_persistent(const std::shared_ptr<Buffer>& original) const;

    std::span<const std::shared_ptr<Buffer>> persistent_;
    MemoryBudget& budget_;
    CommandList& list_;
    std::map<std::shared_ptr<Buffer>, std::string> names_;
    std::map<std::shared_ptr<Buffer>, std::shared_ptr<Buffer>> copies_, remembered_;
    uint64_t persistent_writes_ = 0;
};

}  // namespace tessera
