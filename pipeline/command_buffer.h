// Command buffers speak of objects, materials, globals and targets by name. Built-in stages, features and users all
// record into them, and the pipeline lowers them to the device's CommandList each time a frame is recorded.
#pragma once

#include <tessera/pipeline/material.h>
#include <tessera/raster/command_list.h>

namespace tessera {

/// The frame's own targets. Any other name is a temporary, or one of the scene's targets.
namespace target {
inline constexpr const char *camera = "camera_target", *camera_depth = "camera_depth", *active = "current_active";
}

struct TargetDesc {
    std::optional<Format> format{};  ///< The camera's or, without one, rgba8.
    std::optional<Vec2i> size{};     ///< The camera's or, without one, the scene's.
    int downscale = 1;               ///< k gives max(1, floor(size / k)).
    int samples = 1;
    ImageKind kind = ImageKind::flat;
    int layers = 1;  ///< Of an array or a volume.
    bool mipmaps = false;
    Sampler sampler = Sampler::bilinear(Wrap::clamp);
    /// Only for one of the scene's targets. It starts frame 0 as zeros, and each later frame as the one before left it.
    /// A draw to it may also sample it, and then sees what it held before that draw.
    bool persistent = false;

    /// Throws if there can be no such image.
    TESSERA_API ImageDesc image_desc(Vec2i default_size, Format default_format) const;
};

struct TargetRef {
    std::string name{};
    Subresource part{};

    TargetRef() = default;
    TargetRef(std::string name_, Subresource part_ = {}) : name(std::move(name_)), part(part_) {}
    TargetRef(const char* name_) : name(name_) {}
};

/// Which of a shader's passes to draw: all those with a tag, or one by its index. The default is the passes tagged
/// `forward` or, if there are none, the first.
using PassChoice = std::variant<std::monostate, std::string, int>;

namespace op {

/// Also resets the viewport and the scissor.
struct SetRenderTarget {
    std::vector<TargetRef> colors{};
    std::optional<TargetRef> depth{};
    int layers = 1;  ///< How many of each are bound, for a shader to choose from: see command::SetTargets.
};

using command::Clear;
using command::SetScissor;
using command::SetViewport;

struct DrawMesh {
    std::shared_ptr<const Mesh> mesh{};
    std::shared_ptr<const Material> material{};
    Mat4f transform{};
    PassChoice pass{};
    PropertyValues properties{};
    uint32_t instance_count = 1;
    /// A Mat4f for each instance, applied before `transform`. Shaders may place their instances themselves instead.
    std::shared_ptr<Buffer> instance_transforms{};
    /// If set, a DrawRange is read from it when the draw runs, in place of the whole mesh and `instance_count`.
    std::shared_ptr<Buffer> indirect{};
    size_t indirect_offset = 0;
    std::optional<size_t> submesh{};  ///< By default all of the mesh.
};

/// Draws without a mesh: the vertex shader works from the vertex and instance ids.
struct DrawProcedural {
    std::shared_ptr<const Material> material{};
    uint32_t vertex_count = 3;
    uint32_t instance_count = 1;
    Topology topology = Topology::triangles;
    Mat4f transform{};
    PassChoice pass{};
    PropertyValues properties{};
};

/// Draws the objects of this name, visible or not. For one without a mesh, such as a model, it draws its descendants.
struct DrawObject {
    std::string object{};
    std::shared_ptr<const Material> material{};  ///< If null, its own.
    PassChoice pass{};
    PropertyValues properties{};
    std::optional<size_t> submesh{};  ///< By default all that it draws.
};

/// Draws every visible object that has a pass of this tag, in the pipeline's order.
struct DrawObjects {
    std::string tag = tag::forward;
    int first_queue = 0, last_queue = queue::last;
    uint32_t layers = UINT32_MAX;
    std::shared_ptr<const Material> material{};  ///< If set, they are drawn with this.
};

/// Covers `dest` with the material, whose `main_tex` is `source`, and leaves it bound. Without a material it copies,
/// filtering and converting. A multisampled source is resolved first.
struct Blit {
    TargetRef source{};  ///< May be empty, if the material needs none.
    TargetRef dest{};
    std::shared_ptr<const Material> material{};
    PassChoice pass{};
    PropertyValues properties{};
};

struct Resolve {
    TargetRef source{}, dest{};
};

/// Copies stored values between targets of one format.
struct CopyTexture {
    TargetRef source{}, dest{};
    std::optional<Rect> rect{};  ///< Within the source; the default is all of it.
    Vec2i at{0, 0};
};

struct GenerateMips {
    std::string target{};
};

/// A target, and a global texture of the same name. It starts as zeros, and lives until it is released or the camera
/// ends.
struct GetTemporary {
    std::string name{};
    TargetDesc desc{};
};

struct ReleaseTemporary {
    std::string name{};
};

struct SetGlobal {
    std::string name{};
    Value value{};
    bool in_pixels = false;  ///< Divides x and y by the image's size, when it runs.
};

/// What a frame writes to a buffer lasts for that frame only.
struct SetBufferData {
    std::shared_ptr<Buffer> buffer{};
    std::shared_ptr<Buffer> data{};
    size_t offset = 0;  ///< In bytes.
};

struct DispatchCompute {
    std::shared_ptr<const Material> material{};
    Vec3i groups{1, 1, 1};
    PassChoice pass{};
    PropertyValues properties{};
};

/// Replaces the camera's matrices until the command buffer ends. Which objects are visible stays as it was.
struct SetViewProjection {
    Mat4f view{}, projection{};
    bool invert_culling = false;  ///< For matrices that mirror the image: swaps front and back faces.
};

struct BeginSample {
    std::string name{};
};

using command::EndSample;

}  // namespace op

using Operation =
    std::variant<op::SetRenderTarget, op::Clear, op::SetViewport, op::SetScissor, op::DrawMesh, op::DrawProcedural,
                 op::DrawObject, op::DrawObjects, op::Blit, op::Resolve, op::CopyTexture, op::GenerateMips,
                 op::GetTemporary, op::ReleaseTemporary, op::SetGlobal, op::SetBufferData, op::DispatchCompute,
                 op::SetViewProjection, op::BeginSample, op::EndSample>;

/// After it has run, the targets and matrices are as they were before. Globals stay.
struct CommandBuffer {
    struct Entry {
        Operation operation;
        Place place;  ///< For errors. If empty, they give the command's number.
    };

    std::string name{};
    std::vector<Entry> entries{};

    void add(Operation operation, Place place = {}) { entries.push_back({std::move(operation), std::move(place)}); }
};

}  // namespace tessera
