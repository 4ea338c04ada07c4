#pragma once

#include "pipeline/lowering/target_contents.h"

namespace tessera {

/// The targets that clears and draws go to. They reach the command list only when one of those needs them.
class BoundTargets {
public:
    struct Binding {
        std::vector<TargetRef> colors{};
        std::optional<TargetRef> depth{};
        std::optional<Rect> viewport{}, scissor{};
        int layers = 1;
    };

    BoundTargets(FrameNames& names, TargetContents& contents, CommandList& list)
        : names_(names), contents_(contents), list_(list) {}

    const Binding& binding() const { return binding_; }
    void bind(Binding binding);
    /// Throws now if the device would refuse these targets together.
    void validate() const;
    void set_viewport(const Rect& rect);
    void set_scissor(const Rect& rect);
    /// Their names may no longer mean the same images, so they are looked up again.
    void invalidate() { recorded_at_.reset(); }

    /// One of these must come before each clear or draw.
    void prepare_for(const command::Clear& clear);
    void prepare_for(const RenderState& draw);

    /// Grows with each `bind`.
    uint64_t version() const { return version_; }

private:
    /// `overwritten` says what of the targets the next command writes in full.
    void record(const command::Clear& overwritten = {});
    void note_written(bool colors, bool depth);

    FrameNames& names_;
    TargetContents& contents_;
    CommandList& list_;
    Binding binding_;
    /// The contents' `zeroed_count` when the list was given this binding, if it was.
    std::optional<uint64_t> recorded_at_;
    uint64_t version_ = 0;
};

}  // namespace tessera
