#pragma once

#include "pipeline/lowering/bound_targets.h"
#include "pipeline/lowering/frame_buffers.h"
#include "pipeline/lowering/frame_output.h"

namespace tessera {

/// All that a frame reads and writes while it is recorded. Each part has one job. What is left for the whole is to
/// begin and end the lives of targets, which concerns them all.
class FrameResources {
public:
    /// `output_name` is what the caller wants to see at the end, or empty.
    FrameResources(const Scene& scene, ImagePool& pool, MemoryBudget& budget, CommandList& list,
                   std::string output_name);
    FrameResources(const FrameResources&) = delete;
    FrameResources& operator=(const FrameResources&) = delete;

    FrameNames names;
    TargetContents contents;
    BoundTargets bound;
    FrameBuffers buffers;
    FrameOutput output;

    /// Says which size and format a new target has, unless it has its own.
    void begin_camera(Vec2i size, Format format);
    /// Removes every target but those that live for the whole frame.
    void end_camera();
    Vec2i default_size() const { return default_size_; }

    void create(const std::string& name, const TargetDesc& desc, Lifetime lifetime);
    /// A second name for a target, until the camera ends.
    void alias(const std::string& name, const std::string& existing);
    void release(const std::string& name);
    void set_global(const std::string& name, Value value);

    /// Grows whenever a material might be lowered to other constants than before.
    uint64_t version() const { return names.version() + contents.version() + bound.version() + buffers.version(); }

private:
    void remove(const std::string& name);

    ImagePool& pool_;
    Vec2i scene_size_, default_size_;
    Format default_format_ = Format::rgba8;
};

}  // namespace tessera
