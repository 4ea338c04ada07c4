#include "golden/inspector/description.h"

#include "core/support/overloaded.h"
#include "scenes/json/state_names.h"

namespace tessera {
namespace {

template <class Enum>
const std::string& word_for(Enum value, const names::List& words) {
    return words[static_cast<size_t>(value)];
}

OrderedJson json_of_rect(const Rect& rect) { return {rect.x, rect.y, rect.width, rect.height}; }

OrderedJson json_of_equation(const BlendEquation& it) {
    return {{"src", word_for(it.src, names::blend_factor)},
            {"dst", word_for(it.dst, names::blend_factor)},
            {"op", word_for(it.op, names::blend_op)}};
}

OrderedJson json_of_output(const ColorTargetState& target) {
    OrderedJson json{{"blend", "off"}};
    if (target.blend.enabled())
        (json["blend"] = json_of_equation(target.blend.color))["alpha"] = json_of_equation(target.blend.alpha);
    std::string mask;
    for (int c = 0; c < 4; ++c) mask.append(target.write_mask >> c & 1, "rgba"[c]);
    json["color_mask"] = mask;
    return json;
}

OrderedJson json_of_stencil(const Stencil& it) {
    return {{"ref", it.ref},
            {"read_mask", it.read_mask},
            {"write_mask", it.write_mask},
            {"compare", word_for(it.compare, names::compare)},
            {"pass", word_for(it.pass, names::stencil_op)},
            {"fail", word_for(it.fail, names::stencil_op)},
            {"depth_fail", word_for(it.depth_fail, names::stencil_op)}};
}

/// With the keys of a scene file. Those that are rarely used are left out while they are off.
OrderedJson json_of_state(const RenderState& state) {
    OrderedJson json{{"cull", word_for(state.cull, names::cull)},
                     {"front_face", word_for(state.front_face, names::front_face)},
                     {"depth_test", word_for(state.depth_test, names::compare)},
                     {"depth_write", state.depth_write}};
    if (std::ranges::count(state.targets, state.targets[0]) == max_color_targets) {
        json.update(json_of_output(state.targets[0]));
    } else {
        for (const ColorTargetState& target : state.targets) json["targets"].push_back(json_of_output(target));
    }
    if (state.depth_bias != DepthBias{})
        json["depth_bias"] = {{"constant", json_of(state.depth_bias.constant)},
                              {"slope", json_of(state.depth_bias.slope)}};
    if (state.stencil_front.enabled() || state.stencil_back.enabled())
        json["stencil"] = json_of_stencil(state.stencil_front);
    if (json.contains("stencil") && state.stencil_back != state.stencil_front)
        json["stencil"]["back"] = json_of_stencil(state.stencil_back);
    if (state.blend_constant != Vec4f()) json["blend_constant"] = json_of(state.blend_constant);
    if (state.alpha_to_coverage) json["alpha_to_coverage"] = true;
    if (state.alpha_to_one) json["alpha_to_one"] = true;
    return json;
}

OrderedJson json_of_sampler(const Sampler& sampler) {
    const names::List filters = {"point", "linear"}, mips = {"none", "nearest", "linear"};
    OrderedJson json{{"magnify", word_for(sampler.magnify, filters)},
                     {"minify", word_for(sampler.minify, filters)},
                     {"mip", word_for(sampler.mip, mips)}};
    for (const Wrap wrap : sampler.wrap) json["wrap"].push_back(word_for(wrap, names::wrap));
    if (sampler.anisotropy > 1) json["anisotropy"] = sampler.anisotropy;
    if (sampler.compare != Sampler().compare) json["compare"] = word_for(sampler.compare, names::compare);
    return json;
}

OrderedJson json_of_constant(const PropertyInfo& property, const Value& value) {
    if (const auto* number = std::get_if<double>(&value)) {
        if (property.type == PropertyType::boolean) return *number != 0;
        return property.type == PropertyType::integer ? json_of(static_cast<int>(*number))
                                                      : json_of(static_cast<float>(*number));
    }
    if (const auto* vector = std::get_if<Vec4f>(&value)) return json_of(*vector, info(property.type).components);
    if (const auto* numbers = std::get_if<std::vector<double>>(&value)) return *numbers;
    const auto* matrix = std::get_if<Mat4f>(&value);
    if (matrix == nullptr) return std::get<std::string>(value);
    OrderedJson numbers;
    for (int i = 0; i < 16; ++i) numbers.push_back(json_of(matrix->column[i / 4][i % 4]));
    return numbers;
}

}  // namespace

OrderedJson CommandDescriber::describe(const FrameStep& step) {
    const Command& command = list_.commands()[step.command];
    OrderedJson json{{"command", step.command}, {"op", op_of(command)}, {"title", op_of(command)}};
    if (const Place place = list_.place_of(step.command); !place.file.empty())
        json["place"] = place.file + ": " + place.location;
    const auto source = [&](const Attachment& from) {
        json["source"] = image_of(list_[from.image], from.part, step.command);
    };
    const auto clear = [&](const command::Clear& it) {
        if (it.color) json["color"] = json_of(*it.color);
        if (it.depth) json["depth"] = json_of(*it.depth);
        if (it.stencil) json["stencil"] = *it.stencil;
        json["scissor"] = json_of_rect(step.scissor);
    };
    const auto dispatch = [&](const command::Dispatch& it) {
        const Program& program = list_.program_of(it.constants);
        for (const Attachment& output : step.written) written_.insert(&list_[output.image]);
        json.update({{"title", "dispatch " + program.name},
                     {"shader", program.name},
                     {"groups", json_of(it.groups)},
                     {"group_size", json_of(program.interface.group_size)},
                     {"properties", properties_of(it.constants, list_.bytes_of(it.constants), step.command)}});
    };
    const auto copy = [&](const command::Copy& it) {
        source(it.source);
        json.update({{"rect", json_of_rect(it.from)}, {"at", json_of(it.to)}});
    };
    const auto copy_buffer = [&](const command::CopyBuffer& it) {
        json.update({{"source", inputs_.name_of(list_[it.source])},
                     {"dest", inputs_.name_of(list_[it.destination])},
                     {"offset", it.destination_offset}});
    };
    std::visit(Overloaded{clear, dispatch, copy, copy_buffer,
                          [&](const command::Draw& it) { json.update(describe(it, step)); },
                          [&](const command::Resolve& it) { source(it.source); }, [](const auto&) {}},
               command);

    for (const Attachment& target : step.written) {
        written_.insert(&list_[target.image]);
        json["targets"].push_back(image_of(list_[target.image], target.part, step.command));
    }
    if (!json.contains("shader") && !step.written.empty())
        json["title"] = fmt::format("{} {}", op_of(command), list_.name_of(step.written[0].image, step.command));
    return json;
}

OrderedJson CommandDescriber::describe(const command::Draw& draw, const FrameStep& step) {
    const std::string& shader = list_.program_of(draw.constants).name;
    OrderedJson json{
        {"title", draw.object ? fmt::format("draw {} with {}", list_[draw.object], shader) : "draw with " + shader},
        {"shader", shader}};
    if (draw.object) json["object"] = list_[draw.object];
    if (draw.pass) json["pass"] = list_[draw.pass];
    if (draw.mesh) json["mesh"] = inputs_.name_of(list_[draw.mesh]);
    json["topology"] = word_for(draw.topology, names::topology);
    const DrawRange& range = draw.range;
    json["range"] =
        draw.indirect ? OrderedJson{{"buffer", inputs_.name_of(list_[draw.indirect])}, {"offset", draw.indirect_offset}}
                      : OrderedJson{{"count", range.count},
                                    {"instances", range.instance_count},
                                    {"first", range.first},
                                    {"base_vertex", range.base_vertex},
                                    {"first_instance", range.first_instance}};
    json.update({{"viewport", json_of_rect(step.viewport)},
                 {"scissor", json_of_rect(step.scissor)},
                 {"state", json_of_state(list_[draw.state])},
                 {"properties", properties_of(draw.constants, list_.bytes_of(draw), step.command)}});
    return json;
}

OrderedJson CommandDescriber::properties_of(Handle<Constants> constants, std::span<const std::byte> values,
                                            size_t command) {
    OrderedJson json = OrderedJson::object();
    for (const PropertyInfo& property : list_.program_of(constants).properties) {
        if (!is_resource(property.type)) {
            json[property.name] = json_of_constant(property, property.load(values.data()));
        } else if (is_image(property.type)) {
            const OrderedJson texture = texture_of(list_[list_.texture_of(constants, property)], command);
            // The pipeline's own slots for cookies and the like are mostly empty.
            if (!property.is_automatic || !texture.contains("texel")) json[property.name] = texture;
        } else if (property.type == PropertyType::sampler) {
            if (const Handle<Sampler> sampler = list_.sampler_of(constants, property))
                json[property.name] = json_of_sampler(list_[sampler]);
        } else if (const Handle<Buffer> buffer = list_.buffer_of(constants, property)) {
            json[property.name] = inputs_.name_of(list_[buffer]);
        }
    }
    return json;
}

OrderedJson CommandDescriber::texture_of(const TextureBinding& texture, size_t command) {
    const Image& image = *texture.image;
    Vec4f texel;
    if (!written_.contains(&image) && image.width() == 1 && image.height() == 1) {
        bool plain = true;
        image.read_row(0, {&texel, 1});
        for (int layer = 1; layer < image.desc().layers; ++layer) {
            Vec4f other;
            image.read_row(0, {&other, 1}, {0, layer});
            plain = plain && other == texel;
        }
        if (plain) return {{"texel", json_of(texel)}};
    }
    OrderedJson json = image_of(image, texture.first, command);
    json["sampler"] = json_of_sampler(texture.sampler);
    if (texture.tiling != Vec2f{1, 1} || texture.offset != Vec2f() || texture.rotation != 0) {
        json.update({{"tiling", json_of(texture.tiling)},
                     {"offset", json_of(texture.offset)},
                     {"rotation", json_of(texture.rotation)}});
    }
    return json;
}

OrderedJson CommandDescriber::image_of(const Image& image, Subresource part, size_t command) {
    OrderedJson json = written_.contains(&image) ? OrderedJson{{"target", list_.name_of(list_.find(image), command)}}
                                                 : OrderedJson{{"input", inputs_.name_of(image)}};
    json.update(json_of(image.desc()));
    if (part != Subresource{}) json.update({{"level", part.level}, {"layer", part.layer}});
    return json;
}

}  // namespace tessera
