// How each command is written in a scene file.
#include "scenes/json/read_commands.h"

#include "core/support/spelling.h"
#include "pipeline/operation_names.h"
#include "scenes/json/read_values.h"

namespace tessera {
namespace {

/// Reads one command. Each function named after an `op` reads that.
class CommandReader {
public:
    CommandReader(const Node& node, Assets& assets, const OwnShaders& own_shaders)
        : node_(node), assets_(assets), own_shaders_(own_shaders) {}

    using Reader = Operation (CommandReader::*)();
    static const std::map<std::string_view, Reader>& readers() {
        static const std::map<std::string_view, Reader> by_name = {
            {operation_name<op::SetRenderTarget>(), &CommandReader::set_render_target},
            {operation_name<op::Clear>(), &CommandReader::clear},
            {operation_name<op::SetViewport>(), &CommandReader::set_rect<op::SetViewport>},
            {operation_name<op::SetScissor>(), &CommandReader::set_rect<op::SetScissor>},
            {operation_name<op::DrawMesh>(), &CommandReader::draw_mesh},
            {instanced_draw_name, &CommandReader::draw_mesh_instanced},
            {indirect_draw_name, &CommandReader::draw_mesh_instanced_indirect},
            {operation_name<op::DrawProcedural>(), &CommandReader::draw_procedural},
            {operation_name<op::DrawObject>(), &CommandReader::draw_object},
            {operation_name<op::DrawObjects>(), &CommandReader::draw_objects},
            {operation_name<op::Blit>(), &CommandReader::blit},
            {operation_name<op::Resolve>(), &CommandReader::resolve},
            {operation_name<op::CopyTexture>(), &CommandReader::copy_texture},
            {operation_name<op::GenerateMips>(), &CommandReader::generate_mips},
            {operation_name<op::GetTemporary>(), &CommandReader::get_temporary},
            {operation_name<op::ReleaseTemporary>(), &CommandReader::named<op::ReleaseTemporary>},
            {operation_name<op::SetGlobal>(), &CommandReader::set_global},
            {operation_name<op::SetBufferData>(), &CommandReader::set_buffer_data},
            {operation_name<op::DispatchCompute>(), &CommandReader::dispatch_compute},
            {operation_name<op::SetViewProjection>(), &CommandReader::set_view_projection},
            {operation_name<op::BeginSample>(), &CommandReader::named<op::BeginSample>},
            {operation_name<op::EndSample>(), &CommandReader::end_sample},
        };
        return by_name;
    }

    Operation read() {
        const Node name = node_.at("op");
        const auto reader = readers().find(name.text());
        if (reader == readers().end()) name.fail(unknown_name("command", name.text(), command_names()));
        return (this->*reader->second)();
    }

private:
    void read_fields(const Fields& fields) const {
        node_.read(Fields{known_key("op", "text", "Which command it is")} + fields);
    }

    template <class Op>
    Fields material_fields(Op& draw, Field::Need need) {
        const auto read_pass = [](const Node& value) {
            return value.is_text() ? PassChoice(value.text()) : PassChoice(value.integer(0));
        };
        const auto read_properties = [this, &draw](const Node& values) {
            const bool has_own = std::is_same_v<Op, op::DrawObject> && own_shaders_;
            if (!draw.material && !has_own) values.fail(R"(properties need a "material")");
            draw.properties =
                assets_.properties(values, draw.material ? *draw.material->shader : own_shaders_(node_.at("object")));
        };
        return {material_field(draw.material, need),
                parsed_field("pass", "text|integer", "The shader's passes of this tag, or one by its number", draw.pass,
                             read_pass),
                {"properties", "table", "Override the material's", read_properties}};
    }

    Field material_field(std::shared_ptr<const Material>& into, Field::Need need) {
        return parsed_field(
            "material", "text|material", "What it is drawn with", into,
            [this](const Node& value) { return assets_.material(value); }, need);
    }

    Field buffer_field(const char* key, std::string_view help, std::shared_ptr<Buffer>& into, Field::Need need) {
        return parsed_field(
            key, "text|buffer", help, into, [this](const Node& value) { return assets_.buffer(value); }, need);
    }

    /// Reads a draw that may be placed, with any further fields.
    template <class Op>
    void read_placed(Op& draw, const Fields& more) {
        Transform transform;
        std::optional<Mat4f> matrix;
        read_fields(
            material_fields(draw, Field::required) + transform_fields(transform) + more +
            Fields{parsed_field("matrix", "matrix", "Replaces position, rotation and scale", matrix, read_matrix)});
        for (const char* key : {"position", "rotation", "scale"}) node_.allow_one_of({"matrix", key});
        draw.transform = matrix.value_or(transform.matrix());
    }

