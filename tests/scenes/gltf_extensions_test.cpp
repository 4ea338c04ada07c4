// glTF's extensions and corner cases, on a small file that the tests write themselves.
#include <cmath>
#include <numbers>

#include <nlohmann/json.hpp>

#include <tessera/core/image_file.h>

#include "scenes/front_view.h"

namespace tessera::test {
namespace {

/// A square from 0 to 2, whose uvs cover it. It is unlit and red at first, and its second material is green.
class EditedGltf {
public:
    EditedGltf() {
        floats("/meshes/0/primitives/0/attributes/POSITION", "VEC3", {0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0});
        floats("/meshes/0/primitives/0/attributes/TEXCOORD_0", "VEC2", {0, 1, 1, 1, 1, 0, 0, 0});
        texture(red, green);
    }

    /// Puts JSON text at a pointer.
    EditedGltf& set(const std::string& pointer, const std::string& value) {
        json_[Pointer(pointer)] = Document::parse(value);
        return *this;
    }

    /// Adds an accessor, and puts its number at a pointer.
    template <class Number>
    EditedGltf& accessor(const std::string& pointer, const std::string& type, int code,
                         const std::vector<Number>& numbers) {
        const size_t index = json_["accessors"].size(), bytes = numbers.size() * sizeof(Number),
                     components = type == "SCALAR" ? 1 : type.back() - '0';
        const std::string file = std::to_string(index) + ".bin";
        folder_.write(file, {reinterpret_cast<const char*>(numbers.data()), bytes});
        json_["buffers"][index] = {{"uri", file}, {"byteLength", bytes}};
        json_["bufferViews"][index] = {{"buffer", index}, {"byteLength", bytes}};
        json_["accessors"][index] = {
            {"bufferView", index}, {"componentType", code}, {"type", type}, {"count", numbers.size() / components}};
        return set(pointer, std::to_string(index));
    }
    EditedGltf& floats(const std::string& pointer, const std::string& type, const std::vector<float>& numbers) {
        return accessor(pointer, type, 5126, numbers);
    }

    /// Makes its one animation take a property through two values, at 0 and 1 seconds.
    EditedGltf& animate(const std::string& pointer, const std::string& type, const std::vector<float>& values) {
        set("/animations/0/channels/0", R"({"sampler": 0, "target": {"path": "pointer",
            "extensions": {"KHR_animation_pointer": {"pointer": ")" +
                                            pointer + R"("}}}})");
        return floats("/animations/0/samplers/0/input", "SCALAR", {0, 1})
            .floats("/animations/0/samplers/0/output", type, values);
    }

    void texture(const Vec4f& left, const Vec4f& right) const {
        Image image({.width = 2});
        image.write_row(0, std::array{left, right});
        save_image(image, folder_ / "halves.png");
    }

    EditedGltf& textured() { return set("/materials/0/pbrMetallicRoughness", R"({"baseColorTexture": {"index": 0}})"); }

    /// Makes it matte and white, and adds a node with a light of this type, which gives 1 at a distance of 1.
    EditedGltf& lit_by(const std::string& type) {
        set("/materials/0", R"({"pbrMetallicRoughness": {"metallicFactor": 0},
                                "extensions": {"KHR_materials_specular": {"specularFactor": 0}}})");
        set("/extensions/KHR_lights_punctual/lights/0",
            R"({"intensity": 3.14159265, "spot": {}, "type": ")" + type + "\"}");
        set("/nodes/1", R"({"translation": [1.0625, 0.9375, 1], "extensions": {"KHR_lights_punctual": {"light": 0}}})");
        return set("/scenes/0/nodes", "[0, 1]");
    }

    /// Adds a camera, 2 in front of the square's middle.
    EditedGltf& seen_by(const std::string& camera) {
        set("/nodes/1", R"({"translation": [1, 1, 2], "camera": 0})");
        return set("/cameras/0", camera).set("/scenes/0/nodes", "[0, 1]");
    }

    std::string text() const { return json_.dump(); }
    std::filesystem::path write(const std::string& contents) const { return folder_.write("a.gltf", contents); }

    /// As `front_view`, but before black and without ambient light. `keys` go into the object that holds the model.
    Pixels view(double time = 0, const std::string& keys = "") {
        const std::string scene = R"({"size": [32, 32], "ambient": [0, 0, 0],
            "camera": {"position": [2, 2, 9], "orthographic_size": 2, "background": [0, 0, 0, 1]},
            "objects": [{)" + keys +
                                  R"("model": "a.gltf"}]})";
        const LoadOptions options{.warn = [&](const std::string& warning) { warnings += warning; }};
        return render(parse_scene(scene, write(text()).replace_filename("scene.json"), registry(), options), {time});
    }

    /// As a bare model, by one of its cameras or else framed.
    Pixels bare(const std::string& camera, double time = 0) const {
        return render(load_scene(write(text()), registry(), {.size = Vec2i{32, 32}, .model_camera = camera}), {time});
    }

    std::string warnings;

private:
    using Document = nlohmann::json;
    using Pointer = Document::json_pointer;

    ScratchFolder folder_;
    Document json_ =
        Document::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"mode": 6, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}},
                      {"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}}],
        "textures": [{"source": 0, "sampler": 0}], "samplers": [{"magFilter": 9728}], "images": [{"uri": "halves.png"}]})");
};

