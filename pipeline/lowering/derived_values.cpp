#include "pipeline/lowering/derived_values.h"

#include <cmath>

#include "pipeline/lowering/viewer.h"

namespace tessera {
namespace {

using In = const DrawSurroundings&;

/// Without a camera, it is the identity.
Mat4f global_matrix(In in, const std::string& name) {
    const std::optional<Value> value = in.resources.names.global(name);
    const Mat4f* matrix = value ? std::get_if<Mat4f>(&*value) : nullptr;
    return matrix != nullptr ? *matrix : Mat4f();
}

/// A global that leads to Tessera's clip space, so that it leads to the shader's.
Mat4f to_clip(In in, const std::string& name) {
    return in_conventions(global_matrix(in, name), in.shader.conventions, in.shader.flips_depth);
}

Mat4f object_to_world(In in) { return in.placement != nullptr ? in.placement->to_world : Mat4f(); }
Mat4f view(In in) { return global_matrix(in, "view"); }
Mat4f object_to_view(In in) { return view(in) * object_to_world(in); }
Mat4f projection(In in) { return to_clip(in, "projection"); }
Mat4f view_projection(In in) { return to_clip(in, "view_projection"); }
Mat4f unjittered_view_projection(In in) { return to_clip(in, "unjittered_view_projection"); }
Mat4f previous_view_projection(In in) { return to_clip(in, "previous_view_projection"); }

/// A blit brings its own matrix, since its triangle is in the shader's clip space already.
Mat4f object_to_clip(In in) {
    const auto own = in.draw_values.find("view_projection");
    const Mat4f* given = own != in.draw_values.end() ? std::get_if<Mat4f>(&own->second) : nullptr;
    return (given != nullptr ? *given : view_projection(in)) * object_to_world(in);
}

/// The inverse transpose, with its scale, where that exists.
Mat4f normal_to_view(In in) {
    Mat4f turn = object_to_view(in);
    turn.column[3] = {0, 0, 0, 1};
    const Mat4f exact = transpose(inverse(turn));
    const auto is_finite = [](const Vec4f& column) { return std::isfinite(dot(column, Vec4f())); };
    return std::ranges::all_of(exact.column, is_finite) ? exact : normal_matrix(turn);
}

template <Mat4f (*Matrix)(In)>
Value as_is(In in) {
    return Matrix(in);
}

template <Mat4f (*Matrix)(In)>
Value inverted(In in) {
    return inverse(Matrix(in));
}

Value camera_position(In in) { return global_matrix(in, viewer_to_world).column[3]; }

/// A dispatch has no target, and gets the size that a new one would have.
Value target_size(In in) {
    const BoundTargets::Binding& bound = in.resources.bound.binding();
    const std::optional<TargetRef> target = bound.colors.empty() ? bound.depth : bound.colors.front();
    if (in.placement == nullptr || !target) return Vec4f{Vec2f(in.resources.default_size()), 1, 1};
    const Image& image = in.resources.names.image(target->name);
    image.check(target->part);
    const Plane plane = image.plane(target->part);
    return Vec4f{Vec2f(Vec2i{plane.width, plane.height}), 1, 1};
}

Value seconds(In in) { return in.times.now; }
Value time_step(In in) { return 1 / in.times.fps; }
Value fps(In in) { return in.times.fps; }
Value frame_number(In in) { return std::clamp<double>(std::round(in.times.now * in.times.fps), INT32_MIN, INT32_MAX); }
Value channel_times(In in) { return Vec4f(static_cast<float>(in.times.now)); }
/// The year, the month from 0, the day and the seconds since midnight. No clock may change a picture.
Value date(In in) { return Vec4f{2000, 0, 1, static_cast<float>(in.times.now)}; }
Value mouse(In /*in*/) { return Vec4f(0); }

template <int Number>
Value constant(In /*in*/) {
    return Number;
}

constexpr PropertyType matrix = PropertyType::matrix, vector = PropertyType::vector4, number = PropertyType::number;

constexpr DerivedValue table[] = {
    {"object_to_clip", matrix, as_is<object_to_clip>, DerivedValue::placed},
    {"object_to_view", matrix, as_is<object_to_view>, DerivedValue::placed},
    {"normal_to_view", matrix, as_is<normal_to_view>, DerivedValue::placed},
    {"clip_to_object", matrix, inverted<object_to_clip>, DerivedValue::placed},
    {"view_to_object", matrix, inverted<object_to_view>, DerivedValue::placed},
    {"world_to_object", matrix, inverted<object_to_world>, DerivedValue::placed},
    {"view", matrix, as_is<view>, DerivedValue::global},
    {"projection", matrix, as_is<projection>, DerivedValue::global},
    {"view_projection", matrix, as_is<view_projection>, DerivedValue::global},
    {"unjittered_view_projection", matrix, as_is<unjittered_view_projection>, DerivedValue::global},
    {"previous_view_projection", matrix, as_is<previous_view_projection>, DerivedValue::global},
    {"inverse_view", matrix, inverted<view>},
    {"inverse_projection", matrix, inverted<projection>},
    {"inverse_view_projection", matrix, inverted<view_projection>},
    {"camera_position", vector, camera_position},
    {"target_size", vector, target_size},
    {"time_step", number, time_step},
    {"frame_number", number, frame_number},
    {"reversed_z", number, [](In in) -> Value { return in.resources.reversed_z != in.shader.flips_depth; }},

    {"gl_ModelViewProjectionMatrix", matrix, as_is<object_to_clip>, DerivedValue::placed},
    {"gl_ModelViewMatrix", matrix, as_is<object_to_view>, DerivedValue::placed},
    {"gl_NormalMatrix", matrix, as_is<normal_to_view>, DerivedValue::placed},
    {"gl_ProjectionMatrix", matrix, as_is<projection>},
    {"gl_ModelViewProjectionMatrixInverse", matrix, inverted<object_to_clip>, DerivedValue::placed},
    {"gl_ModelViewMatrixInverse", matrix, inverted<object_to_view>, DerivedValue::placed},
    {"gl_ModelViewMatrixInverseTranspose", matrix,
     [](In in) -> Value { return transpose(inverse(object_to_view(in))); }, DerivedValue::placed},
    {"gl_ProjectionMatrixInverse", matrix, inverted<projection>},

    {"iResolution", vector, target_size},
    {"iTime", number, seconds},
    {"iGlobalTime", number, seconds},
    {"iTimeDelta", number, time_step},
    {"iFrame", number, frame_number},
    {"iFrameRate", number, fps},
    {"iMouse", vector, mouse},
    {"iDate", vector, date},
    {"iSampleRate", number, constant<44100>},
    {"iChannelTime", vector, channel_times},

    {"u_resolution", vector, target_size},
    {"u_time", number, seconds},
    {"u_delta", number, time_step},
    {"u_frame", number, frame_number},
    {"u_mouse", vector, mouse},
    {"u_date", vector, date},
    {"u_pixelDensity", number, constant<1>},
};

}  // namespace

Mat4f in_conventions(Mat4f to_clip, Conventions conventions, bool flips_depth) {
    if (flips_depth) to_clip = with_reversed_depth(to_clip);
    for (Vec4f& column : to_clip.column) {
        if (clip_y_is_down(conventions)) column.y = -column.y;
        if (clip_z_is_signed(conventions)) column.z = 2 * column.z - column.w;
    }
    return to_clip;
}

std::span<const DerivedValue> derived_values() { return table; }

const DerivedValue* derived_value_for(const PropertyInfo& property) {
    const bool is_bound = property.source != property.name;
    if (!is_bound && !property.lacks_default) return nullptr;
    const DerivedValue* found = std::ranges::find(table, property.source, &DerivedValue::name);
    return found != std::end(table) && (is_bound || can_fill(found->type, property)) ? found : nullptr;
}

bool can_fill(PropertyType type, const PropertyInfo& property) {
    if (is_resource(type) || is_resource(property.type)) return info(type).kind == info(property.type).kind;
    if (property.type != PropertyType::numbers)
        return std::min(info(type).components, 2) == std::min(info(property.type).components, 2);
    const NumberLayout& layout = property.layout;
    // Some compilers make a matrix an array of its columns.
    if (type == matrix) return layout.rows > 1 && (layout.columns > 1) != (layout.elements > 1);
    if (layout.columns > 1) return false;
    return info(type).components == 1 ? layout.count() == 1 : layout.count() > 1 && layout.count() <= 4;
}

Value fitted(const Value& value, const PropertyInfo& property) {
    const NumberLayout& layout = property.layout;
    if (property.type != PropertyType::numbers || layout.elements == 1 || layout.columns > 1) return value;
    std::vector<double> numbers;
    const auto add = [&](const Vec4f& four) { numbers.insert(numbers.end(), {four.x, four.y, four.z, four.w}); };
    if (const auto* four = std::get_if<Vec4f>(&value)) add(*four);
    if (const auto* sixteen = std::get_if<Mat4f>(&value); sixteen != nullptr && layout.rows < 3)
        std::ranges::for_each(sixteen->column, add);
    if (numbers.empty()) return value;
    numbers.resize(std::min<size_t>(numbers.size() / layout.rows * layout.rows, layout.count()));
    return Value(std::move(numbers));
}

}  // namespace tessera
