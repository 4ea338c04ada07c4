// Render state and samplers. Each list of names is in the order of its enum.
#include "scenes/read_values.h"

namespace tessera {
namespace {

Field compare_field(const std::string& key, Compare& into) {
    return choice_field(key, into,
                        {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"});
}

Fields equation_fields(BlendEquation& equation) {
    const std::vector<std::string> factors = {"zero",
                                              "one",
                                              "src_color",
                                              "one_minus_src_color",
                                              "dst_color",
                                              "one_minus_dst_color",
                                              "src_alpha",
                                              "one_minus_src_alpha",
                                              "dst_alpha",
                                              "one_minus_dst_alpha",
                                              "src_alpha_saturate",
                                              "constant_color",
                                              "one_minus_constant_color",
                                              "constant_alpha",
                                              "one_minus_constant_alpha"};
    return {choice_field("src", equation.src, factors), choice_field("dst", equation.dst, factors),
            choice_field("op", equation.op, {"add", "subtract", "reverse_subtract", "min", "max"})};
}

void read_blend(const Node& node, Blend& blend) {
    if (node.is_text()) {
        constexpr Blend presets[] = {{}, Blend::over(), Blend::premultiplied(), Blend::additive(), Blend::multiply()};
        blend = presets[node.choice("blend", {"off", "alpha", "premultiplied", "additive", "multiply"})];
        return;
    }
    // What is said of the colour holds for alpha too, unless alpha has an equation of its own.
    const Field own_alpha{"alpha", [&](const Node& alpha) { alpha.read(equation_fields(blend.alpha)); }};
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
    return {{"blend",
             [=](const Node& value) {
                 for (ColorTargetState& target : targets) read_blend(value, target.blend);
             }},
            {"color_mask", [=](const Node& value) {
                 for (ColorTargetState& target : targets) target.write_mask = read_color_mask(value);
             }}};
}

Fields stencil_fields(Stencil& stencil) {
    const std::vector<std::string> operations = {
        "keep", "zero", "replace", "increment_clamp", "decrement_clamp", "invert", "increment_wrap", "decrement_wrap"};
    return {integer_field("ref", stencil.ref, 0, 255),
            integer_field("read_mask", stencil.read_mask, 0, 255),
            integer_field("write_mask", stencil.write_mask, 0, 255),
            compare_field("compare", stencil.compare),
            choice_field("pass", stencil.pass, operations),
            choice_field("fail", stencil.fail, operations),
            choice_field("depth_fail", stencil.depth_fail, operations)};
}

}  // namespace

void read_state(const Node& node, RenderState& state) {
    const auto read_bias = [&](const Node& bias) {
        bias.read({real_field("constant", state.depth_bias.constant), real_field("slope", state.depth_bias.slope)});
    };
    const auto read_stencil = [&](const Node& stencil) {
        stencil.read(stencil_fields(state.stencil_front) + stencil_fields(state.stencil_back) +
                     Fields{{"back", [&](const Node& back) { back.read(stencil_fields(state.stencil_back)); }}});
    };
    const auto read_targets = [&](const Node& list) {
        if (list.size() > state.targets.size()) list.fail("there are at most 8 colour targets");
        for (size_t i = 0; i < list.size(); ++i) list[i].read(output_fields({&state.targets[i], 1}));
    };
    node.read(output_fields(state.targets) + Fields{{"targets", read_targets},
                                                    choice_field("cull", state.cull, {"none", "back", "front"}),
                                                    choice_field("front_face", state.front_face, {"ccw", "cw"}),
                                                    compare_field("depth_test", state.depth_test),
                                                    boolean_field("depth_write", state.depth_write),
                                                    {"depth_bias", read_bias},
                                                    {"stencil", read_stencil},
                                                    parsed_field("blend_constant", state.blend_constant,
                                                                 [](const Node& value) { return value.numbers(3, 4); }),
                                                    boolean_field("alpha_to_coverage", state.alpha_to_coverage)});
}

Fields sampler_fields(Sampler& sampler) {
    const auto read_filter = [&sampler](const Node& value) {
        const size_t filter = value.choice("filter", {"point", "bilinear", "trilinear"});
        sampler.magnify = sampler.minify = filter == 0 ? Filter::point : Filter::linear;
        sampler.mip = filter == 2 ? MipFilter::linear : MipFilter::nearest;
    };
    const auto read_wrap = [&sampler](const Node& value) {
        for (size_t axis = 0; axis < sampler.wrap.size(); ++axis) {
            const Node mode = value.is_array() ? value[std::min(axis, std::max<size_t>(value.size(), 1) - 1)] : value;
            sampler.wrap[axis] = mode.choice<Wrap>("wrap", {"repeat", "clamp", "mirror"});
        }
    };
    return {{"filter", read_filter},
            {"wrap", read_wrap},
            integer_field("anisotropy", sampler.anisotropy, 1, max_anisotropy),
            compare_field("compare", sampler.compare)};
}

}  // namespace tessera
