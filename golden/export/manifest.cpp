#include "golden/export/manifest.h"

#include <algorithm>
#include <cstring>

#include "scenes/shaders/uniforms.h"

namespace tessera::portable {
namespace {

constexpr const char* conventions_names[] = {"direct3d", "vulkan", "opengl", "unity", "unity_opengl"};
constexpr const char* resource_kind_names[] = {"uniform_block",        "storage_block", "texture",
                                               "texture_with_sampler", "sampler",       "image"};

/// As GLSL spells it. A boolean is stored as a uint.
std::string stored_type_name(NumberType type, int rows, int columns = 1) {
    constexpr const char *scalars[] = {"float", "int", "uint", "uint"}, *prefixes[] = {"", "i", "u", "u"};
    const auto index = static_cast<size_t>(type);
    if (columns > 1) return rows == columns ? fmt::format("mat{}", rows) : fmt::format("mat{}x{}", columns, rows);
    return rows > 1 ? fmt::format("{}vec{}", prefixes[index], rows) : scalars[index];
}

OrderedJson default_of(const Program& program, const PropertyInfo& property) {
    OrderedJson numbers = OrderedJson::array();
    for (int i = 0; i < property.layout.count(); ++i) {
        uint32_t word = 0;
        std::memcpy(&word, &program.default_constants[property.offset + property.layout.offset_of(i)], sizeof word);
        numbers.push_back(property.layout.type == NumberType::real             ? json_of(std::bit_cast<float>(word))
                          : property.layout.type == NumberType::signed_integer ? json_of(static_cast<int>(word))
                                                                               : OrderedJson(word));
    }
    return numbers.size() == 1 ? numbers[0] : numbers;
}

class BindingDescriber {
public:
    BindingDescriber(const Program& program, const PortableProgram& portable, const WrittenProgram& written)
        : program_(program), portable_(portable) {
        for (const Slot& slot : written.slots) {
            uses_[slot.name] += 1;
            for (const std::string& path : slot.members)
                uses_[path] += static_cast<int>(portable.resources[slot.resource].elements.size());
        }
    }

    OrderedJson bind = OrderedJson::object();

    /// Of one element, for an array.
    OrderedJson describe(const Slot& slot, size_t index) {
        const Resource& resource = portable_.resources[slot.resource];
        const Resource::Element& element = resource.elements[index];
        const std::string name = resource.is_array ? fmt::format("{}[{}]", slot.name, index) : slot.name;
        OrderedJson json{
            {"name", name}, {"kind", resource_kind_names[static_cast<int>(resource.kind)]}, {"slot", slot.place}};
        if (resource.is_array) json["element"] = index;
        if (element.property) add_property(json, name, *element.property);
        if (slot.sampler)
            json["sampler"] =
                program_.properties[portable_.resources[*slot.sampler].elements[0].property.value_or(0)].name;
        if (resource.kind != ResourceKind::uniform_block) return json;
        json["bytes"] = resource.bytes;
        // A functor's buffer, such as the lights, is never set member by member.
        if (element.property && program_.properties[*element.property].lacks_default) return json;
        json["members"] = OrderedJson::array();
        for (size_t i = 0; i < element.members.size(); ++i) {
            const std::string& path = slot.members[i];
            json["members"].push_back(
                describe(element.members[i], uses_[path] == 1 ? path : fmt::format("{}.{}", name, path)));
        }
        return json;
    }

private:
    OrderedJson describe(const BlockMember& member, const std::string& name) {
        const NumberLayout& layout = member.layout;
        OrderedJson json{{"name", name},
                         {"type", stored_type_name(layout.type, layout.rows, layout.columns)},
                         {"offset", member.offset}};
        if (layout.element_stride > 0) json.update({{"count", layout.elements}, {"stride", layout.element_stride}});
        if (layout.columns > 1) json["column_stride"] = layout.column_stride;
        add_property(json, name, member.property);
        const PropertyInfo& property = program_.properties[member.property];
        if (!property.lacks_default) json["default"] = default_of(program_, property);
        return json;
    }

    void add_property(OrderedJson& json, const std::string& name, uint32_t index) {
        const PropertyInfo& property = program_.properties[index];
        json["property"] = property.name;
        if (!property.source.empty() && property.source != property.name) json["from"] = property.source;
        const bool is_filled = property.source != property.name || type_of_frame_value(property.source);
        if (!property.source.empty() && property.source != name && is_filled) bind[name] = property.source;
    }

    const Program& program_;
    const PortableProgram& portable_;
    std::map<std::string, int> uses_;  ///< Of each name. A member goes by its bare one if that is used once.
};

}  // namespace

OrderedJson describe_program(const Program& program, const PortableProgram& portable) {
    OrderedJson json{{"version", 1},
                     {"name", program.name},
                     {"conventions", conventions_names[static_cast<int>(program.interface.conventions)]}};
    if (program.is_kernel()) json["group_size"] = json_of(program.interface.group_size);
    for (const VertexInput& input : portable.inputs) {
        json["inputs"].push_back({{"name", input.name},
                                  {"location", input.location},
                                  {"type", stored_type_name(input.type, input.components)},
                                  {"stream", input.stream}});
    }
    return json;
}

OrderedJson describe_written(const Program& program, const PortableProgram& portable, const WrittenProgram& written,
                             ExportLanguage language, const std::vector<std::string>& files) {
    BindingDescriber describer(program, portable, written);
    OrderedJson bindings = OrderedJson::array(), shader;
    for (const Slot& slot : written.slots) {
        for (size_t index = 0; index < portable.resources[slot.resource].elements.size(); ++index)
            bindings.push_back(describer.describe(slot, index));
    }
    for (size_t i = 0; i < files.size(); ++i) shader[stage_names[static_cast<int>(portable.stages[i].kind)]] = files[i];
    shader["conventions"] = conventions_names[static_cast<int>(program.interface.conventions)];
    for (const VertexInput& input : portable.inputs)
        shader["inputs"][fmt::format("{}{}", language == ExportLanguage::hlsl ? "TEXCOORD" : "", input.location)] =
            input.stream;
    if (!describer.bind.empty()) shader["bind"] = describer.bind;
    return {{"shader", shader}, {"bindings", bindings}};
}

}  // namespace tessera::portable
