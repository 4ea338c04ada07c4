#include <fmt/core.h>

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

void detail::check_primitive_stages(const Program& program) {
    const auto fail = [&](const std::string& cause) {
        return Error(fmt::format(R"(the shader "{}" {})", program.name, cause));
    };
    const ProgramInterface& interface = program.interface;
    if (interface.clip_distances.count() + interface.cull_distances.count() > max_distances)
        throw fail(fmt::format("has over {} clip and cull distances", max_distances));
    if (!interface.geometry) return;
    const auto [topology, max_vertices, invocations] = interface.geometry->output;
    if (topology != Topology::points && topology != Topology::line_strip && topology != Topology::triangle_strip)
        throw fail("must emit points, a line strip or a triangle strip");
    if (max_vertices < 0 || max_vertices > max_emitted_vertices)
        throw fail(
            fmt::format("may emit up to {} vertices in an invocation, not {}", max_emitted_vertices, max_vertices));
    if (invocations < 1 || invocations > max_geometry_invocations)
        throw fail(
            fmt::format("may have 1 to {} invocations for a primitive, not {}", max_geometry_invocations, invocations));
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
