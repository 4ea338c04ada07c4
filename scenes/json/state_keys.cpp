#include "scenes/json/state_keys.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "scenes/json/state_names.h"

namespace tessera {
namespace {

using Written = nlohmann::ordered_json;

struct StateKey {
    Field field;
    /// Null leaves the key out.
    std::function<Written()> write;
};

using StateKeys = std::vector<StateKey>;

StateKeys operator+(StateKeys keys, const StateKeys& more) {
    keys.insert(keys.end(), more.begin(), more.end());
    return keys;
}

Fields fields_of(const StateKeys& keys) {
    Fields fields;
    for (const StateKey& key : keys) fields.push_back(key.field);
    return fields;
}

Written written(const StateKeys& keys) {
    Written json = Written::object();
    for (const StateKey& key : keys) {
        if (Written value = key.write(); !value.is_null()) json[key.field.key] = std::move(value);
    }
    return json;
}

/// With only the digits that a float needs.
Written written(float number) {
    return std::isfinite(number) ? Written(Written::parse(fmt::format("{}", number)).get<double>()) : Written();
}

StateKey written_if(bool wanted, StateKey key) {
    if (!wanted) key.write = [] { return Written(); };
    return key;
}

template <class Enum>
StateKey choice_key(const char* key, std::string_view help, Enum& value, const names::List& words) {
    return {choice_field(key, help, value, words), [&] { return Written(words[static_cast<size_t>(value)]); }};
}

template <class Integer>
StateKey integer_key(const char* key, std::string_view help, Integer& value, int lowest, int highest) {
    return {integer_field(key, help, value, lowest, highest), [&] { return Written(value); }};
}

StateKey boolean_key(const char* key, std::string_view help, bool& value) {
    return {boolean_field(key, help, value), [&] { return Written(value); }};
}

StateKey real_key(const char* key, std::string_view help, float& value) {
    return {real_field(key, help, value), [&] { return written(value); }};
}

/// An object whose own keys `keys_of` gives.
template <class Part>
StateKey object_key(const char* key, std::string_view help, Part& part, StateKeys (*keys_of)(Part&)) {
    return {{key, "object", help, [&part, keys_of](const Node& node) { node.read(fields_of(keys_of(part))); }},
            [&part, keys_of] { return written(keys_of(part)); }};
}

StateKeys equation_keys(BlendEquation& equation) {
    return {choice_key("src", "Multiplies the shader's colour", equation.src, names::blend_factor),
            choice_key("dst", "Multiplies the target's", equation.dst, names::blend_factor),
            choice_key("op", "Joins the two", equation.op, names::blend_op)};
}

StateKeys blend_keys(Blend& blend) {
    return equation_keys(blend.color) +
           StateKeys{object_key("alpha", "An equation of its own for alpha", blend.alpha, equation_keys)};
}

void read_blend(const Node& node, Blend& blend) {
    if (node.is_text()) {
        constexpr Blend presets[] = {{}, Blend::over(), Blend::premultiplied(), Blend::additive(), Blend::multiply()};
        blend = presets[node.choice("blend", names::blend_preset)];
        return;
    }
    // What is said of the colour holds for alpha too, unless alpha has an equation of its own.
    node.read(fields_of(blend_keys(blend) + (node.find("alpha") ? StateKeys() : equation_keys(blend.alpha))));
}

constexpr std::string_view channel_letters = "rgba";

uint8_t read_color_mask(const Node& node) {
    unsigned mask = 0;
    for (const char letter : node.text()) {
        const size_t channel = channel_letters.find(letter);
        if (channel == std::string_view::npos) node.fail("a colour mask is made of the letters r, g, b and a");
        mask |= 1U << channel;
    }
    return static_cast<uint8_t>(mask);
}

Written written_color_mask(unsigned mask) {
    std::string letters;
    for (size_t c = 0; c < channel_letters.size(); ++c) letters.append(mask >> c & 1, channel_letters[c]);
    return letters;
}

/// They are read into all these targets, and written from the first.
StateKeys output_keys(std::span<ColorTargetState> targets) {
    const auto read_blends = [=](const Node& value) {
        for (ColorTargetState& target : targets) read_blend(value, target.blend);
    };
    const auto read_masks = [=](const Node& value) {
        for (ColorTargetState& target : targets) target.write_mask = read_color_mask(value);
    };
    return {{{"blend", "text|object", "A preset, or an equation", read_blends, Field::optional, names::blend_preset},
             [=] { return targets[0].blend.enabled() ? written(blend_keys(targets[0].blend)) : Written("off"); }},
            {{"color_mask", "text", "The channels that are written, as letters of rgba", read_masks},
             [=] { return written_color_mask(targets[0].write_mask); }}};
}

/// The keys for all targets at once, and the list with an entry for each.
StateKeys target_keys(std::span<ColorTargetState> targets) {
    const auto read_each = [=](const Node& list) {
        if (list.size() > targets.size()) list.fail(fmt::format("there are at most {} colour targets", targets.size()));
        for (size_t i = 0; i < list.size(); ++i) list[i].read(fields_of(output_keys(targets.subspan(i, 1))));
    };
    const auto write_each = [=] {
        Written list;
        for (size_t i = 0; i < targets.size(); ++i) list.push_back(written(output_keys(targets.subspan(i, 1))));
        return list;
    };
    const bool alike = std::ranges::count(targets, targets[0]) == std::ssize(targets);
    StateKeys keys;
    for (const StateKey& key : output_keys(targets)) keys.push_back(written_if(alike, key));
    keys.push_back(written_if(
        !alike, {{"targets", "object[]", "Blending and masks for each colour target", read_each}, write_each}));
    return keys;
}

StateKeys bias_keys(DepthBias& bias) {
    return {real_key("constant", "In the smallest steps of depth", bias.constant),
            real_key("slope", "Times the depth's steepest change in a pixel", bias.slope)};
}

StateKeys face_keys(Stencil& stencil) {
    return {integer_key("ref", "Is compared with the stored value, and replaces it", stencil.ref, 0, 255),
            integer_key("read_mask", "The bits that are compared", stencil.read_mask, 0, 255),
            integer_key("write_mask", "The bits that are written", stencil.write_mask, 0, 255),
            choice_key("compare", "With ref on the left", stencil.compare, names::compare),
            choice_key("pass", "If both tests pass", stencil.pass, names::stencil_op),
            choice_key("fail", "If the stencil test fails", stencil.fail, names::stencil_op),
            choice_key("depth_fail", "If only the depth test fails", stencil.depth_fail, names::stencil_op)};
}

/// Its own keys hold for both faces, and then those under `back` for back faces.
StateKey stencil_key(Stencil& front, Stencil& back) {
    const auto back_key = [&] {
        return StateKeys{written_if(back != front, object_key("back", "What differs for back faces", back, face_keys))};
    };
    const auto read = [&, back_key](const Node& node) {
        node.read(fields_of(face_keys(front) + face_keys(back) + back_key()));
    };
    return written_if(front.enabled() || back.enabled(),
                      {{"stencil", "object", "The stencil test", read},
                       [&, back_key] { return written(face_keys(front) + back_key()); }});
}

StateKey constant_key(Vec4f& color) {
    return {parsed_field("blend_constant", "vector", "For the constant blend factors", color,
                         [](const Node& value) { return value.numbers(3, 4); }),
            [&] {
                return Written{written(color.x), written(color.y), written(color.z), written(color.w)};
            }};
}

/// Those that few draws have, and which are written only if they are set.
StateKeys raster_keys(RenderState& state) {
    return {
        written_if(
            state.depth_clamp,
            boolean_key("depth_clamp", "Whether what lies beyond the near and far planes is drawn", state.depth_clamp)),
        written_if(state.fill != PolygonMode::solid,
                   choice_key("fill", "What is drawn of a triangle", state.fill, names::polygon_mode)),
        written_if(state.point_size != 1,
                   real_key("point_size", "In pixels, unless the shader gives one", state.point_size)),
        written_if(
            state.clip_distances != RenderState().clip_distances,
            integer_key("clip_distances", "A bit for each of the shader's that counts", state.clip_distances, 0, 255)),
        written_if(state.sample_mask != RenderState().sample_mask,
                   integer_key("sample_mask", "A bit for each sample that may be covered", state.sample_mask, 0, 255)),
        written_if(state.sample_shading,
                   boolean_key("sample_shading", "Whether the shader runs for each sample", state.sample_shading))};
}

// These two name every member, so that one which is added without a key does not compile.

StateKeys state_keys(RenderState& state) {
    auto& [cull, front_face, depth_test, depth_write, depth_bias, stencil_front, stencil_back, targets, blend_constant,
           alpha_to_coverage, alpha_to_one, depth_clamp, clip_distances, fill, point_size, sample_mask,
           sample_shading] = state;
    return StateKeys{
               choice_key("cull", "Which faces are left out", cull, names::cull),
               choice_key("front_face", "The winding of a front face, on the image", front_face, names::front_face),
               choice_key("depth_test", "With the fragment's depth on the left", depth_test, names::compare),
               boolean_key("depth_write", "Whether depth is stored", depth_write)} +
           target_keys(targets) +
           StateKeys{
               written_if(depth_bias != DepthBias{},
                          object_key("depth_bias", "Moves triangles away from the viewer", depth_bias, bias_keys)),
               stencil_key(stencil_front, stencil_back),
               written_if(blend_constant != Vec4f(), constant_key(blend_constant)),
               written_if(alpha_to_coverage,
                          boolean_key("alpha_to_coverage", "Whether alpha decides how many samples are covered",
                                      alpha_to_coverage)),
               written_if(alpha_to_one,
                          boolean_key("alpha_to_one", "Whether alpha is then replaced by 1", alpha_to_one))} +
           raster_keys(state);
}

StateKeys sampler_keys(Sampler& sampler) {
    auto& [magnify, minify, mip, wrap, anisotropy, compare, level_bias, min_level, max_level, border_color] = sampler;
    const auto read_filter = [&sampler](const Node& value) {
        constexpr Sampler presets[] = {Sampler::point({}), Sampler::bilinear({}), Sampler::trilinear({})};
        const Sampler& preset = presets[value.choice("filter", names::filter_preset)];
        std::tie(sampler.magnify, sampler.minify, sampler.mip) = std::tie(preset.magnify, preset.minify, preset.mip);
    };
    const auto read_wrap = [axes = std::span(wrap)](const Node& value) {
        for (size_t axis = 0; axis < axes.size(); ++axis) {
            const Node mode = value.is_array() ? value[std::min(axis, std::max<size_t>(value.size(), 1) - 1)] : value;
            axes[axis] = mode.choice<Wrap>("wrap", names::wrap);
        }
    };
    const auto write_wrap = [axes = std::span(wrap)] {
        Written list;
        for (const Wrap mode : axes) list.push_back(names::wrap[static_cast<size_t>(mode)]);
        return list;
    };
    const auto write_border = [&sampler] {
        Written list;
        for (int c = 0; c < 4; ++c) list.push_back(written(sampler.border_color[c]));
        return list;
    };
    const auto read_border = [](const Node& value) {
        return value.is_number() ? Vec4f(value.real()) : value.numbers(3, 4);
    };
    return {
        written_if(false, {{"filter", "text", "Sets the next three; bilinear takes the nearest mip level", read_filter,
                            Field::optional, names::filter_preset},
                           {}}),
        choice_key("magnify", "Where a texel is larger than a pixel", magnify, names::filter),
        choice_key("minify", "Where it is smaller", minify, names::filter),
        choice_key("mip", "Between mip levels", mip, names::mip_filter),
        {{"wrap", "wrap|wrap[]", "For all axes, or for each", read_wrap}, write_wrap},
        written_if(std::ranges::count(wrap, Wrap::border) > 0,
                   {parsed_field("border_color", "number|vector", "What a shader reads outside a border wrap",
                                 border_color, read_border),
                    write_border}),
        written_if(level_bias != 0, real_key("level_bias", "Is added to every level of detail", level_bias)),
        written_if(min_level != Sampler().min_level, real_key("min_level", "The lowest level of detail", min_level)),
        written_if(max_level != Sampler().max_level, real_key("max_level", "The highest level of detail", max_level)),
        written_if(anisotropy > 1,
                   integer_key("anisotropy", "The most taps along a slanted footprint", anisotropy, 1, max_anisotropy)),
        written_if(
            compare != Sampler().compare,
            choice_key("compare", "For comparison sampling, with the reference on the left", compare, names::compare))};
}

}  // namespace

void read_state(const Node& node, RenderState& state) { node.read(fields_of(state_keys(state))); }
Fields sampler_fields(Sampler& sampler) { return fields_of(sampler_keys(sampler)); }

Written json_of_state(RenderState state) { return written(state_keys(state)); }
Written json_of_sampler(Sampler sampler) { return written(sampler_keys(sampler)); }

}  // namespace tessera