constexpr int whole_square = 16 * 16;

/// Whether a pixel shows this linear colour. The usual one lies right below the light.
bool shows_light(const Pixels& image, const Vec3f& color, int x = 8, int y = 24) {
    Vec4f wanted = black;
    for (int c = 0; c < 3; ++c) wanted[c] = static_cast<float>(srgb_encode(color[c]));
    return distance(image(x, y), wanted) < 0.01;
}

TEST_CASE("glTF pointers: a material's factors, also those that start at their defaults") {
    EditedGltf gltf;
    gltf.animate("/materials/0/pbrMetallicRoughness/baseColorFactor", "VEC4", {1, 0, 0, 1, 0, 0, 1, 1});
    CHECK(shows_light(gltf.view(0.25), {0.75f, 0, 0.25f}));
    CHECK(shows_light(gltf.view(0.25, R"("animation": false,)"), {1, 0, 0}));

    gltf.set("/materials/0", R"({"extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 0.5}}})");
    CHECK(
        shows_light(gltf.animate("/materials/0/emissiveFactor", "VEC3", {0, 0, 0, 0, 1, 0}).view(0.5), {0, 0.25f, 0}));
    gltf.set("/materials/0/emissiveFactor", "[0.25, 0, 0]");
    gltf.animate("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", "SCALAR", {1, 3});
    CHECK(shows_light(gltf.view(0.5), {0.5f, 0, 0}));
    CHECK(gltf.warnings == "");

    gltf.animate("/materials/0/doubleSided", "SCALAR", {0, 1}).view();
    CHECK(gltf.warnings.find("doubleSided") != std::string::npos);
}

TEST_CASE("glTF pointers: a texture's transform") {
    EditedGltf gltf;
    const std::string transform = "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform";
    gltf.textured().set(transform, "{}").animate(transform + "/offset", "VEC2", {0, 0, 0.5f, 0});
    CHECK(gltf.view(0)(4, 24) == red);
    CHECK(gltf.view(1)(4, 24) == green);
    CHECK(gltf.animate(transform + "/scale", "VEC2", {1, 1, 0.5f, 1}).view(1).count(red) == whole_square);
    // After a quarter turn, the image's u is the mesh's v.
    const Pixels turned = gltf.animate(transform + "/rotation", "SCALAR", {0, std::numbers::pi_v<float>}).view(0.5);
    CHECK(turned(12, 20) == red);
    CHECK(turned(4, 28) == green);
}

