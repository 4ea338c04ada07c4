// One bent tube, as it was made and as Draco's and meshoptimizer's own encoders have packed it.
#include <nlohmann/json.hpp>

#include <tessera/scenes/model.h>

#include "support/support.h"

namespace tessera::test {
namespace {

std::filesystem::path tube(const std::string& form) { return source_path("tests/same_bits/models/" + form + ".gltf"); }

struct PackedCorner {
    Vec3f position, normal;
    Vec4f color;
};

/// Each triangle's corners in the world, half a second into the animation.
std::vector<PackedCorner> corners_of(Model model) {
    play_animation(model, 0);
    const std::vector<Mat4f> world = world_matrices(model.objects, 0.5);
    std::vector<PackedCorner> corners;
    for (size_t index = 0; index < world.size(); ++index) {
        if (!model.objects[index].mesh) continue;
        const MeshData& mesh = model.objects[index].mesh->data();
        for (const uint32_t vertex : mesh.indices) {
            corners.push_back({transform_point(world[index], mesh.positions[vertex].xyz()),
                               normalize(transform_direction(world[index], mesh.normals[vertex].xyz())),
                               mesh.colors[vertex]});
        }
    }
    return corners;
}

Pixels texture_of(const std::string& form) {
    for (const Object& object : load_model(tube(form), registry()).objects) {
        if (object.mesh) return Pixels(*std::get<TextureBinding>(object.material->properties.at("main_tex")).image);
    }
    throw Error("it has no mesh");
}

TEST_CASE("glTF: Draco and meshopt give back the vertices and the motion that went in") {
    const std::vector<PackedCorner> original = corners_of(load_model(tube("uncompressed"), registry()));
    for (const char* form : {"draco", "meshopt"}) {
        CAPTURE(form);
        const auto fail = [](const std::string& warning) { FAIL(warning); };
        const std::vector<PackedCorner> decoded = corners_of(load_model(tube(form), registry(), {.warn = fail}));
        REQUIRE(decoded.size() == original.size());
        for (const PackedCorner& corner : decoded) {
            const auto gap = [&](const PackedCorner& it) { return length(it.position - corner.position); };
            const PackedCorner& nearest = *std::ranges::min_element(original, {}, gap);
            REQUIRE(gap(nearest) < 0.003);
            REQUIRE(length(nearest.normal - corner.normal) < 0.02);
            REQUIRE(nearest.color == corner.color);
        }
    }
}

TEST_CASE("WebP: a lossless image is its PNG, and a lossy one is near that") {
    const Pixels png = texture_of("uncompressed"), lossy = texture_of("meshopt");
    CHECK(texture_of("draco").differences(png) == 0);
    CHECK(lossy.differences(png) > 0);
    CHECK(png.worst([&](int x, int y) { return distance(lossy(x, y), {png(x, y).rgb(), 1}); }) < 0.15);
}

TEST_CASE("glTF: damaged or unknown compressed data is refused with its place") {
    const ScratchFolder folder;
    const auto load_changed = [&](const char* form, const char* pointer, const nlohmann::json& value) {
        nlohmann::json gltf = nlohmann::json::parse(contents_of(tube(form)));
        gltf[nlohmann::json::json_pointer(pointer)] = value;
        return load_model(folder.write("a.gltf", gltf.dump()), registry(), {.max_memory = 1 << 24});
    };
    // The header of a mesh of version 2.2, which claims 2^28 - 1 vertices and faces.
    folder.write("claim.bin", {"DRACO\2\2\1\1\0\0\0\xff\xff\xff\x7f\xff\xff\xff\x7f", 20});
    nlohmann::json claiming = nlohmann::json::parse(contents_of(tube("draco")));
    claiming["bufferViews"][0] = {{"buffer", claiming["buffers"].size()}, {"byteLength", 20}};
    claiming["buffers"].push_back({{"uri", "claim.bin"}, {"byteLength", 20}});
    CHECK_ERROR(load_model(folder.write("a.gltf", claiming.dump()), registry(), {.max_memory = 1 << 24}),
                "/meshes/0/primitives/0", "memory limit");

    CHECK_ERROR(load_changed("draco", "/bufferViews/0/byteLength", 60), "/meshes/0/primitives/0",
                "Draco data is damaged");
    CHECK_ERROR(
        load_changed("draco", "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression/attributes/NORMAL", 9),
        "no attribute 9, for NORMAL");
    CHECK_ERROR(load_changed("meshopt", "/bufferViews/0/extensions/EXT_meshopt_compression/byteLength", 40),
                "/bufferViews/0", "meshopt data is damaged");
    CHECK_ERROR(load_changed("meshopt", "/bufferViews/0/extensions/EXT_meshopt_compression/byteStride", 6),
                "do not suit");
    CHECK_ERROR(load_changed("meshopt", "/bufferViews/0/extensions/EXT_meshopt_compression/count", 1 << 30),
                "memory limit");
    CHECK_ERROR(load_changed("meshopt", "/images/0/uri", "data:image/webp;base64,UklGRiQAAABXRUJQ"), "/images/0",
                "WebP");
}

}  // namespace
}  // namespace tessera::test
