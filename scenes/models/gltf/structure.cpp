#include "scenes/models/gltf/structure.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace tessera {
namespace {

using Check = std::function<void(const Node&)>;

struct Member {
    const char* key;
    Check check;
    Field::Need need = Field::optional;
};

constexpr Field::Need required = Field::required;

void any_text(const Node& value) { value.text(); }
void any_number(const Node& value) { value.number(); }
void any_boolean(const Node& value) { value.boolean(); }
void natural(const Node& value) { value.integer(0); }
void positive(const Node& value) { value.integer(1); }

/// Some exporters write -1 for a reference or a constant that they should have left out.
Check or_none(Check check) {
    return [check = std::move(check)](const Node& value) {
        if (value.number() != -1) check(value);
    };
}

Check object(std::vector<Member> members) {
    return [members = std::move(members)](const Node& value) {
        if (!value.is_object()) value.fail("expected an object");
        for (const Member& member : members) {
            if (member.need == required || value.find(member.key)) member.check(value.at(member.key));
        }
    };
}

Check list(Check element) {
    return [element = std::move(element)](const Node& value) { value.for_each(element); };
}

Check objects(std::vector<Member> members) { return list(object(std::move(members))); }

Member extension(const char* name, std::vector<Member> members) {
    return {"extensions", object({{name, object(std::move(members))}})};
}

Check numbers(size_t count) {
    return [count](const Node& value) {
        if (value.size() != count) value.fail(fmt::format("expected {} numbers, but found {}", count, value.size()));
        value.for_each(any_number);
    };
}

Check one_of(const char* kind, std::vector<std::string> names) {
    return [kind, names = std::move(names)](const Node& value) { value.choice(kind, names); };
}

/// One of OpenGL's constants.
Check code(std::vector<int> codes) {
    return [codes = std::move(codes)](const Node& value) {
        const int given = value.integer();
        if (std::ranges::count(codes, given) == 0)
            value.fail(fmt::format("expected one of {}, but found {}", fmt::join(codes, ", "), given));
    };
}

/// Most references are checked where they are followed. This is for those that tinygltf follows itself.
Check reference(const Node& root, const char* key, const char* name) {
    return [root, key, name](const Node& value) {
        const size_t count = root.find(key) ? root.at(key).size() : 0;
        if (std::cmp_greater_equal(value.integer(0), count)) value.fail(wrong_reference(name, value.integer(), count));
    };
}

void attributes(const Node& table) {
    table.for_each_member([](const std::string&, const Node& accessor) { natural(accessor); });
}

Check nodes() {
    return objects({{"children", list(natural)},
                    {"camera", or_none(natural)},
                    {"mesh", or_none(natural)},
                    {"skin", or_none(natural)},
                    {"matrix", numbers(16)},
                    {"translation", numbers(3)},
                    {"rotation", numbers(4)},
                    {"scale", numbers(3)},
                    {"weights", list(any_number)},
                    extension("KHR_lights_punctual", {{"light", natural, required}}),
                    extension("EXT_mesh_gpu_instancing", {{"attributes", attributes, required}})});
}

Check meshes() {
    const Check primitives = objects({{"attributes", attributes, required},
                                      {"indices", or_none(natural)},
                                      {"material", or_none(natural)},
                                      {"mode", natural},
                                      {"targets", list(attributes)}});
    return objects({{"primitives", primitives}, {"weights", list(any_number)}});
}

Check animations() {
    const Check target = object({{"node", or_none(natural)}, {"path", any_text, required}});
    const Check samplers =
        objects({{"input", natural, required}, {"output", natural, required}, {"interpolation", any_text}});
    return objects({{"channels", objects({{"sampler", natural, required}, {"target", target, required}})},
                    {"samplers", samplers}});
}

Check materials() {
    const Check map = object(
        {{"index", or_none(natural)},
         {"texCoord", natural},
         {"scale", any_number},
         {"strength", any_number},
         extension("KHR_texture_transform",
                   {{"offset", numbers(2)}, {"scale", numbers(2)}, {"rotation", any_number}, {"texCoord", natural}})});
    return objects({{"pbrMetallicRoughness", object({{"baseColorFactor", numbers(4)},
                                                     {"baseColorTexture", map},
                                                     {"metallicFactor", any_number},
                                                     {"roughnessFactor", any_number},
                                                     {"metallicRoughnessTexture", map}})},
                    {"normalTexture", map},
                    {"occlusionTexture", map},
                    {"emissiveTexture", map},
                    {"emissiveFactor", numbers(3)},
                    {"alphaMode", one_of("alpha mode", {"OPAQUE", "MASK", "BLEND"})},
                    {"alphaCutoff", any_number},
                    {"doubleSided", any_boolean},
                    extension("KHR_materials_unlit", {}),
                    extension("KHR_materials_emissive_strength", {{"emissiveStrength", any_number}})});
}

Check samplers() {
    const Check filter = or_none(code({9728, 9729, 9984, 9985, 9986, 9987})),
                wrap = or_none(code({10497, 33071, 33648}));
    return objects({{"magFilter", filter}, {"minFilter", filter}, {"wrapS", wrap}, {"wrapT", wrap}});
}

Check accessors() {
    const Member view{"bufferView", natural, required}, offset{"byteOffset", natural};
    const Check places = object({view, offset, {"componentType", code({5121, 5123, 5125}), required}});
    const Check sparse = object(
        {{"count", natural, required}, {"indices", places, required}, {"values", object({view, offset}), required}});
    return objects({{"bufferView", or_none(natural)},
                    offset,
                    {"componentType", code({5120, 5121, 5122, 5123, 5125, 5126}), required},
                    {"normalized", any_boolean},
                    {"count", natural, required},
                    {"type", one_of("type", {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"}), required},
                    {"sparse", sparse}});
}

Check buffer_views(const Node& root) {
    const auto stride = [](const Node& value) {
        if (value.integer(0, 252) % 4 != 0) value.fail("a stride must be a multiple of 4");
    };
    return objects({{"buffer", reference(root, "buffers", "buffers"), required},
                    {"byteOffset", natural},
                    {"byteLength", natural, required},
                    {"byteStride", stride}});
}

Check images(const Node& root) {
    const Check view = reference(root, "bufferViews", "buffer views");
    return list([view](const Node& image) {
        image.allow_one_of({"uri", "bufferView"});
        image.find("bufferView") ? view(image.at("bufferView")) : any_text(image.at("uri"));
    });
}

void camera(const Node& value) {
    const auto needed = [](const char* key) { return Member{key, any_number, required}; };
    if (value.at("type").choice("type of camera", {"perspective", "orthographic"}) == 0) {
        object({needed("yfov"), needed("znear"), {"zfar", any_number}})(value.at("perspective"));
    } else {
        object({needed("xmag"), needed("ymag"), needed("znear"), needed("zfar")})(value.at("orthographic"));
    }
}

void light(const Node& value) {
    object({{"color", numbers(3)}, {"intensity", any_number}, {"range", any_number}})(value);
    if (value.at("type").text() == "spot")
        object({{"innerConeAngle", any_number}, {"outerConeAngle", any_number}})(value.at("spot"));
}

void version(const Node& value) {
    if (!value.text().starts_with("2.")) value.fail(fmt::format("only glTF 2 can be read, not {}", value.text()));
}

void least_version(const Node& value) {
    if (value.text() != "2.0") value.fail(fmt::format("only glTF 2.0 can be read, not {}", value.text()));
}

void required_extension(const Node& name) {
    if (!is_supported_extension(name.text())) name.fail(fmt::format("the extension {} is not supported", name.text()));
}

}  // namespace

bool is_supported_extension(std::string_view name) {
    constexpr std::string_view supported[] = {"EXT_mesh_gpu_instancing",         "KHR_lights_punctual",
                                              "KHR_materials_emissive_strength", "KHR_materials_unlit",
                                              "KHR_mesh_quantization",           "KHR_texture_transform"};
    return std::ranges::count(supported, name) > 0;
}

std::string wrong_reference(std::string_view list, int index, size_t count) {
    return fmt::format("it refers to number {} of the {}, but there are {}", index, list, count);
}

void check_gltf_structure(const Node& root) {
    // The first two decide whether the rest applies.
    object({{"asset", object({{"version", version, required}, {"minVersion", least_version}}), required},
            {"extensionsRequired", list(required_extension)},
            {"extensionsUsed", list(any_text)},
            {"buffers", objects({{"uri", any_text}, {"byteLength", positive, required}})},
            {"bufferViews", buffer_views(root)},
            {"accessors", accessors()},
            {"images", images(root)},
            {"samplers", samplers()},
            {"textures", objects({{"source", or_none(natural)}, {"sampler", or_none(natural)}})},
            {"materials", materials()},
            {"meshes", meshes()},
            {"cameras", list(camera)},
            extension("KHR_lights_punctual", {{"lights", list(light)}}),
            {"skins", objects({{"joints", list(natural), required}, {"inverseBindMatrices", or_none(natural)}})},
            {"nodes", nodes()},
            {"animations", animations()},
            {"scenes", objects({{"nodes", list(natural)}})},
            {"scene", or_none(natural)}})(root);
}

}  // namespace tessera
