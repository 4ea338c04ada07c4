#pragma once

#include "pipeline/lowering/bound_targets.h"
#include "pipeline/lowering/frame_buffers.h"
#include "pipeline/lowering/frame_output.h"
#include "pipeline/lowering/kept_resources.h"

namespace tessera {

/// All that a frame reads and writes while it is recorded. Each part has one job. What is left for the whole is to
/// begin and end the lives of targets, which concerns them all.
class FrameResources {
public:
    /// `output_name` is what the caller wants to see at the end, or empty.
    FrameResources(const Scene& scene, const KeptResources& kept, ImagePool& pool, MemoryBudget& budget,
                   CommandList& list, std::string output_name);
    FrameResources(const FrameResources&) = delete;
    FrameResources& operator=(const FrameResources&) = delete;

    FrameNames names;
    TargetContents contents;
    BoundTargets bound;
    FrameBuffers buffers;
    FrameOutput output;

    /// How the view that is being drawn turns each draw's depth and winding. Set them before its matrices.
    bool reversed_z, inverts_culling = false;
    /// The camera that is being drawn, with its jitter, whichever matrices are in use.
    std::optional<CameraView> camera;
    bool has_stray_alpha = false;  ///< A ShaderLab pass has drawn since the camera's colour was last made opaque.
    const Scene& scene() const { return scene_; }
    /// A projection as shaders get it.
    Mat4f as_drawn(const Mat4f& projection) const { return reversed_z ? with_reversed_depth(projection) : projection; }

    /// Gives all that is persistent the contents of frame 0's start, or those that an earlier frame left elsewhere.
    void reset_persistent();
    void restore_persistent(const KeptResources& earlier);
    /// Grows whenever something persistent may be written.
    uint64_t persistent_writes() const { return contents.persistent_writes() + buffers.persistent_writes(); }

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

    const Scene& scene_;
    ImagePool& pool_;
    Vec2i default_size_;
    Format default_format_ = Format::rgba8;
};

}  // namespace tessera
