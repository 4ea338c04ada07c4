// What a scene names many times is held once, and what it holds is counted before it is made.
#include <set>

#include <tessera/core/image_file.h>
#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

/// 200 elements of a list. In each, @ stands for another way to the scene's folder, and ? for another sampler.
std::string many(const std::string& element, int count = 200) {
    const std::array<std::string, 5> ways{"", "./", "sub/../", "link/", R"(.\\)"};
    const std::array<std::string, 3> samplers{R"("wrap": "clamp")", R"("filter": "point")", R"("tiling": 2)"};
    std::string list;
    for (int i = 0; i < count; ++i) {
        if (i > 0) list += ",";
        for (const char letter : element)
            list += letter == '@' ? ways.at(i % 5) : letter == '?' ? samplers.at(i % 3) : std::string(1, letter);
    }
    return list;
}

class Files {
public:
    /// With its mip levels, the image takes between this and half as much again.
    static constexpr uint64_t image_bytes = uint64_t{4} * 256 * 256;

    Files() {
        folder_.write("sub/keep", "");
        fs::create_directory_symlink(".", folder_ / "link");
        save_image(Image({.width = 256, .height = 256}), folder_ / "a.png");
        folder_.write("a.mtl", "newmtl a\nmap_Kd a.png\n");
        folder_.write("sub/a.mtl", "newmtl a\nmap_Kd -clamp on ../a.png\n");
        for (const char* name : {"a.obj", "sub/b.obj"})
            folder_.write(name, "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    }

    const ScratchFolder& folder() const { return folder_; }
    Scene load(const std::string& members, uint64_t limit = default_max_memory) const {
        return parse_scene(R"({"size": [8, 8], "camera": {}, )" + members + "}", folder_ / "scene.json", registry(),
                           {.max_memory = limit});
    }
    Scene with_objects(const std::string& objects, uint64_t limit = default_max_memory) const {
        return load(R"("objects": [)" + objects + "]", limit);
    }

private:
    ScratchFolder folder_;
};

std::string quad_with(const std::string& texture) {
    return R"({"mesh": "quad", "material": {"shader": "unlit", "properties": {"main_tex": )" + texture + "}}}";
}

const TextureBinding& main_texture(const Object& object) {
    return std::get<TextureBinding>(object.material->properties.at("main_tex"));
}

uint64_t counted(const Scene& scene) { return default_max_memory - scene.max_memory; }

TEST_CASE("an image file is loaded once, by whatever path and with whatever sampler scenes and models name it") {
    const Files files;
    const Scene scene = files.with_objects(many(quad_with(R"({"file": "@a.png", ?})")) +
                                           R"(, {"model": "a.obj"}, {"model": "sub/b.obj"})");
    std::set<const Image*> images;
    for (const Object& object : scene.objects) {
        if (object.mesh) images.insert(main_texture(object).image.get());
    }
    CHECK(images.size() == 1);
    CHECK(counted(scene) < 2 * Files::image_bytes);
    CHECK(main_texture(scene.objects[0]).sampler.wrap[0] == Wrap::clamp);
    CHECK(main_texture(scene.objects[1]).sampler.magnify == Filter::point);
    CHECK(main_texture(scene.objects[2]).tiling == Vec2f(2));
}

TEST_CASE("textures of one file that differ in their texels or levels stay apart") {
    const Scene scene = Files().with_objects(quad_with(R"({"file": "a.png"})") + "," +
                                             quad_with(R"({"file": "a.png", "srgb": false})") + "," +
                                             quad_with(R"({"file": "a.png", "mipmaps": false})"));
    CHECK(main_texture(scene.objects[0]).image->desc().levels == 9);
    CHECK(main_texture(scene.objects[1]).image->format() == Format::rgba8);
    CHECK(main_texture(scene.objects[2]).image->desc().levels == 1);
}

TEST_CASE("nine lights can share a cookie's file, or its six faces") {
    const Files files;
    const std::string faces = R"(["@a.png", "a.png", "a.png", "a.png", "a.png", "@a.png"])";
    for (const std::string& light : {std::string(R"({"type": "spot", "cookie": {"file": "@a.png"}})"),
                                     R"({"type": "point", "cookie": {"faces": )" + faces + "}}"}) {
        const Scene scene = files.load(R"("lights": [)" + many(light, 9) + "]");
        for (const Light& each : scene.lights) CHECK(each.cookie.image == scene.lights[0].cookie.image);
        CHECK(render(scene).width == 8);
    }
}

TEST_CASE("a model's file is loaded once, as a model and as a mesh") {
    const Files files;
    for (const char* object : {R"({"model": "@a.obj"})", R"({"mesh": {"file": "@a.obj"}})"}) {
        std::set<const Mesh*> meshes;
        for (const Object& each : files.with_objects(many(object)).objects) {
            if (each.mesh) meshes.insert(each.mesh.get());
        }
        CHECK(meshes.size() == 1);
    }
}

TEST_CASE("a link to a model takes the files that lie beside the link") {
    const Files files;
    fs::create_symlink("../a.obj", files.folder() / "sub/a.obj");
    const Scene scene = files.with_objects(R"({"model": "a.obj"}, {"model": "sub/a.obj"})");
    CHECK(main_texture(scene.objects[1]).sampler.wrap[0] == Wrap::repeat);
    CHECK(main_texture(scene.objects[3]).sampler.wrap[0] == Wrap::clamp);
}

TEST_CASE("a texture is counted as it is held, with its mip levels and in its own format") {
    const Files files;
    save_image(Image({.format = Format::rgba32f, .width = 64, .height = 64}), files.folder() / "a.pfm");
    const std::string faces = R"({"faces": ["a.png", "a.png", "a.png", "a.png", "a.png", "a.png"]})";
    for (const std::string& texture :
         {std::string(R"({"file": "a.png"})"), std::string(R"({"file": "a.pfm"})"), faces,
          std::string(R"({"slices": ["a.png", "a.png"]})"), std::string(R"({"generate": "checker", "cube": true})")}) {
        const Scene scene = files.load(R"("textures": {"t": )" + texture + "}");
        CHECK_MESSAGE(counted(scene) == scene.textures.at("t").image->desc().bytes(), texture);
    }
}

TEST_CASE("all that is generated is counted before anything is made") {
    const Files files;
    // The first object is faulty. So the limit is met only by a count that comes before any object is read.
    const auto with = [&](const std::string& objects) {
        return files.with_objects(R"({"mesh": "none"},)" + objects, 1 << 20);
    };
    CHECK_ERROR(with(quad_with(R"({"generate": {"type": "checker", "size": 256}})")), "/objects/0/mesh");
    CHECK_ERROR(with(quad_with(R"({"generate": {"type": "checker", "size": 256}, "cube": true})")), "memory limit");
    CHECK_ERROR(with(quad_with(R"({"generate": {"type": "checker", "size": 500}})")), "memory limit");
    CHECK_ERROR(with(quad_with(R"({"generate": {"type": "checker", "size": 500}, "mipmaps": false})")),
                "/objects/0/mesh");
    CHECK_ERROR(with(many(quad_with(R"({"generate": "checker"})"))), "memory limit");
    for (const std::string generator : {R"({"type": "cube", "rounding": 0.1})", R"("cylinder")", R"("cone")"})
        CHECK_ERROR(with(many(R"({"mesh": {"generate": )" + generator + "}}")), "/mesh/generate", "memory limit");
}

TEST_CASE("no generator of a mesh claims more than it takes, or less than half") {
    for (const auto& entry : registry().meshes()) {
        CAPTURE(entry.first);
        const MeshFactory& factory = entry.second;
        const uint64_t least = factory.least_bytes([](void*) {}), bytes = factory().bytes();
        CHECK(least <= bytes);
        CHECK(bytes <= 2 * least + 1024);
    }
}

TEST_CASE("a generator's name as a mesh, and a buffer's numbers, are counted too") {
    const Files files;
    CHECK_ERROR(files.with_objects(R"({"mesh": "terrain"})", 1 << 20), "/objects/0/mesh", "memory limit");
    CHECK(counted(files.load(R"("buffers": {"b": {"transforms": [)" + many("{}") + "]}}")) == 200 * sizeof(Mat4f));
}

}  // namespace
}  // namespace tessera::test