    static Field submesh_field(std::optional<size_t>& submesh) {
        return parsed_field("submesh", "integer", "The one part of the mesh that is drawn", submesh,
                            [](const Node& value) { return static_cast<size_t>(value.integer(0)); });
    }

    void read_mesh_draw(op::DrawMesh& draw, const Fields& more) {
        read_placed(draw,
                    more + Fields{submesh_field(draw.submesh),
                                  parsed_field(
                                      "mesh", "text|mesh", "What is drawn", draw.mesh,
                                      [this](const Node& value) { return assets_.mesh(value); }, Field::required)});
    }

    /// A list of transforms, or a buffer of them.
    Field instances_field(op::DrawMesh& draw) {
        return {"transforms", "transform[]|text|buffer", "One for each instance", [this, &draw](const Node& value) {
                    if (value.is_array()) {
                        std::vector<Mat4f> matrices;
                        value.for_each([&](const Node& element) { matrices.push_back(read_transform(element)); });
                        draw.instance_transforms = std::make_shared<Buffer>(matrices);
                    } else {
                        draw.instance_transforms = assets_.buffer(value);
                    }
                    draw.instance_count =
                        static_cast<uint32_t>(draw.instance_transforms->bytes().size() / sizeof(Mat4f));
                }};
    }

    Operation set_render_target() {
        op::SetRenderTarget set;
        read_fields({{"colors", "target_part[]", "Up to eight colour targets",
                      [&](const Node& list) {
                          list.for_each([&](const Node& color) { set.colors.push_back(read_target(color)); });
                      }},
                     parsed_field("depth", "target_part", "The depth target", set.depth, read_target),
                     integer_field("layers", "How many layers of each are bound, for shaders to choose from",
                                   set.layers, 1, max_image_layers)});
        return set;
    }

    Operation clear() {
        op::Clear clear;
        read_fields({parsed_field("color", "color", "For every colour target", clear.color,
                                  [&](const Node& value) { return read_color(value, assets_.color_space()); }),
                     parsed_field("depth", "number", "0 is near, and 1 far", clear.depth, &Node::real),
                     parsed_field("stencil", "integer", "0 to 255", clear.stencil,
                                  [](const Node& value) { return static_cast<uint8_t>(value.integer(0, 255)); })});
        return clear;
    }

    template <class Op>
    Operation set_rect() {
        Op set;
        read_fields({parsed_field("rect", "rect", "In pixels", set.rect, read_rect, Field::required)});
        return set;
    }

    template <class Op>
    Operation named() {
        Op operation;
        read_fields({text_field("name", "Its name", operation.name, Field::required)});
        return operation;
    }

    Operation draw_mesh() {
        op::DrawMesh draw;
        read_mesh_draw(draw, {});
        return draw;
    }

    Operation draw_mesh_instanced() {
        op::DrawMesh draw;
        read_mesh_draw(draw, {instances_field(draw),
                              integer_field("count", "How many instances there are", draw.instance_count, 0)});
        if (!draw.instance_transforms && !node_.find("count"))
            node_.fail(R"(an instanced draw needs "transforms" or a "count")");
        return draw;
    }

    Operation draw_mesh_instanced_indirect() {
        op::DrawMesh draw;
        read_mesh_draw(draw,
                       {instances_field(draw),
                        buffer_field("arguments", "Five integers: count, instances, first, base vertex, first instance",
                                     draw.indirect, Field::required),
                        integer_field("offset", "In bytes", draw.indirect_offset, 0)});
        return draw;
    }

    Operation draw_procedural() {
        op::DrawProcedural draw;
        read_placed(draw, {integer_field("vertex_count", "How many vertices each instance has", draw.vertex_count, 0,
                                         INT_MAX, Field::required),
                           integer_field("instance_count", "How many instances there are", draw.instance_count, 0),
                           topology_field(draw.topology), patch_size_field(draw.topology)});
        return draw;
    }

    Operation draw_object() {
        op::DrawObject draw;
        read_fields(
            material_fields(draw, Field::optional) +
            Fields{text_field("object", "Its name", draw.object, Field::required), submesh_field(draw.submesh)});
        return draw;
    }

    Operation draw_objects() {
        op::DrawObjects draw;
        const auto read_range = [&](const Node& range) {
            if (range.size() != 2) range.fail("expected the first and the last queue");
            draw.first_queue = read_queue(range[0]);
            draw.last_queue = read_queue(range[1]);
        };
        read_fields({text_field("tag", "Which of their shaders' passes are drawn", draw.tag),
                     {"queues", "queue[]", "The first and the last", read_range},
                     parsed_field("layers", "integer[]", "Only objects in these are drawn", draw.layers, read_layers),
                     material_field(draw.material, Field::optional)});
        return draw;
    }

