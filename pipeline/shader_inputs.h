// What the pipeline gives to shaders. Make one of these a member, `include` it in `declare`, and it is filled in.
#pragma once

#include <tessera/pipeline/scene.h>
#include <tessera/raster/shader.h>

namespace tessera {
inline namespace TESSERA_ISA {

struct CameraInputs {
    Mat4f view, projection, view_projection, camera_to_world;
    float near = 0, far = 1;

    static void declare(Properties<CameraInputs>& properties) {
        properties.add("view", &CameraInputs::view, "World to view space").automatic();
        properties.add("projection", &CameraInputs::projection, "View to clip space").automatic();
        properties.add("view_projection", &CameraInputs::view_projection, "World to clip space").automatic();
        properties.add("camera_to_world", &CameraInputs::camera_to_world, "View to world space").automatic();
        properties.add("camera_near", &CameraInputs::near, "The near distance").automatic();
        properties.add("camera_far", &CameraInputs::far, "The far distance").automatic();
    }

    bool orthographic() const { return projection.column[2].w == 0; }
    /// Whether the near plane is tilted, so that what a depth means differs from pixel to pixel.
    bool oblique() const { return depth_slope() != Vec2f(); }
    /// Whether the depth buffer holds 1 for the near plane, and 0 for the far one.
    bool reversed() const { return orthographic() ? depth_along_ray() < 0 : projection.column[3].z > 0; }
    /// Whether it shows the world mirrored.
    bool mirrors() const {
        return (dot(cross(view.column[0].xyz(), view.column[1].xyz()), view.column[2].xyz()) < 0) != (area_scale() < 0);
    }
    Vec3f position() const { return camera_to_world.column[3].xyz(); }
    Vec4 to_clip(const Vec3& world) const { return view_projection * Vec4{world, 1}; }

    /// What the depth buffer holds where nothing was drawn.
    float far_depth() const { return reversed() ? 0.0f : 1.0f; }
    /// Compares two values of the depth buffer.
    Mask is_nearer(const Float& depth, const Float& than) const { return reversed() ? depth > than : depth < than; }

    /// The unit vector from a point towards the viewer.
    Vec3 towards_eye(const Vec3& world) const {
        if (!orthographic()) return normalize(position() - world);
        return skewed() ? Vec3(normalize(transform_direction(camera_to_world, -parallel_ray())))
                        : Vec3(camera_to_world.column[2].xyz());
    }

    /// The distance along the view axis, from the value of the depth buffer at `screen_uv`.
    Float eye_depth(const Vec2& screen_uv, const Float& depth) const {
        if (!oblique()) return eye_depth(depth);
        const float offset = projection.column[3].z;
        const Float tilt = dot(view_position(screen_uv, orthographic() ? 0 : 1).xy(), Vec2(depth_slope()));
        if (orthographic()) return (depth - offset - tilt) / depth_along_ray();
        // Some rays never meet a tilted far plane.
        return 1 / max((depth + projection.column[2].z - tilt) / offset, 1 / infinite_far);
    }
    /// The same for a camera that is not `oblique`, where the place does not matter.
    Float eye_depth(const Float& depth) const {
        const float scale = projection.column[2].z, offset = projection.column[3].z;
        return orthographic() ? (offset - depth) / scale : min(abs(offset / (depth + scale)), infinite_far);
    }
    Float eye_depth(const Fragment& at) const { return orthographic() ? eye_depth(at.screen_uv, at.depth) : at.clip_w; }

    /// The point in view space that is seen at `screen_uv`, at an eye depth.
    Vec3 view_position(const Vec2& screen_uv, const Float& distance) const {
        const Vec2 device{screen_uv.x * 2 - 1, 1 - screen_uv.y * 2};
        const Vec2f focal_length{projection.column[0].x, projection.column[1].y};
        if (skewed()) {
            const Vec2 clip = orthographic() ? device - projection.column[3].xy() : device * distance;
            return {unscaled(clip + projection.column[2].xy() * distance), -distance};
        }
        if (orthographic()) return {(device - projection.column[3].xy()) * (1.0f / focal_length), -distance};
        return {(device + projection.column[2].xy()) * (1.0f / focal_length) * distance, -distance};
    }

    /// In view space, the way that the ray through `screen_uv` runs for each unit of eye depth.
    Vec3 view_ray(const Vec2& screen_uv) const {
        return orthographic() ? Vec3(parallel_ray()) : view_position(screen_uv, 1);
    }

    /// The point in the world that is seen at `screen_uv`, from a value of the depth buffer.
    Vec3 world_position(const Vec2& screen_uv, const Float& depth) const {
        return transform_point(camera_to_world, view_position(screen_uv, eye_depth(screen_uv, depth)));
    }

private:
    /// Whether the projection turns or shears the image.
    bool skewed() const {
        return projection.column[0].y != 0 || projection.column[1].x != 0 ||
               (orthographic() && projection.column[2].xy() != Vec2f());
    }
    float area_scale() const {
        return projection.column[0].x * projection.column[1].y - projection.column[1].x * projection.column[0].y;
    }
    /// Undoes the upper left 2x2 of the projection.
    template <class Number>
    Vector<Number, 2> unscaled(const Vector<Number, 2>& clip) const {
        const Vec4f &x = projection.column[0], &y = projection.column[1];
        return Vector<Number, 2>{clip.x * y.y - clip.y * y.x, clip.y * x.x - clip.x * x.y} * (1 / area_scale());
    }
    Vec2f depth_slope() const { return {projection.column[0].z, projection.column[1].z}; }
    // For an orthographic camera: the way that all its rays run, and how depth changes along them.
    Vec3f parallel_ray() const { return {skewed() ? unscaled(projection.column[2].xy()) : Vec2f(), -1}; }
    float depth_along_ray() const { return dot(depth_slope(), parallel_ray().xy()) - projection.column[2].z; }
};

/// From clip space to the uv of a texture that covers the screen.
inline Vec2 to_screen_uv(const Vec4& clip) { return Vec2{clip.x, -clip.y} / clip.w * 0.5f + 0.5f; }

/// A motion vector, from a point's places in clip space. What was behind the camera came from far off the screen, on
/// its own side.
inline Vec4 motion_between(const Vec4& previous, const Vec4& now) {
    const Vec2 motion = to_screen_uv(now) - to_screen_uv({previous.xyz(), max(previous.w, now.w * 1e-3f)});
    return {motion, 0, 1};
}

/// The camera's matrix without its jitter, now and one frame earlier.
struct MotionInputs {
    Mat4f view_projection, previous_view_projection;

    static void declare(Properties<MotionInputs>& properties) {
        properties.add("unjittered_view_projection", &MotionInputs::view_projection, "World to clip space").automatic();
        properties.add("previous_view_projection", &MotionInputs::previous_view_projection, "A frame earlier")
            .automatic();
    }
};

/// A vertex in world space. Its normal and tangent are unit vectors, or zero if the mesh has none.
struct WorldVertex {
    Vec3 position;
    Vec3 normal;
    Vec4 tangent;
};

/// Applies the transform of a vertex's instance, if there are any.
inline Vec3 instance_position(const StructuredBuffer<Mat4f>& transforms, const Vertex& in, const Vec3& position) {
    return transforms.size() > 0 ? transform_point(transforms.read(in.instance_id), position) : position;
}

/// The zero vector stays zero.
inline Vec3 normalize_or_zero(const Vec3& v) { return v * rsqrt(max(dot(v, v), 1e-36f)); }

struct ObjectInputs {
    Mat4f object_to_world, normal_to_world;
    StructuredBuffer<Mat4f> instance_transforms;

    static void declare(Properties<ObjectInputs>& properties) {
        properties.add("object_to_world", &ObjectInputs::object_to_world, "The object's transform").automatic();
        properties.add("normal_to_world", &ObjectInputs::normal_to_world, "The same for normals").automatic();
        properties.add("instance_transforms", &ObjectInputs::instance_transforms, "Each instance's transform")
            .automatic();
    }

    /// Every shader that places its vertices with this gets the very same depths, so one pass can draw over another.
    WorldVertex to_world(const Vertex& in) const {
        WorldVertex local{in.position.xyz(), in.normal, in.tangent};
        if (instance_transforms.size() > 0) local = instanced(local, instance_transforms.read(in.instance_id));
        const auto& axes = object_to_world.column;
        const float handedness = dot(cross(axes[0].xyz(), axes[1].xyz()), axes[2].xyz()) < 0 ? -1.0f : 1.0f;
        return {transform_point(object_to_world, local.position),
                normalize_or_zero(transform_direction(normal_to_world, local.normal)),
                {normalize_or_zero(transform_direction(object_to_world, local.tangent.xyz())),
                 local.tangent.w * handedness}};
    }

private:
    static WorldVertex instanced(const WorldVertex& v, const Mat4& m) {
        const Vec3 x = m.column[0].xyz(), y = m.column[1].xyz(), z = m.column[2].xyz();
        const Float handedness = select(dot(cross(x, y), z) < 0, -1, 1);
        const Vec3 normal = cross(y, z) * v.normal.x + cross(z, x) * v.normal.y + cross(x, y) * v.normal.z;
        return {transform_point(m, v.position),
                normal * handedness,
                {transform_direction(m, v.tangent.xyz()), v.tangent.w * handedness}};
    }
};

struct FogInputs {
    int mode = static_cast<int>(FogMode::none);
    Vec3f color;
    float start = 0, end = 1, density = 0;

    static void declare(Properties<FogInputs>& properties) {
        properties.add("fog_mode", &FogInputs::mode, "A FogMode").automatic();
        properties.add("fog_color", &FogInputs::color, "The fog's colour").automatic();
        properties.add("fog_start", &FogInputs::start, "Where linear fog starts").automatic();
        properties.add("fog_end", &FogInputs::end, "Where linear fog is complete").automatic();
        properties.add("fog_density", &FogInputs::density, "Of exponential fog").automatic();
    }

    /// How much of a surface's own colour is left at an eye depth.
    Float visibility(const Float& distance) const {
        const Float optical_depth = density * distance;
        switch (static_cast<FogMode>(mode)) {
            case FogMode::linear: return saturate((end - distance) / (end - start));
            case FogMode::exponential: return saturate(exp(-optical_depth));
            case FogMode::exponential_squared: return saturate(exp(-optical_depth * optical_depth));
            case FogMode::none: break;
        }
        return 1;
    }

    Vec3 apply(const Vec3& rgb, const Float& distance) const {
        return static_cast<FogMode>(mode) == FogMode::none ? rgb : mix(color, rgb, visibility(distance));
    }
};

/// The base of a shader for blits. It has no varyings: its fragments sample at `screen_uv`.
struct FullScreenShader {
    struct Varyings {};
    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {}}; }
};

/// A material of one pass, for a shader that only its own feature uses.
template <class Functor>
std::shared_ptr<Material> material_of(const std::string& name, PropertyValues values = {},
                                      const RenderState& state = {}) {
    return make_material(make_shader(make_program<Functor>(name), "", state), std::move(values));
}

}  // namespace TESSERA_ISA
}  // namespace tessera
