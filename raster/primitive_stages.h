// What the stages between the vertex stage and the rasterizer are told, and what they give. shader.h says how a functor
// declares them. As everywhere, 16 lanes run at once: each is a patch, a point of a patch, or a primitive.
#pragma once

#include <new>

#include <tessera/raster/shader_resources.h>

namespace tessera {
inline namespace TESSERA_ISA {

struct PatchInvocation {
    Int primitive_id;  ///< The patch's number within its instance.
    Int vertex_count;  ///< How many vertices the draw gives each patch.
};

/// What the control stage makes of a patch. One with an outer level that is 0 or less, or NaN, is dropped.
template <class Data>
struct Patch {
    /// Into how many segments the sides are cut: a triangle's at u = 0, v = 0 and w = 0, or a quad's at u = 0, v = 0,
    /// u = 1 and v = 1. For isolines the first is the number of lines, and the second that of each line's segments.
    std::array<Float, 4> outer;
    std::array<Float, 2> inner;  ///< The same within: one for a triangle, and for a quad along u and along v.
    Data data;                   ///< Wide numbers for the evaluation stage, such as control points.
};

struct DomainPoint {
    Int primitive_id, vertex_count;  ///< As its patch's PatchInvocation had them.
    Vec3 uvw;                        ///< In a triangle they add up to exactly 1. Otherwise w is 0.
};

/// Is told when a geometry stage's outputs hold a vertex. Both take a bit for each lane.
class VertexSink {
public:
    virtual void emit(uint32_t lanes) = 0;
    virtual void end_strip(uint32_t lanes) = 0;

protected:
    ~VertexSink() = default;
};

struct GeometryInvocation {
    Int primitive_id;            ///< Of the primitive or, after tessellation, of its patch.
    Int invocation;              ///< Which of the runs for this primitive it is.
    VertexSink* sink = nullptr;  ///< The device's own.
};

/// Takes a geometry stage's vertices. Each lane makes strips of its own.
template <class Varyings>
class VertexEmitter {
public:
    VertexEmitter(VertexSink& sink, void* outputs) : sink_(sink), outputs_(static_cast<Vec4*>(outputs)) {}

    /// The position is in clip space.
    void emit(const Vec4& position, const Varyings& varyings, const Mask& where = true) {
        new (outputs_) Vec4(position);
        if constexpr (!std::is_empty_v<Varyings>) new (outputs_ + 1) Varyings(varyings);
        sink_.emit(native::sign_bits(where));
    }

    /// The next vertex begins a new strip.
    void end_strip(const Mask& where = true) { sink_.end_strip(native::sign_bits(where)); }

private:
    VertexSink& sink_;
    Vec4* outputs_;
};

/// A varying that cuts its primitive off where it is negative.
struct ClipDistance : Float {
    using Float::Float;
    ClipDistance(const Float& value) : Float(value) {}
};

/// A varying that drops its primitive if it is negative at every corner.
struct CullDistance : Float {
    using Float::Float;
    CullDistance(const Float& value) : Float(value) {}
};

/// A flat varying that chooses which of the bound layers its primitive is drawn to.
struct TargetLayer : Int {
    using Int::Int;
    TargetLayer(const Int& value) : Int(value) {}
};

}  // namespace TESSERA_ISA
}  // namespace tessera
