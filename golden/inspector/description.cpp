#include "golden/inspector/description.h"

#include "core/support/overloaded.h"
#include "scenes/json/state_keys.h"
#include "scenes/json/state_names.h"

namespace tessera {
namespace {

template <class Enum>
const std::string& word_for(Enum value, const names::List& words) {
    return words[static_cast<size_t>(value)];
}

OrderedJson json_of_rect(const Rect& rect) { return {rect.x, rect.y, rect.width, rect.height}; }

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

/// Says nothing of the stages that a program lacks.
OrderedJson json_of_stages(const ProgramInterface& shader) {
    OrderedJson json = OrderedJson::object();
    if (shader.tessellation) {
        const Tessellation& mode = shader.tessellation->mode;
        json["tessellation"] = {{"domain", word_for(mode.domain, {"triangles", "quads", "isolines"})},
                                {"spacing", word_for(mode.spacing, {"equal", "fractional_even", "fractional_odd"})},
                                {"winding", word_for(mode.winding, names::front_face)},
                                {"point_mode", mode.point_mode}};
    }
    if (shader.geometry) {
        const GeometryOutput& output = shader.geometry->output;
        json["geometry"] = {{"emits", word_for(output.topology, names::topology)},
                            {"max_vertices", output.max_vertices},
                            {"invocations", output.invocations}};
    }
    return json;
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
    for (const Handle<Buffer> buffer : step.written_buffers)
        json["buffers"].push_back(
            {{"name", name_of_buffer(list_, buffer)}, {"starts_as", inputs_.name_of(list_[buffer])}});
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
    json["topology"] = word_for(std::min(draw.topology, Topology::patches), names::topology);
    if (step.targets.layers > 1) json["layers"] = step.targets.layers;
    if (patch_size_of(draw.topology) > 0) json["patch_size"] = patch_size_of(draw.topology);
    json.update(json_of_stages(list_.program_of(draw.constants).interface));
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
    json.update(json_of(image));
    if (part != Subresource{}) json.update({{"level", part.level}, {"layer", part.layer}});
    return json;
}

}  // namespace tessera
