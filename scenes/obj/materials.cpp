#include "scenes/obj/materials.h"

#include <sstream>

#include <tessera/pipeline/textures.h>

#include "core/image_codecs.h"
#include "scenes/obj/statements.h"

namespace tessera {
namespace {

Vec3f color_of(const tinyobj::real_t (&rgb)[3]) { return {rgb[0], rgb[1], rgb[2]}; }

}  // namespace

std::string ObjMaterials::with_escaped_libraries(std::string text) const {
    constexpr std::string_view keyword = "mtllib ";
    for (size_t at = 0; (at = text.find(keyword, at)) != std::string::npos;) {
        at += keyword.size();
        std::string name = text.substr(at, text.find_first_of("\r\n", at) - at);
        const size_t length = name.size();
        name.erase(name.find_last_not_of(" \t") + 1);
        std::ranges::replace(name, '\\', '/');
        std::error_code ignored;
        const bool is_one_name = std::filesystem::exists(folder_ / name, ignored);
        std::string escaped;
        for (const char letter : name) escaped += letter == ' ' && is_one_name ? "\\ " : std::string(1, letter);
        text.replace(at, length, escaped);
        at += escaped.size();
    }
    return text;
}

bool ObjMaterials::operator()(const std::string& name, std::vector<tinyobj::material_t>* materials,
                              std::map<std::string, int>* indices, std::string* warnings, std::string* errors) {
    const std::filesystem::path path = folder_ / name;
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
        context_.options.warn(path.string() + ": there is no such library of materials");
        return false;
    }
    std::istringstream text(read_statements(path));
    tinyobj::LoadMtl(indices, materials, &text, warnings, errors);
    libraries_.resize(materials->size(), path);
    return true;
}

void ObjMaterials::add_texture(Material& material, const char* property, const std::filesystem::path& library,
                               std::string name, const tinyobj::texture_option_t& option, bool holds_color) {
    if (name.empty()) return;
    std::ranges::replace(name, '\\', '/');
    std::filesystem::path path = library.parent_path() / name;
    // Exporters write paths of their own machine, and people then copy the file to beside the library.
    std::error_code ignored;
    if (!std::filesystem::exists(path, ignored)) path = library.parent_path() / path.filename();
    if (!std::filesystem::exists(path, ignored)) throw Error({library.string()}, "there is no texture " + name);
    const bool srgb = holds_color && context_.options.color_space == ColorSpace::linear;
    std::shared_ptr<Image>& image = images_[{path, srgb}];
    if (!image) {
        const Image file = load_image(path, context_.budget);
        image = texture_from_files({&file, 1}, {.srgb = srgb});
    }
    // The options speak of a v that runs up.
    material.properties[property] =
        TextureBinding{.image = image,
                       .sampler = Sampler::trilinear(option.clamp ? Wrap::clamp : Wrap::repeat),
                       .tiling = {option.scale[0], option.scale[1]},
                       .offset = {option.origin_offset[0], 1 - option.scale[1] - option.origin_offset[1]}};
}

std::shared_ptr<const Material> ObjMaterials::convert(const std::vector<tinyobj::material_t>& materials, int index) {
    const std::shared_ptr<Material> material =
        make_material(context_.registry.shader("blinn_phong"), {{"diffuse", Vec3f(0.8f)}});
    // Exporters are careless with winding, and the format has no culling.
    set_surface_state(*material, index >= 0 && materials[index].dissolve < 1, true);
    if (index < 0) return material;

    const tinyobj::material_t& source = materials[index];
    PropertyValues& values = material->properties;
    values["diffuse"] = Vec4f{color_of(source.diffuse), source.dissolve};
    values["specular"] = source.illum == 1 ? Vec3f() : color_of(source.specular);
    values["gloss"] = std::clamp(source.shininess, 8.0f, 50.0f);
    values["emission"] = color_of(source.emission);
    const std::filesystem::path& library = libraries_[index];
    add_texture(*material, "main_tex", library, source.diffuse_texname, source.diffuse_texopt, true);
    add_texture(*material, "emission_map", library, source.emissive_texname, source.emissive_texopt, true);
    add_texture(*material, "bump_map", library, source.normal_texname, source.normal_texopt, false);
    if (!source.alpha_texname.empty() && source.alpha_texname == source.diffuse_texname && source.dissolve == 1) {
        values["alpha_cutoff"] = 0.5;
        material->queue = queue::alpha_test;
    }
    return material;
}

}  // namespace tessera