TEST_CASE("glTF pointers: a light") {
    EditedGltf gltf;
    const std::string light = "/extensions/KHR_lights_punctual/lights/0/";
    gltf.lit_by("spot");
    CHECK(shows_light(gltf.animate(light + "color", "VEC3", {1, 0, 0, 0, 1, 0}).view(0.5), {0.5f, 0.5f, 0}));
    CHECK(shows_light(gltf.animate(light + "intensity", "SCALAR", {0, std::numbers::pi_v<float>}).view(0.25),
                      Vec3f(0.25f)));
    CHECK(shows_light(gltf.animate(light + "range", "SCALAR", {100, 0.5f}).view(0), Vec3f(1)));
    CHECK(gltf.view(1)(8, 24) == black);
    // This pixel lies 0.46 radians off the axis.
    CHECK(gltf.animate(light + "spot/outerConeAngle", "SCALAR", {0.5f, 0.4f}).view(0)(12, 24).x > 0.1);
    CHECK(gltf.view(1)(12, 24) == black);
}

TEST_CASE("glTF pointers: a camera") {
    EditedGltf gltf;
    gltf.seen_by(R"({"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}})");
    CHECK(gltf.animate("/cameras/0/perspective/yfov", "SCALAR", {1, std::numbers::pi_v<float> / 2})
              .bare("0", 1)
              .count(red) == whole_square);
    CHECK(gltf.animate("/cameras/0/perspective/znear", "SCALAR", {1, 3}).bare("0", 1).count(red) == 0);
    gltf.seen_by(R"({"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 1, "znear": 0.1, "zfar": 9}})");
    CHECK(gltf.animate("/cameras/0/orthographic/ymag", "SCALAR", {1, 4}).bare("0", 1).count(red) == 8 * 8);
    CHECK(gltf.animate("/cameras/0/orthographic/zfar", "SCALAR", {9, 1}).bare("0", 1).count(red) == 0);
}

TEST_CASE("glTF pointers: one of a node's weights") {
    EditedGltf gltf;
    gltf.floats("/meshes/0/primitives/0/targets/0/POSITION", "VEC3", {0, 0, 0, 2, 0, 0, 2, 0, 0, 0, 0, 0});
    gltf.floats("/meshes/0/primitives/0/targets/1/POSITION", "VEC3", {0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 2, 0});
    gltf.set("/nodes/0/weights", "[0.25, 0]").animate("/nodes/0/weights/1", "SCALAR", {0, 1});
    CHECK(gltf.view(0.5).count(red) == 20 * 24);
}

TEST_CASE("glTF pointers: one that names no entry is refused") {
    for (const char* pointer :
         {"/cameras/7/perspective/yfov", "/extensions/KHR_lights_punctual/lights/7/range", "/nodes/0/weights/7"})
        CHECK_ERROR(EditedGltf().animate(pointer, "SCALAR", {1, 2}).view(0), "/animations/0", "number 7");
}

TEST_CASE("glTF: a short jump in a long, baked animation is framed") {
    constexpr size_t count = 1800, top = 101;
    std::vector<float> times(count), places(3 * count);
    for (size_t key = 0; key < count; ++key) times[key] = static_cast<float>(key) / 32;
    places[3 * top + 1] = 10;
    EditedGltf gltf;
    gltf.animate("/nodes/0/translation", "VEC3", {0, 0, 0, 0, 0, 0});
    gltf.floats("/animations/0/samplers/0/input", "SCALAR", times)
        .floats("/animations/0/samplers/0/output", "VEC3", places);
    CHECK(gltf.bare("", times[top]).count(red) > 0);
}

TEST_CASE("glTF: a node that is not visible hides its descendants and their lights") {
    EditedGltf gltf;
    const std::string visible = "/nodes/2/extensions/KHR_node_visibility/visible";
    gltf.lit_by("point").set(visible, "false");
    CHECK(gltf.set("/nodes/2/children", "[0]").set("/scenes/0/nodes", "[1, 2]").view().count(black) == 32 * 32);
    CHECK(gltf.set("/nodes/2/children", "[1]").set("/scenes/0/nodes", "[0, 2]").view().count(black) == 32 * 32);

    gltf.animate(visible, "SCALAR", {0, 1}).set("/animations/0/samplers/0/interpolation", R"("STEP")");
    gltf.accessor<uint8_t>("/animations/0/samplers/0/output", "SCALAR", 5121, {0, 1});
    CHECK(gltf.view(0.9)(8, 24) == black);
    CHECK(shows_light(gltf.view(1), Vec3f(1)));
    CHECK(gltf.warnings == "");
}

