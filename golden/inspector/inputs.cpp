#include "golden/inspector/inputs.h"

#include "core/codecs/image_codecs.h"
#include "core/support/file.h"
#include "golden/inspector/passes.h"
#include "golden/output/file_names.h"
#include "raster/work/topology.h"
#include "scenes/json/state_names.h"

namespace tessera {
namespace {

/// What programs that read PLY call a component of a stream.
std::string ply_name(std::string_view stream, int component) {
    static const std::map<std::string_view, std::array<const char*, 4>> usual = {
        {"position", {"x", "y", "z", "w"}},    {"normal", {"nx", "ny", "nz", "nw"}},
        {"tangent", {"tx", "ty", "tz", "tw"}}, {"color", {"red", "green", "blue", "alpha"}},
        {"uv", {"s", "t", "p", "q"}},          {"second_uv", {"s1", "t1", "p1", "q1"}}};
    const auto found = usual.find(stream);
    return found != usual.end() ? found->second[component]
                                : fmt::format("{}_{}", safe_file_name(std::string(stream)), component);
}

/// Binary PLY, with the mesh's own floats. Strips and fans are spelt out, and a line or a point is a short face.
std::string ply_of(const Mesh& mesh) {
    const MeshData& data = mesh.data();
    const uint32_t faces = primitive_count(data.topology, mesh.element_count());
    std::string file = fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", mesh.vertex_count());
    data.for_each_stream([&](std::string_view name, const VertexStream& stream) {
        const char* type = stream.type == NumberType::real             ? "float"
                           : stream.type == NumberType::signed_integer ? "int"
                                                                       : "uint";
        for (int c = 0; c < stream.components; ++c) file += fmt::format("property {} {}\n", type, ply_name(name, c));
    });
    file += fmt::format("element face {}\nproperty list uchar uint vertex_indices\nend_header\n", faces);

    const auto append = [&](const auto* words, size_t count) {
        file.append(reinterpret_cast<const char*>(words), 4 * count);
    };
    for (size_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        data.for_each_stream([&](std::string_view, const VertexStream& stream) {
            append(&stream.values[vertex * stream.components], stream.components);
        });
    }
    for (uint32_t face = 0; face < faces; ++face) {
        std::array<uint32_t, 3> corners = corner_elements(data.topology, face, mesh.element_count());
        for (uint32_t& corner : corners) corner = data.indices.empty() ? corner : data.indices[corner];
        file += static_cast<char>(corner_count(data.topology));
        append(corners.data(), corner_count(data.topology));
    }
    return file;
}

/// One list of files for each mip level.
OrderedJson write_texture(const Image& texture, const std::filesystem::path& folder, const std::string& name) {
    OrderedJson levels;
    for (int level = 0; level < texture.desc().levels; ++level) {
        for (int layer = 0; layer < texture.level(level).layers; ++layer) {
            const std::string file = "inputs/" + name + (level > 0 ? fmt::format("_level{}", level) : "") +
                                     (texture.desc().layers > 1 ? fmt::format("_layer{}", layer) : "") +
                                     (fits_png(texture.format()) ? ".png" : ".exr");
            save_image_and_folders(snapshot(texture, {level, layer}), folder / file);
            levels[level].push_back(file);
        }
    }
    return levels;
}

}  // namespace

OrderedJson json_of(const ImageDesc& desc) {
    OrderedJson json{{"format", info(desc.format).name}, {"size", {desc.width, desc.height}}};
    if (desc.kind != ImageKind::flat)
        json.update({{"kind", names::image_kind[static_cast<int>(desc.kind)]}, {"layers", desc.layers}});
    if (desc.levels > 1) json["levels"] = desc.levels;
    if (desc.samples > 1) json["samples"] = desc.samples;
    return json;
}

OrderedJson FrameInputs::write(const std::filesystem::path& folder) const {
    OrderedJson table = OrderedJson::object();
    const auto write_bytes = [&](const std::string& name, const char* extension,
                                 std::string_view bytes) -> OrderedJson& {
        const std::string file = "inputs/" + name + extension;
        write_file_and_folders(folder / file, bytes);
        return table[name] = {{"file", file}};
    };
    for (size_t i = 0; i < meshes_.in_order.size(); ++i) {
        write_bytes(fmt::format("mesh{}", i), ".ply", ply_of(*meshes_.in_order[i]))["vertices"] =
            meshes_.in_order[i]->vertex_count();
    }
    for (size_t i = 0; i < buffers_.in_order.size(); ++i) {
        const std::span bytes = buffers_.in_order[i]->bytes();
        write_bytes(fmt::format("buffer{}", i), ".bin",
                    {reinterpret_cast<const char*>(bytes.data()), bytes.size()})["bytes"] = bytes.size();
    }
    for (size_t i = 0; i < textures_.in_order.size(); ++i) {
        const std::string name = fmt::format("texture{}", i);
        table[name] = json_of(textures_.in_order[i]->desc());
        table[name]["files"] = write_texture(*textures_.in_order[i], folder, name);
    }
    return table;
}

}  // namespace tessera