    Operation blit() {
        op::Blit blit;
        read_fields(
            material_fields(blit, Field::optional) +
            Fields{parsed_field("source", "target_part", "What is read", blit.source, read_target),
                   parsed_field("dest", "target_part", "What is written", blit.dest, read_target, Field::required)});
        return blit;
    }

    template <class Op>
    static Fields transfer_fields(Op& transfer) {
        return {parsed_field("source", "target_part", "What is read", transfer.source, read_target, Field::required),
                parsed_field("dest", "target_part", "What is written", transfer.dest, read_target, Field::required)};
    }

    Operation resolve() {
        op::Resolve resolve;
        read_fields(transfer_fields(resolve));
        return resolve;
    }

    Operation copy_texture() {
        op::CopyTexture copy;
        const auto read_corner = [](const Node& value) {
            const std::vector<int> corner = read_integers(value, 2, 2, 0, max_image_size);
            return Vec2i{corner[0], corner[1]};
        };
        read_fields(
            transfer_fields(copy) +
            Fields{parsed_field("rect", "rect", "The part of the source; by default all of it", copy.rect, read_rect),
                   parsed_field("at", "vec2", "Where it goes in the destination", copy.at, read_corner)});
        return copy;
    }

    Operation generate_mips() {
        op::GenerateMips generate;
        read_fields({text_field("target", "Its name", generate.target, Field::required)});
        return generate;
    }

    Operation get_temporary() {
        op::GetTemporary get;
        read_fields(target_fields(get.desc) +
                    Fields{text_field("name", "Of the target, and of the global texture that shows it", get.name,
                                      Field::required)});
        assets_.declare_name(get.name);
        return get;
    }

    Operation set_global() {
        op::SetGlobal set;
        read_fields({text_field("name", "Properties of this name take the value", set.name, Field::required),
                     parsed_field(
                         "value", "any", "A number, vector, matrix, colour, texture, target or buffer", set.value,
                         [&](const Node& value) { return assets_.untyped_value(value); }, Field::required),
                     choice_field("unit", "With pixels, x and y are divided by the image's size", set.in_pixels,
                                  {"none", "pixels"})});
        assets_.declare_name(set.name);
        return set;
    }

    Operation set_buffer_data() {
        op::SetBufferData set;
        read_fields({buffer_field("buffer", "What is written", set.buffer, Field::required),
                     buffer_field("data", "What goes into it", set.data, Field::required),
                     integer_field("offset", "In bytes", set.offset, 0)});
        return set;
    }

    Operation dispatch_compute() {
        op::DispatchCompute dispatch;
        const auto read_groups = [&](const Node& counts) {
            std::vector<int> groups = read_integers(counts, 1, 3, 0);
            groups.resize(3, 1);
            dispatch.groups = {groups[0], groups[1], groups[2]};
        };
        read_fields(
            material_fields(dispatch, Field::required) +
            Fields{{"groups", "integer[]", "How many there are along x, y and z", read_groups, Field::required}});
        return dispatch;
    }

    Operation set_view_projection() {
        op::SetViewProjection set;
        read_fields({parsed_field("view", "transform", "From the world to view space", set.view, read_transform),
                     parsed_field("projection", "transform", "From view to clip space", set.projection, read_transform),
                     boolean_field("invert_culling", "For matrices that mirror: swaps front and back faces",
                                   set.invert_culling)});
        return set;
    }

    Operation end_sample() {
        read_fields({known_key("name", "text", "For people")});
        return op::EndSample{};
    }

    const Node& node_;
    Assets& assets_;
    const OwnShaders& own_shaders_;
};

}  // namespace

TargetRef read_target(const Node& node) {
    if (!node.is_object()) return node.text();
    TargetRef ref;
    node.read({text_field("target", "Its name", ref.name, Field::required),
               integer_field("level", "The mip level", ref.part.level, 0),
               integer_field("layer", "The layer, or a cube's face", ref.part.layer, 0)});
    return ref;
}

Operation read_command(const Node& node, Assets& assets, const OwnShaders& own_shaders) {
    return CommandReader(node, assets, own_shaders).read();
}

std::vector<std::string> command_names() { return keys_of(CommandReader::readers()); }

void read_commands(const Node& list, Assets& assets, CommandBuffer& buffer, const OwnShaders& own_shaders) {
    list.for_each(
        [&](const Node& command) { buffer.add(read_command(command, assets, own_shaders), command.place()); });
}

}  // namespace tessera
