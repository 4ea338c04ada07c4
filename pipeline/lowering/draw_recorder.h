#pragma once

#include "pipeline/lowering/frame_resources.h"
#include "pipeline/lowering/placement.h"

namespace tessera {

/// Something to draw with a material.
struct Geometry {
    std::shared_ptr<const Mesh> mesh{};
    Topology topology = Topology::triangles;
    DrawRange range{};
    std::shared_ptr<Buffer> indirect{};
    size_t indirect_offset = 0;
    Placement placement{};
    std::string_view name{};  ///< For the frame debugger.
    /// Covers the target: it is never culled.
    bool full_screen = false;
    /// What a stage of the pipeline changes of each pass's state, after the material.
    std::function<void(RenderState&)> stage_state{};

    static Geometry of(std::shared_ptr<const Mesh> mesh, const Placement& placement = {});
};

/// Lowers a material to the device's constants and state: finds each property's value, and makes the grabs.
class DrawRecorder {
public:
    DrawRecorder(FrameResources& resources, CommandList& list, double time)
        : resources_(resources), list_(list), time_(time) {}

    /// `values` are the draw's own. Those that a pass does not have are passed over.
    void draw(const Geometry& geometry, const std::shared_ptr<const Material>& material, const PassChoice& passes,
              const PropertyValues& values = {});
    void dispatch(Vec3i groups, const std::shared_ptr<const Material>& material, const PassChoice& passes,
                  const PropertyValues& values);

private:
    /// One pass of one material, as the globals stand. It is kept, since most draws differ only in their transform.
    struct LoweredPass {
        Handle<Constants> constants;
        RenderState state;
        std::optional<uint32_t> object_to_world, normal_to_world;  ///< Among the program's properties.
        Handle<std::string> tag;
    };

    const LoweredPass& shared_pass(const std::shared_ptr<const Material>& material, const ShaderPass& pass);
    LoweredPass lower(const Material& material, const ShaderPass& pass, const PropertyValues& values);
    std::optional<Value> value_of(const PropertyInfo& property, const Material& material,
                                  const PropertyValues& values) const;
    void check_names(const std::shared_ptr<const Material>& material);
    void draw_pass(const Geometry& geometry, const LoweredPass& pass);
    void grab_into(const std::string& name, FrameResources::Lifetime lifetime);

    FrameResources& resources_;
    CommandList& list_;
    double time_;
    /// Holding the materials keeps their addresses from being used again.
    std::set<std::shared_ptr<const Material>> checked_;
    std::map<std::pair<const Material*, const ShaderPass*>, LoweredPass> lowered_;
    uint64_t lowered_version_ = 0;
};

}  // namespace tessera
