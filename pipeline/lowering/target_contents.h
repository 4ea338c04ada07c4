#pragma once

#include "pipeline/lowering/frame_names.h"
#include "pipeline/lowering/image_pool.h"

namespace tessera {

/// Readies a target for each use, and records the work for that only when it is needed: a new target is zeroed before
/// anything can see its stale memory, and a multisampled one is resolved before it is sampled.
class TargetContents {
public:
    TargetContents(const FrameNames& names, ImagePool& pool, CommandList& list)
        : names_(names), pool_(pool), list_(list) {}

    void note_new(const Image& image) { not_yet_zeroed_.insert(&image); }
    void note_persistent(const Image& image) { persistent_.insert(&image); }
    bool is_persistent(const std::string& name) const { return persistent_.contains(&names_.image(name)); }
    uint64_t persistent_writes() const { return persistent_writes_; }
    /// Saves zeroing a new target, all of which will be written before any is read.
    void promise_to_fill(const std::string& name) { not_yet_zeroed_.erase(names_.target_image(name).get()); }
    /// The image is written or released, so that its resolved copy no longer serves.
    void note_changed(const Image& image);
    bool has_resolved_copies() const { return !resolved_copies_.empty(); }

    Attachment to_read(const TargetRef& ref);
    /// `overwritten` promises that the next command writes all of it, which saves zeroing a new target.
    Attachment to_write(const TargetRef& ref, bool overwritten = false);
    /// The same for a target that may only be tested against. Whoever does write it calls `note_changed`.
    Attachment to_bind(const TargetRef& ref, bool overwritten);
    TextureBinding to_sample(const TargetRef& ref);
    /// The same for a draw that also writes the target, and so samples a copy of it.
    TextureBinding to_sample_copy(const TargetRef& ref);
    /// The image itself or, if it is multisampled, a resolved copy that serves until it is written.
    std::shared_ptr<Image> single_sampled(const std::shared_ptr<Image>& image, const std::string& name);
    /// Copies or resolves a target to an image of its size and format.
    void copy_out(const std::string& name, const std::shared_ptr<Image>& copy, const std::string& copy_name);
    /// Copies every level and layer between two images that are alike.
    void copy_whole(const std::shared_ptr<Image>& image, const std::string& name, const std::shared_ptr<Image>& copy,
                    const std::string& copy_name);

    /// How many targets it has zeroed. Each replaces the targets that the list has bound.
    uint64_t zeroed_count() const { return zeroed_count_; }
    /// Grows whenever a resolved copy is made or dropped.
    uint64_t version() const { return version_; }

private:
    void zero_if_new(const std::shared_ptr<Image>& image, const std::string& name);

    const FrameNames& names_;
    ImagePool& pool_;
    CommandList& list_;
    std::set<const Image*> not_yet_zeroed_, persistent_;
    std::map<const Image*, std::shared_ptr<Image>> resolved_copies_;
    uint64_t zeroed_count_ = 0, version_ = 0, persistent_writes_ = 0;
};

}  // namespace tessera
