// Render state and samplers.
#include "scenes/json/read_values.h"
#include "scenes/json/state_names.h"

namespace tessera {
namespace {

Fields equation_fields(BlendEquation& equation) {
    return {choice_field("src", "Multiplies the shader's colour", equation.src, names::blend_factor),
            choice_field("dst", "Multiplies the target's", equation.dst, names::blend_factor),
            choice_field("op", "Joins the two", equation.op, names::blend_op)};
}

const names::List blend_presets = {"off", "alpha", "premultiplied", "additive", "multiply"};
const names::List filters = {"point", "bilinear", "trilinear"};

void read_blend(const Node& node, Blend& blend) {
    if (node.is_text()) {
        constexpr Blend presets[] = {{}, Blend::over(), Blend::premultiplied(), Blend::additive(), Blend::multiply()};
        blend = presets[node.choice("blend", blend_presets)];
        return;
    }
    // What is said of the colour holds for alpha too, unless alpha has an equation of its own.
    const Field own_alpha{"alpha", "object", "An equation of its own for alpha",
                          [&](const Node& alpha) { alpha.read(equation_fields(blend.alpha)); }};
    node.read(equation_fields(blend.color) + Fields{own_alpha} +
              (node.find("alpha") ? Fields() : equation_fields(blend.alpha)));
}

uint8_t read_color_mask(const Node& node) {
    unsigned mask = 0;
    for (const char letter : node.text()) {
        const size_t channel = std::string_view("rgba").find(letter);
        if (channel == std::string_view::npos) node.fail("a colour mask is made of the letters r, g, b and a");
        mask |= 1U << channel;
    }
    return static_cast<uint8_t>(mask);
}

Fields output_fields(std::span<ColorTargetState> targets) {
    return {{"blend", "text|object", "A preset, or an equation",
             [=](const Node& value) {
                 for (ColorTargetState& target : targets) read_blend(value, target.blend);
             },
             Field::optional, blend_presets},
            {"color_mask", "text", "The channels that are written, as letters of rgba", [=](const Node& value) {
                 for (ColorTargetState& target : targets) target.write_mask = read_color_mask(value);
             }}};
}

Fields stencil_fields(Stencil& stencil) {
    return {integer_field("ref", "Is compared with the stored value, and replaces it", stencil.ref, 0, 255),
            integer_field("read_mask", "The bits that are compared", stencil.read_mask, 0, 255),
            integer_field("write_mask", "The bits that are written", stencil.write_mask, 0, 255),
            choice_field("compare", "With ref on the left", stencil.compare, names::compare),
            choice_field("pass", "If both tests pass", stencil.pass, names::stencil_op),
            choice_field("fail", "If the stencil test fails", stencil.fail, names::stencil_op),
            choice_field("depth_fail", "If only the depth test fails", stencil.depth_fail, names::stencil_op)};
}

}  // namespace

void read_state(const Node& node, RenderState& state) {
    const auto read_bias = [&](const Node& bias) {
        bias.read({real_field("constant", "In the smallest steps of depth", state.depth_bias.constant),
                   real_field("slope", "Times the depth's steepest change in a pixel", state.depth_bias.slope)});
    };
    const auto read_stencil = [&](const Node& stencil) {
        stencil.read(stencil_fields(state.stencil_front) + stencil_fields(state.stencil_back) +
                     Fields{{"back", "object", "What differs for back faces",
                             [&](const Node& back) { back.read(stencil_fields(state.stencil_back)); }}});
    };
    const auto read_targets = [&](const Node& list) {
        if (list.size() > state.targets.size()) list.fail("there are at most 8 colour targets");
        for (size_t i = 0; i < list.size(); ++i) list[i].read(output_fields({&state.targets[i], 1}));
    };
    node.read(
        output_fields(state.targets) +
        Fields{{"targets", "object[]", "Blending and masks for each colour target", read_targets},
               choice_field("cull", "Which faces are left out", state.cull, names::cull),
               choice_field("front_face", "The winding of a front face, on the image", state.front_face,
                            names::front_face),
               choice_field("depth_test", "With the fragment's depth on the left", state.depth_test, names::compare),
               boolean_field("depth_write", "Whether depth is stored", state.depth_write),
               {"depth_bias", "object", "Moves triangles away from the viewer", read_bias},
               {"stencil", "object", "The stencil test", read_stencil},
               parsed_field("blend_constant", "vector", "For the constant blend factors", state.blend_constant,
                            [](const Node& value) { return value.numbers(3, 4); }),
               boolean_field("alpha_to_coverage", "Whether alpha decides how many samples are covered",
                             state.alpha_to_coverage)});
}

Fields sampler_fields(Sampler& sampler) {
    const auto read_filter = [&sampler](const Node& value) {
        const size_t filter = value.choice("filter", filters);
        sampler.magnify = sampler.minify = filter == 0 ? Filter::point : Filter::linear;
        sampler.mip = filter == 2 ? MipFilter::linear : MipFilter::nearest;
    };
    const auto read_wrap = [&sampler](const Node& value) {
        for (size_t axis = 0; axis < sampler.wrap.size(); ++axis) {
            const Node mode = value.is_array() ? value[std::min(axis, std::max<size_t>(value.size(), 1) - 1)] : value;
            sampler.wrap[axis] = mode.choice<Wrap>("wrap", names::wrap);
        }
    };
    return {
        {"filter", "text", "Bilinear takes the nearest mip level", read_filter, Field::optional, filters},
        {"wrap", "wrap|wrap[]", "For all axes, or for each", read_wrap},
        integer_field("anisotropy", "The most taps along a slanted footprint", sampler.anisotropy, 1, max_anisotropy),
        choice_field("compare", "For comparison sampling, with the reference on the left", sampler.compare,
                     names::compare)};
}

}  // namespace tessera