TEST_CASE("glTF: variants and scenes are chosen by name or number") {
    EditedGltf gltf;
    gltf.set("/extensions/KHR_materials_variants/variants", R"([{"name": "rust"}, {"name": "moss"}])");
    gltf.set("/meshes/0/primitives/0/extensions/KHR_materials_variants/mappings",
             R"([{"material": 1, "variants": [1]}])");
    CHECK(gltf.view().count(red) == whole_square);
    CHECK(gltf.view(0, R"("variant": "rust",)").count(red) == whole_square);
    CHECK(gltf.view(0, R"("variant": "moss",)").count(green) == whole_square);
    CHECK(gltf.view(0, R"("variant": 1,)").count(green) == whole_square);
    CHECK_ERROR(gltf.view(0, R"("variant": "mos",)"), "variant", "moss");

    gltf.set("/nodes/1", R"({"mesh": 0, "scale": [2, 1, 1]})").set("/scenes/1", R"({"name": "wide", "nodes": [1]})");
    CHECK(gltf.view(0, R"("scene": "wide",)").count(red) == 2 * whole_square);
    CHECK(gltf.set("/scene", "1").view(0, R"("scene": 0,)").count(red) == whole_square);
    CHECK_ERROR(gltf.view(0, R"("scene": 2,)"), "a.gltf", "scene");
}

TEST_CASE("glTF: of repeated keys the last counts") {
    const EditedGltf gltf;
    std::string text = gltf.text();
    text.insert(text.find(R"("mode":)"), R"("material":1,)");
    CHECK(front_view(gltf.write(text)).count(green) == whole_square);
}

TEST_CASE("glTF: metadata gives no warning, but an unknown extension does") {
    EditedGltf gltf;
    gltf.set("/extensionsRequired", R"(["KHR_xmp_json_ld"])").set("/asset/extensions/KHR_xmp_json_ld/packet", "0");
    gltf.set("/extensions/EXT_structural_metadata/extensions/ACME_within", "{}").view();
    CHECK(gltf.warnings == "");
    gltf.set("/nodes/0/extensions/ACME_fur", "{}").view();
    CHECK(gltf.warnings.find("ACME_fur") != std::string::npos);
}

TEST_CASE("glTF: a Basis texture takes its fallback, or is refused by name") {
    EditedGltf gltf;
    gltf.textured().set("/images/1/uri", R"("none.ktx2")").set("/textures/0/extensions/KHR_texture_basisu/source", "1");
    CHECK(gltf.view().count(green) == whole_square / 2);
    CHECK(gltf.warnings == "");
    CHECK_ERROR(gltf.set("/textures/0/source", "null").view(), "/textures/0", "KHR_texture_basisu");
}

TEST_CASE("glTF: a light under a node that is scaled to zero does not stop the picture") {
    for (const char* type : {"directional", "point", "spot"}) {
        EditedGltf gltf;
        gltf.lit_by(type).set("/nodes/1/scale", "[0, 0, 0]").set("/materials/0/emissiveFactor", "[0, 0, 1]");
        CHECK_MESSAGE(gltf.view()(8, 24).z == 1, type);
    }
}

TEST_CASE("glTF: lines without normals show their base colour and their emission") {
    EditedGltf gltf;
    gltf.set("/meshes/0/primitives/0/mode", "1").set("/nodes/0/translation", "[0, 0.9375, 0]");
    gltf.set("/materials/0",
             R"({"pbrMetallicRoughness": {"baseColorFactor": [0.25, 0, 0, 1]}, "emissiveFactor": [0, 0.5, 0]})");
    CHECK(shows_light(gltf.view(), {0.25f, 0.5f, 0}));
    CHECK(gltf.warnings == "");
}

