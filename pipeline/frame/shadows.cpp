// Shadow maps: cascades for a directional light, six faces for a point light and one view for a spot. All are layers
// of one image.
#include "pipeline/frame/shadows.h"

#include <cmath>

#include <fmt/core.h>

#include <tessera/core/host_math.h>

#include "core/parallel/parallel.h"
#include "pipeline/frame/camera_view.h"
#include "pipeline/frame/nearby_casters.h"
#include "pipeline/lowering/viewer.h"
#include "pipeline/unity/unity_draws.h"

namespace tessera {
namespace {

using Casters = std::vector<const PlacedObject*>;

/// Each view sees this many texels more on every side than it is used for, so that no filter reads past its edge.
constexpr float margin = 4;

struct PlannedView {
    op::SetViewProjection matrices;
    ShadowView data;
    DepthBias bias{};
};

class Planner {
public:
    Planner(const CameraView& camera, const PipelineSettings& settings, const Casters& casters)
        : camera_(camera),
          settings_(settings),
          casters_(casters),
          resolution_(static_cast<float>(settings.shadow_resolution)) {}

    /// None, if the camera sees nothing that the light reaches.
    std::vector<PlannedView> views_of(const Light& light, const LightData& placed) const {
        if (light.type == LightType::directional) return cascades(placed);
        if (!may_be_seen(reach_of(light), camera_.projection * camera_.view * pose_of(placed))) return {};
        if (light.type == LightType::spot)
            return perspective_views(light, {pose_of(placed)}, widened(1 / placed.cookie_scale));
        std::vector<Mat4f> faces;
        for (const Vec3f axis : {Vec3f{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}})
            faces.emplace_back(look_at({}, axis)).column[3] = {placed.position, 1};
        return perspective_views(light, faces, widened(1));
    }

private:
    float widened(float half_width) const { return half_width * resolution_ / (resolution_ - 2 * margin); }

    PlannedView planned(const Mat4f& pose, const Mat4f& projection, float half_width) const {
        const Mat4f view = inverse(pose);
        return {{view, projection}, {projection * view, -pose.column[2].xyz(), 2 * half_width / resolution_}};
    }

    /// A near plane costs depth precision the closer it is. So it comes closer than usual only for a caster there.
    std::vector<PlannedView> perspective_views(const Light& light, const std::vector<Mat4f>& poses, float slope) const {
        const auto fov = static_cast<float>(2 * host::atan2_degrees(slope, 1));
        const float usual_near = std::min(light.range / 100, 0.1f);
        const float to_near_corner = usual_near * std::sqrt(1 + 2 * slope * slope);
        const NearbyCasters nearby(casters_, poses.front().column[3].xyz(), to_near_corner);
        std::vector<PlannedView> views;
        for (const Mat4f& pose : poses) {
            float nearest = nearby.least_depth(inverse(pose), slope);
            if (nearby.has_unknown_shapes()) nearest = std::min(nearest, usual_near / 10);
            const bool is_closer = nearest < usual_near;
            const float near = is_closer ? std::max(nearest * 0.9f, usual_near / 100) : usual_near;
            views.push_back(planned(pose, perspective(fov, 1, near, light.range), slope));
            // Far from such a plane, rounding a depth moves a point by more than the light's own bias.
            if (is_closer) views.back().bias.constant = 4;
        }
        return views;
    }

    std::vector<PlannedView> cascades(const LightData& light) const {
        // Unity's splits. An orthographic camera sees all depths at one size, so its splits are even.
        constexpr float two[] = {1 / 3.0f, 1}, four[] = {1 / 15.0f, 3 / 15.0f, 7 / 15.0f, 1};
        const int count = settings_.shadow_cascades;
        const float last = std::min(settings_.shadow_distance, camera_.far);
        std::vector<PlannedView> views;
        for (int i = 0; i < count && last > camera_.near; ++i) {
            const float even = static_cast<float>(i + 1) / static_cast<float>(count);
            const float reach = mix(camera_.near, last,
                                    camera_.orthographic || count == 1 ? even
                                    : count == 2                       ? two[i]
                                                                       : four[i]);
            views.push_back(cascade(light, i == 0 ? camera_.near : views.back().data.reach, reach));
        }
        return views;
    }

    /// It is fitted to a sphere around a slice of the frustum, and moves by whole texels, so that shadows stand still
    /// while the camera turns and moves.
    PlannedView cascade(const LightData& light, float from, float to) const {
        const Sphere slice = sphere_around_slice(camera_, from, to);
        const float radius = widened(slice.radius);
        const float texel = 2 * radius / resolution_;

        Mat4f pose = pose_of(light);
        pose.column[3] = {0, 0, 0, 1};
        const Mat4f to_light = transpose(pose);
        const Vec3f center = transform_point(to_light, transform_point(camera_.camera_to_world, slice.center));
        const float top = std::max(center.z + radius, highest_caster(to_light) + texel);
        pose.column[3] =
            pose * Vec4f{std::round(center.x / texel) * texel, std::round(center.y / texel) * texel, top, 1};
        PlannedView view = planned(pose, orthographic(radius, 1, 0, top - center.z + radius), radius);
        view.data.reach = to;
        return view;
    }

