// A glTF file's parts refer to each other, so a small file can name the same data many times.
#include <numeric>
#include <set>

#include <nlohmann/json.hpp>

#include <tessera/core/image_file.h>
#include <tessera/scenes/model.h>
#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

using Json = nlohmann::json;

/// A file with a pool of 1,000 triangles in a row, each with its own colour, morph and joint.
class Pool {
public:
    static constexpr int triangles = 1000;
    /// One copy of the pool and 1,000 objects fit this, but a copy for each object is many times more.
    static constexpr uint64_t limit = 4 << 20;

    Json gltf = Json::parse(R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}, {}, {"translation": [0, 1, 0]}],
                                "skins": [{"joints": [1, 2]}]})");
    Json plain, deformed;  ///< Two primitives of all the triangles.

    Pool() {
        Random random(3);
        std::vector<float> positions, colors, lifts, weights;
        std::vector<uint8_t> joints;
        for (int vertex = 0; vertex < 3 * triangles; ++vertex) {
            const int triangle = vertex / 3, corner = vertex % 3;
            const auto left = static_cast<float>(triangle);
            positions.insert(positions.end(), {corner == 1 ? left + 1 : left, corner == 2 ? 1.0f : 0.0f, 0});
            colors.insert(colors.end(), {random.between(0, 1), random.between(0, 1), random.between(0, 1)});
            lifts.insert(lifts.end(), {0, random.between(0, 0.4f), 0});
            weights.insert(weights.end(), {1, 0, 0, 0});
            joints.insert(joints.end(), {static_cast<uint8_t>(triangle % 2), 0, 0, 0});
        }
        plain["attributes"] = {{"POSITION", add(positions, 3)}, {"COLOR_0", add(colors, 3)}};
        deformed = plain;
        deformed["attributes"]["JOINTS_0"] = add(joints, 4);
        deformed["attributes"]["WEIGHTS_0"] = add(weights, 4);
        deformed["targets"][0]["POSITION"] = add(lifts, 3);
    }

    /// Gives the index of a new accessor.
    template <class T>
    size_t add(const std::vector<T>& numbers, int components = 1) {
        const size_t size = numbers.size() * sizeof(T);
        const int type = std::is_same_v<T, float> ? 5126 : sizeof(T) == 1 ? 5121 : 5125;
        gltf["bufferViews"].push_back({{"buffer", 0}, {"byteOffset", bytes_.size()}, {"byteLength", size}});
        bytes_.append(reinterpret_cast<const char*>(numbers.data()), size);
        gltf["accessors"].push_back({{"bufferView", gltf["bufferViews"].size() - 1},
                                     {"componentType", type},
                                     {"count", numbers.size() / components},
                                     {"type", components == 1 ? "SCALAR" : "VEC" + std::to_string(components)}});
        return gltf["accessors"].size() - 1;
    }

    /// Gives the mesh a primitive for each triangle.
    void split(Json primitive) {
        for (uint32_t first = 0; first < 3 * triangles; first += 3) {
            primitive["indices"] = add(std::vector{first + 1, first + 2, first});
            gltf["meshes"][0]["primitives"].push_back(primitive);
        }
    }

    const ScratchFolder& folder() const { return folder_; }

    Scene load(const std::string& objects = R"({"model": "a.gltf"})", uint64_t max_memory = limit) {
        gltf["buffers"][0] = {{"uri", "a.bin"}, {"byteLength", bytes_.size()}};
        folder_.write("a.bin", bytes_);
        folder_.write("a.gltf", gltf.dump());
        return parse_scene(R"({"size": [64, 24], "ambient": [1, 1, 1], "objects": [)" + objects +
                               R"(], "camera": {"position": [500, 1.3, 9], "orthographic_size": 1.5}})",
                           folder_ / "scene.json", registry(), {.max_memory = max_memory});
    }

private:
    ScratchFolder folder_;
    std::string bytes_;
};

template <class Part>
size_t count_distinct(const Scene& scene, Part Object::*part) {
    std::set<Part> parts;
    for (const Object& object : scene.objects) {
        if (object.mesh) parts.insert(object.*part);
    }
    return parts.size();
}

TEST_CASE("glTF: primitives that index one pool keep only their own vertices, and draw as the whole does") {
    for (const bool deforms : {false, true}) {
        Pool pool;
        if (deforms) pool.gltf["nodes"][0].update({{"skin", 0}, {"weights", {0.75}}});
        Json whole = deforms ? pool.deformed : pool.plain;
        std::vector<uint32_t> indices;
        for (uint32_t first = 0; first < 3 * Pool::triangles; first += 3)
            indices.insert(indices.end(), {first + 1, first + 2, first});
        whole["indices"] = pool.add(indices);
        pool.gltf["meshes"][0]["primitives"] = Json::array({whole});
        const Pixels expected = render(pool.load());
        CHECK(expected.count(black) < 64 * 24 - 200);

        pool.gltf["meshes"][0]["primitives"].clear();
        pool.split(whole);
        const Scene scene = pool.load();
        CHECK(scene.objects[700].mesh->vertex_count() == 3);
        CHECK(length(scene.objects[700].mesh->bounds().high - scene.objects[700].mesh->bounds().low) < 2);
        CHECK(render(scene).differences(expected) == 0);
    }
}

