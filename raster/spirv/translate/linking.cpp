#include "raster/spirv/translate/linking.h"

#include <fmt/core.h>

#include "raster/spirv/translate/stage_inputs.h"

namespace tessera::spirv {

Link::Link(StageTranslator& stage, const WantedInputs& wanted) : stage_(stage), wanted_(wanted) {
    for (const Wanted& number : wanted.numbers) {
        const Port& input = number.port;
        // OpenGL's old varyings are members of this block only where they come in arrays.
        constexpr std::string_view block = "gl_PerVertex.";
        std::optional<Source> source;
        if (input.name.starts_with(block)) source = find(number, std::string_view(input.name).substr(block.size()));
        if (!source) source = find(number, input.name);
        // Built-ins, and those old varyings, need not be written.
        if (!source && !input.built_in && !input.name.starts_with("gl_")) {
            throw Error({wanted.file}, fmt::format(R"(it reads the input "{}", which is no output of {})", input.name,
                                                   stage.t.module.file()));
        }
        sources_.push_back(source.value_or(Source{}));
    }
}

std::optional<Link::Source> Link::find(const Wanted& wanted, std::string_view name) const {
    const Port& input = wanted.port;
    stage_.t.builder.spend(stage_.outputs.size() / 64);
    for (const Port& output : stage_.outputs) {
        if (output.built_in != input.built_in || output.is_per_patch != input.is_per_patch) continue;
        if (input.built_in) {
            if (output.element == input.element && wanted.index < output.size) return Source{&output, wanted.index};
            continue;
        }
        const bool by_location = input.location && output.location;
        const uint32_t index = by_location ? input.component + wanted.index - output.component : wanted.index;
        if (by_location ? input.location != output.location || index >= output.size : name != output.name) continue;
        if (output.type == input.type && (by_location || output.size == input.size)) return Source{&output, index};
        throw Error({wanted_.file},
                    fmt::format(R"(it reads the input "{}", but the output "{}" of {} has another type)", input.name,
                                output.name, stage_.t.module.file()));
    }
    return std::nullopt;
}

void Link::write(uint32_t first) const {
    Builder& builder = stage_.t.builder;
    for (uint32_t number = 0; number < sources_.size(); ++number) {
        const auto& [output, index] = sources_[number];
        const Wanted& wanted = wanted_.numbers[number];
        Word word = output != nullptr ? stage_.word_of(*output, index, wanted.vertex) : builder.bits(0);
        // A geometry stage that gives its primitives no ids hands on the one that it got.
        if (wanted.port.built_in == spv::BuiltInPrimitiveId && output == nullptr)
            word = built_in_input(stage_.t, spv::BuiltInPrimitiveId, {})->front();
        // What is not interpolated on its way keeps its bits, so its NaNs must be the same on every processor.
        const bool is_copied = wanted.port.is_flat || wanted.port.vertex_count > 0 || wanted.port.is_per_patch;
        if (is_copied && wanted.port.type == NumberType::real) word = builder.stable_bits(word);
        builder.output(Area::outputs, first + number, word);
    }
}

RasterLink::RasterLink(StageTranslator& stage, const WantedInputs& varyings, ProgramInterface& interface)
    : stage_(stage), varyings_(stage, varyings), first_own_(4 + interface.varying_count) {
    const auto add_varying = [&] {
        if (interface.varying_count < max_varyings) return interface.varying_count++;
        throw Error(fmt::format("its varyings, distances and layer have over {} numbers", max_varyings));
    };
    const auto add_own = [&](const Port& port) {
        own_.push_back(&port);
        return add_varying();
    };
    const Port* point_size = nullptr;
    for (const Port& port : stage.outputs) {
        if ((!port.built_in && port.name != "gl_ClipVertex") || !stage.is_written(port)) continue;
        switch (port.built_in.value_or(spv::BuiltInMax)) {
            case spv::BuiltInMax: clip_vertex_ = &port; break;
            case spv::BuiltInPosition: position_ = &port; break;
            case spv::BuiltInPointSize: point_size = &port; break;
            case spv::BuiltInViewportIndex: viewport_ = &port; break;
            case spv::BuiltInPrimitiveId: break;
            case spv::BuiltInClipDistance: interface.clip_distances.set(add_own(port)); break;
            case spv::BuiltInCullDistance: interface.cull_distances.set(add_own(port)); break;
            case spv::BuiltInLayer: interface.flat_varyings.set(interface.layer_varying = add_own(port)); break;
            default: refuse_built_in(stage.t, port);
        }
    }
    if (point_size != nullptr && interface.varying_count < max_varyings)
        interface.point_size_varying = add_own(*point_size);
    if (interface.clip_distances.any() || interface.cull_distances.any()) clip_vertex_ = nullptr;
    if (clip_vertex_ != nullptr) {
        clip_planes_ = add_float_array(stage.t, "gl_ClipPlane", max_distances, 4, 0);
        for (int plane = 0; plane < max_distances; ++plane) interface.clip_distances.set(add_varying());
    }
    interface.flat_from_last_vertex = stage.t.is_opengl() && interface.flat_varyings.any();
}

/// In Tessera's own clip space.
Words RasterLink::position() const {
    Translation& t = stage_.t;
    Words position = position_ != nullptr ? part_of(stage_.words_of(*position_), 0, 4) : Words(4, t.builder.bits(0));
    if (clip_y_is_down(t.conventions)) position[1] = -position[1];
    if (clip_z_is_signed(t.conventions)) position[2] = (position[2] + position[3]) * 0.5f;
    if (t.flips_depth) position[2] = position[3] - position[2];
    return position;
}

void RasterLink::write() const {
    Builder& builder = stage_.t.builder;
    if (viewport_ != nullptr && !stage_.word_of(*viewport_, 0).is_constant(0)) refuse_built_in(stage_.t, *viewport_);
    for (uint32_t next = 0; const Word word : position()) builder.output(Area::outputs, next++, word);
    varyings_.write(4);
    uint32_t next = first_own_;
    for (const Port* port : own_) builder.output(Area::outputs, next++, stage_.word_of(*port, 0));
    for (uint32_t plane = 0; clip_vertex_ != nullptr && plane < max_distances; ++plane) {
        Words numbers;
        for (uint32_t c = 0; c < 4; ++c)
            numbers.push_back(builder.load(region::uniforms, builder.bits(0), clip_planes_ + 16 * plane + 4 * c, true));
        builder.output(Area::outputs, next++, dot(numbers, stage_.words_of(*clip_vertex_)));
    }
}

uint32_t add_float_array(Translation& t, const std::string& name, uint32_t elements, uint32_t rows, float value) {
    const Type scalar{.kind = Type::Kind::scalar, .words = 1};
    const Type vector{.kind = Type::Kind::vector, .element = &scalar, .count = rows, .words = rows};
    const Type array{.kind = Type::Kind::array,
                     .element = rows > 1 ? &vector : &scalar,
                     .count = elements,
                     .words = uint64_t{elements} * rows};
    const Layout of_scalar{.type = &scalar, .size = 4};
    const Layout of_vector{.type = &vector, .size = 4 * rows, .element = &of_scalar, .stride = 4};
    const Layout of_array{
        .type = &array, .size = 4 * rows * elements, .element = rows > 1 ? &of_vector : &of_scalar, .stride = 4 * rows};
    return t.uniforms.add_loose(name, t.module, of_array, std::vector(array.words, std::bit_cast<uint32_t>(value)));
}

}  // namespace tessera::spirv
