#include <tessera/raster/shader.h>

namespace tessera {

std::shared_ptr<Program> detail::functor_program(std::string name, std::vector<PropertyInfo> properties,
                                                 std::span<const std::byte> prototype) {
    auto program = std::make_shared<Program>(Program{.name = std::move(name),
                                                     .properties = std::move(properties),
                                                     .default_constants = {prototype.begin(), prototype.end()}});
    program->interface.has_views_in_uniforms = true;
    for (uint32_t index = 0; index < program->properties.size(); ++index) {
        const PropertyType type = program->properties[index].type;
        if (!is_resource(type)) continue;
        const bool is_storage = type == PropertyType::storage_image || type == PropertyType::storage_buffer;
        const Access access = is_storage ? Access::anywhere : is_written(type) ? Access::own_element : Access::reads;
        program->interface.resources.push_back({.property = index, .access = access});
    }
    return program;
}

std::string detail::member_name(std::span<const char* const> spellings, size_t member) {
    if (member >= spellings.size()) return "";
    std::string_view text = spellings[member];
    text = text.substr(0, text.find_last_not_of(")}]") + 1);
    return std::string(text.substr(text.find_last_of(".:") + 1));
}

void detail::describe_vertex(ProgramInterface& interface) {
    const auto wide = [](size_t bytes) { return static_cast<int>(bytes / sizeof(Float)); };
    const auto add = [&](const char* stream, int components, size_t offset) {
        interface.attributes.push_back({std::string(stream), NumberType::real, components, wide(offset)});
    };
    add("position", 4, offsetof(Vertex, position));
    add("normal", 3, offsetof(Vertex, normal));
    add("tangent", 4, offsetof(Vertex, tangent));
    add("color", 4, offsetof(Vertex, color));
    add("uv", 3, offsetof(Vertex, uvw));
    add("second_uv", 2, offsetof(Vertex, second_uv));
    interface.ids_offset = wide(offsetof(Vertex, vertex_id));
    interface.input_count = wide(sizeof(Vertex));
}

}  // namespace tessera