TEST_CASE("glTF: a sparse accessor gives each primitive of a pool its own elements") {
    Pool pool;
    Json primitive = pool.plain;
    const auto view_of = [&](size_t accessor) { return pool.gltf["accessors"][accessor]["bufferView"]; };
    const Json places = view_of(pool.add(std::vector<uint32_t>{7, 4, 7})),
               values = view_of(pool.add(std::vector<float>{1, 1, 1, 2, 2, 2, 3, 3, 3}, 3));
    pool.gltf["accessors"][0]["sparse"] = {{"count", 3},
                                           {"indices", {{"bufferView", places}, {"componentType", 5125}}},
                                           {"values", {{"bufferView", values}}}};
    pool.split(primitive);
    const Scene scene = pool.load();
    CHECK(scene.objects[3].mesh->data().positions.values == std::vector<float>{1, 0, 0, 2, 2, 2, 1, 1, 0});
    CHECK(scene.objects[4].mesh->data().positions.values == std::vector<float>{2, 0, 0, 3, 3, 3, 2, 1, 0});
}

TEST_CASE("glTF: 1,000 meshes of the same accessors are one mesh, with one deformation") {
    Pool pool;
    for (int mesh = 0; mesh < 1000; ++mesh) {
        // Each has its own entry for the positions, which says the same as the first.
        pool.gltf["accessors"].push_back(Json(pool.gltf["accessors"][0]));
        pool.deformed["attributes"]["POSITION"] = pool.gltf["accessors"].size() - 1;
        pool.gltf["meshes"][mesh]["primitives"] = Json::array({pool.deformed});
        pool.gltf["nodes"].push_back({{"mesh", mesh}, {"skin", 0}});
    }
    const Scene scene = pool.load();
    CHECK(count_distinct(scene, &Object::mesh) == 1);
    CHECK(count_distinct(scene, &Object::deformation) == 1);
    // As one mesh they are 1,000 copies after all.
    CHECK_ERROR(pool.load(R"({"mesh": {"file": "a.gltf"}})"), "/objects/0/mesh/file", "memory limit");
}

TEST_CASE("glTF: a fault in a pool is told by the numbers that the file has") {
    Pool pool;
    pool.plain["indices"] = pool.add(std::vector<uint32_t>{0, 1, 3000});
    pool.gltf["meshes"][0]["primitives"] = Json::array({pool.plain});
    CHECK_ERROR(pool.load(), "/meshes/0/primitives/0", "index 2 is 3000, but there are only 3000");
    pool.gltf["accessors"].back()["count"] = 2;
    pool.gltf["accessors"][1]["count"] = 2999;
    CHECK_ERROR(pool.load(), "/meshes/0/primitives/0", "2999", "3000 positions");
}

TEST_CASE("glTF: keyframes are counted, once for all the parts that follow them") {
    Pool pool;
    pool.split(pool.deformed);
    std::vector<float> times(20000);
    std::iota(times.begin(), times.end(), 0.0f);
    const size_t track = pool.add(times);
    const uint64_t left_at_rest = pool.load().max_memory;
    pool.gltf["animations"][0] = {{"samplers", {{{"input", track}, {"output", track}}}},
                                  {"channels", {{{"sampler", 0}, {"target", {{"node", 0}, {"path", "weights"}}}}}}};
    const Scene scene = pool.load();
    CHECK(scene.objects[700].morph_weights.at(0).at(2.5) == 2.5f);
    CHECK((left_at_rest - scene.max_memory) / (times.size() * sizeof(Keyframe)) == 1);
}

TEST_CASE("glTF: the joints that each part holds are counted") {
    Pool pool;
    pool.split(pool.deformed);
    pool.gltf["nodes"][0]["skin"] = 0;
    pool.gltf["skins"][0]["joints"] = std::vector<int>(1000, 1);
    CHECK_ERROR(pool.load(), "a.gltf: /nodes/0", "memory limit");
}

TEST_CASE("glTF: an image is loaded once, whichever images, textures and scenes name it") {
    Pool pool;
    save_image(Image({.width = 256, .height = 256}), pool.folder() / "a b.png");
    const std::string png = contents_of(pool.folder() / "a b.png");
    const Json view = pool.gltf["accessors"][pool.add(std::vector<uint8_t>(png.begin(), png.end()))]["bufferView"];
    const Json images[] = {{{"uri", "a b.png"}}, {{"uri", "./a%20b.png"}}, {{"bufferView", view}}};
    for (int i = 0; i < 200; ++i) {
        pool.gltf["images"][i] = images[i % 3];
        pool.gltf["samplers"][i]["wrapS"] = i % 2 == 0 ? 33071 : 10497;
        pool.gltf["textures"][i] = {{"source", i}, {"sampler", i}};
        pool.gltf["materials"][i]["pbrMetallicRoughness"]["baseColorTexture"]["index"] = i;
        pool.plain["material"] = i;
        pool.gltf["meshes"][0]["primitives"].push_back(pool.plain);
    }
    const Scene scene = pool.load(R"({"model": "a.gltf"},
        {"mesh": "quad", "material": {"shader": "unlit", "properties": {"main_tex": {"file": "a b.png"}}}})");
    std::set<const Image*> loaded;
    for (const Object& object : scene.objects) {
        if (object.mesh)
            loaded.insert(std::get<TextureBinding>(object.material->properties.at("main_tex")).image.get());
    }
    CHECK(loaded.size() == 2);  // The file, and the copy of it in the buffer.
}

}  // namespace
}  // namespace tessera::test
