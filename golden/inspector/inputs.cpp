#include "golden/inspector/inputs.h"

#include "core/codecs/image_codecs.h"
#include "core/codecs/textures/shipped_texture.h"
#include "golden/inspector/passes.h"
#include "golden/output/buffer_bytes.h"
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

/// A patch is a face with all its vertices.
size_t corners_per_face(Topology topology) {
    return is_patches(topology) ? patch_size_of(topology) : corner_count(topology);
}

/// The vertices of all its primitives.
std::vector<uint32_t> corners_of(const Mesh& mesh) {
    const auto& [topology, indices] = std::tie(mesh.data().topology, mesh.data().indices);
    const size_t each = corners_per_face(topology);
    std::vector<uint32_t> corners;
    for (const Strip& strip :
         indices.empty() ? std::vector<Strip>{{0, mesh.element_count(), 0}} : strips_of(indices, topology)) {
        for (uint32_t face = 0; face < primitive_count(topology, strip.count); ++face) {
            for (size_t c = 0; c < each; ++c) {
                const size_t element =
                    is_patches(topology) ? face * each + c : corner_elements(topology, face, strip.count)[c];
                corners.push_back(indices.empty() ? element : indices[strip.first + element]);
            }
        }
    }
    return corners;
}

/// Binary PLY, with the mesh's own floats. Strips and fans are spelt out, and a line or a point is a short face.
std::string ply_of(const Mesh& mesh) {
    const MeshData& data = mesh.data();
    const std::vector<uint32_t> corners = corners_of(mesh);
    const size_t each = corners_per_face(data.topology), faces = corners.size() / each;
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
    for (size_t face = 0; face < faces; ++face) {
        file += static_cast<char>(each);
        append(&corners[face * each], each);
    }
    return file;
}

/// Returns one list of names for each mip level.
OrderedJson add_texture_files(const Image& texture, const std::string& name, std::vector<InputFile>& files) {
    OrderedJson levels;
    for (int level = 0; level < texture.desc().levels; ++level) {
        for (int layer = 0; layer < texture.level(level).layers; ++layer) {
            const std::string file = "inputs/" + name + (level > 0 ? fmt::format("_level{}", level) : "") +
                                     (texture.desc().layers > 1 ? fmt::format("_layer{}", layer) : "") +
                                     (fits_png(texture.format()) ? ".png" : ".exr");
            files.push_back({file, [=, &texture] { return encode_image(snapshot(texture, {level, layer}), file); }});
            levels[level].push_back(file);
        }
    }
    return levels;
}

}  // namespace

OrderedJson json_of(const Image& image) {
    const ImageDesc& desc = image.desc();
    OrderedJson json{{"format", info(desc.format).name}, {"size", {desc.width, desc.height}}};
    if (const std::optional<BlockFormat> blocks = block_format_of(image)) json["compression"] = info(*blocks).name;
    if (desc.kind != ImageKind::flat)
        json.update({{"kind", names::image_kind[static_cast<int>(desc.kind)]}, {"layers", desc.layers}});
    if (desc.levels > 1) json["levels"] = desc.levels;
    if (desc.samples > 1) json["samples"] = desc.samples;
    return json;
}

std::vector<InputFile> FrameInputs::files(OrderedJson& table) const {
    std::vector<InputFile> files;
    table = OrderedJson::object();
    for (size_t i = 0; i < meshes_.in_order.size(); ++i) {
        const Mesh* const mesh = meshes_.in_order[i];
        files.push_back({fmt::format("inputs/mesh{}.ply", i), [mesh] { return ply_of(*mesh); }});
        table[fmt::format("mesh{}", i)] = {{"file", files.back().name}, {"vertices", mesh->vertex_count()}};
    }
    for (size_t i = 0; i < buffers_.in_order.size(); ++i) {
        const Buffer* const buffer = buffers_.in_order[i];
        files.push_back({fmt::format("inputs/buffer{}.bin", i), [buffer] { return std::string(bytes_in(*buffer)); }});
        table[fmt::format("buffer{}", i)] = {{"file", files.back().name}, {"bytes", buffer->bytes().size()}};
    }
    for (size_t i = 0; i < textures_.in_order.size(); ++i) {
        const std::string name = fmt::format("texture{}", i);
        table[name] = json_of(*textures_.in_order[i]);
        table[name]["files"] = add_texture_files(*textures_.in_order[i], name, files);
    }
    return files;
}

}  // namespace tessera