TEST_CASE("glTF: far nodes are framed as they are at home, also below a turned group") {
    EditedGltf gltf;
    gltf.set("/nodes/1", R"({"mesh": 0})").set("/nodes/2/children", "[0, 1]").set("/scenes/0/nodes", "[2]");
    const auto placed = [&](const std::string& first, const std::string& second) {
        return gltf.set("/nodes/0/translation", first).set("/nodes/1/translation", second).bare("");
    };
    for (const char* rotation : {"[0, 0, 0, 1]", "[0, 0, 0.6, 0.8]"}) {
        gltf.set("/nodes/2/rotation", rotation).set("/nodes/2/translation", "[0, 0, 0]");
        const Pixels home = placed("[0, 0, 0]", "[2.3, 0.7, 0]");
        gltf.set("/nodes/2/translation", "[-7000000.3, 0, 3000000.1]");
        const Pixels far = placed("[40000000.1, 50000000.2, 0]", "[40000002.4, 50000000.9, 0]");
        CHECK(home.count(red) > 50);
        CHECK_MESSAGE(far.differences(home) <= 2, rotation);
    }
}

TEST_CASE("glTF: a skin's weights count as shares of their sum") {
    EditedGltf gltf;
    const std::string attributes = "/meshes/0/primitives/0/attributes/";
    gltf.accessor<uint8_t>(attributes + "JOINTS_0", "VEC4", 5121, {0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0});
    gltf.floats(attributes + "WEIGHTS_0", "VEC4", {0.5f, 0.5f, 0, 0, 0.4f, 0.4f, 0, 0, 1, 1, 0, 0, 0.49f, 0.49f, 0, 0});
    gltf.set("/nodes", R"([{"mesh": 0, "skin": 0}, {"translation": [19, 0, 0]}, {"translation": [21, 0, 0]}])");
    gltf.set("/skins/0/joints", "[1, 2]").set("/scenes/0/nodes", "[0, 1, 2]");
    CHECK(gltf.view(0, R"("position": [-20, 0, 0],)").differences(EditedGltf().view()) == 0);
}

TEST_CASE("glTF: all of a camera's frame shows, unstretched, in an image of another aspect") {
    EditedGltf gltf;
    gltf.seen_by(R"({"type": "perspective", "perspective": {"yfov": 1.5707963, "znear": 0.1, "aspectRatio": 2}})");
    CHECK(gltf.bare("0").count(red) == 8 * 8);
    CHECK(gltf.set("/cameras/0/perspective/aspectRatio", "0.5").bare("0").count(red) == whole_square);
    gltf.seen_by(R"({"type": "orthographic", "orthographic": {"xmag": 4, "ymag": 1, "znear": 0.1, "zfar": 9}})");
    CHECK(gltf.bare("0").count(red) == 8 * 8);
}

TEST_CASE("glTF: a normal map's relief turns and mirrors with its image") {
    EditedGltf gltf;
    const Vec4f towards_u{0.8f, 0.5f, 0.9f, 1};  // (0.6, 0, 0.8)
    gltf.lit_by("directional").set("/materials/0/normalTexture/index", "0").texture(towards_u, towards_u);
    gltf.set("/nodes/1/rotation", "[0, 0.31622777, 0, 0.9486833]");  // The light comes from there too.
    const auto moved = [&](const std::string& transform) {
        return gltf.set("/materials/0/normalTexture/extensions/KHR_texture_transform", transform).view();
    };
    CHECK(shows_light(moved("{}"), Vec3f(1)));
    CHECK(shows_light(moved(R"({"rotation": 1.5707963})"), Vec3f(0.64f)));
    CHECK(shows_light(moved(R"({"rotation": 3.1415927})"), Vec3f(0.28f)));
    CHECK(shows_light(moved(R"({"scale": [-1, 1]})"), Vec3f(0.28f)));
}

TEST_CASE("glTF: a material may use any two uv sets") {
    EditedGltf gltf;
    gltf.floats("/meshes/0/primitives/0/attributes/TEXCOORD_3", "VEC2", {1, 1, 0, 1, 0, 0, 1, 0});
    gltf.textured().set("/materials/0/pbrMetallicRoughness/baseColorTexture/texCoord", "3");
    CHECK(gltf.view()(4, 24) == green);
    gltf.set("/materials/0", R"({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0, "texCoord": 3},
                                 "occlusionTexture": {"index": 0}})");
    CHECK(gltf.view()(4, 24) == green);
    CHECK_ERROR(gltf.set("/materials/0/normalTexture", R"({"index": 0, "texCoord": 2})").view(), "/materials/0",
                "two uv sets");
}

}  // namespace
}  // namespace tessera::test