    /// One whose vertices a shader or a buffer places may leave its bounds by as much as the shadows reach.
    float highest_caster(const Mat4f& to_light) const {
        Bounds all;
        for (const PlacedObject* caster : casters_) {
            const Mat4f matrix = to_light * caster->to_world;
            const Vec3f leeway{0, 0, caster->may_leave_bounds ? std::min(settings_.shadow_distance, camera_.far) : 0};
            for (int corner = 0; corner < 8; ++corner) {
                const Vec3f point = transform_point(matrix, caster->bounds().corner(corner));
                if (std::isfinite(point.z)) all.add(point + leeway);
            }
        }
        return all.high.z;
    }

    const CameraView& camera_;
    const PipelineSettings& settings_;
    const Casters& casters_;
    float resolution_;
};

Casters casters_among(std::span<const PlacedObject* const> objects, uint32_t layers) {
    Casters casters;
    for (const PlacedObject* placed : objects) {
        const Object& object = *placed->object;
        // In Unity a transparent shader casts shadows too, if it has the pass.
        if (object.cast_shadows && (layers >> object.layer & 1) != 0 &&
            (placed->material->effective_queue() <= queue::last_opaque || unity::is_unity(placed->material)) &&
            placed->material->shader->has_pass(tag::shadow_caster)) {
            casters.push_back(placed);
        }
    }
    return casters;
}

void draw_view(const FrameContext& frame, const PlannedView& view, const TargetRef& layer, const Casters& casters,
               const CameraView& camera) {
    frame.resources.bound.bind({.depth = layer});
    frame.lowering.run(op::Clear{.depth = 1.0f});
    frame.lowering.run(view.matrices);
    frame.resources.set_global(viewer_to_world, camera.camera_to_world);
    Casters seen = casters;
    parallel_ranges(seen.size(), objects_per_task, [&](size_t first, size_t end) {
        for (const PlacedObject*& caster : std::span(seen).subspan(first, end - first)) {
            if (caster->keeps_to_bounds && !may_be_seen(caster->bounds(), view.data.view_projection * caster->to_world))
                caster = nullptr;
        }
    });
    std::erase(seen, nullptr);
    frame.lowering.draw_each(seen, {.tag = tag::shadow_caster},
                             [&](RenderState& state) { state.depth_bias = view.bias; });
}

}  // namespace

void draw_shadows(const FrameContext& frame, const CameraView& view, uint32_t layers) {
    const std::vector<Light>& lights = frame.lights.lights;
    if (std::ranges::all_of(lights, [](const Light& light) { return light.shadows == Shadows::none; })) return;
    const PipelineSettings& settings = frame.scene.pipeline;
    const Casters casters = casters_among(frame.lowering.objects.all, layers);
    const Planner planner(view, settings, casters);

    std::vector<LightData> data = frame.lights.data;
    std::vector<PlannedView> views;
    for (size_t i = 0; i < lights.size(); ++i) {
        if (lights[i].shadows == Shadows::none) continue;
        data[i].first_shadow_view = static_cast<int>(views.size());
        for (PlannedView& planned : planner.views_of(lights[i], data[i])) {
            // A slanted caster is pushed back by as much as its depth changes under the filter, so it never shadows
            // itself.
            planned.bias.slope = lights[i].shadows == Shadows::hard ? 2 : 3.5f;
            views.push_back(planned);
            ++data[i].shadow_view_count;
        }
    }
    if (views.empty()) return;
    if (views.size() > max_image_layers) {
        throw Error(
            fmt::format("the lights need {} shadow maps, but there can be at most {}", views.size(), max_image_layers));
    }

    const char* const maps = "shadow_maps";
    frame.resources.create(maps,
                           {.format = Format::d32f,
                            .size = Vec2i(settings.shadow_resolution),
                            .kind = ImageKind::array,
                            .layers = static_cast<int>(views.size())},
                           Lifetime::camera);
    frame.resources.contents.promise_to_fill(maps);
    std::vector<ShadowView> view_data;
    for (const PlannedView& planned : views) {
        draw_view(frame, planned, {maps, {.layer = static_cast<int>(view_data.size())}}, casters, view);
        view_data.push_back(planned.data);
    }
    frame.resources.set_global("lights", std::make_shared<Buffer>(data));
    frame.resources.set_global("shadow_views", std::make_shared<Buffer>(view_data));
    frame.resources.set_global("shadow_distance", settings.shadow_distance);
}

}  // namespace tessera
