#include "scenes/obj/materials.h"

#include <set>
#include <sstream>

#include <tessera/pipeline/textures.h>

#include "core/image_codecs.h"
#include "scenes/obj/statements.h"
#include "scenes/obj/tidy.h"

namespace tessera {
namespace {

Vec3f color_of(const tinyobj::real_t (&rgb)[3]) { return {rgb[0], rgb[1], rgb[2]}; }

/// Spaces part the names of several libraries, but exporters also write one name with spaces in it.
std::vector<std::filesystem::path> files_named(std::string_view text, const std::filesystem::path& folder) {
    const std::filesystem::path whole = folder / file_name_in(text);
    std::error_code ignored;
    if (std::filesystem::exists(whole, ignored)) return {whole};
    std::vector<std::filesystem::path> files;
    while (!text.empty()) files.push_back(folder / file_name_in(take_word(text)));
    const bool any_exists =
        std::ranges::any_of(files, [&](const auto& file) { return std::filesystem::exists(file, ignored); });
    return any_exists ? files : std::vector{whole};
}

}  // namespace

ObjMaterials::ObjMaterials(const std::filesystem::path& obj_file, std::span<const std::string> libraries,
                           const Import& context)
    : context_(context) {
    std::set<std::filesystem::path> read;
    for (const std::string& names : libraries) {
        for (const std::filesystem::path& file : files_named(names, obj_file.parent_path())) {
            if (read.insert(file.lexically_normal()).second) read_library(file);
        }
    }
}

void ObjMaterials::read_library(const std::filesystem::path& path) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
        return context_.options.warn(path.string() + ": there is no such library of materials");
    std::istringstream text(tidy_mtl(path));
    std::string warnings, errors;
    tinyobj::LoadMtl(&indices_, &materials_, &text, &warnings, &errors);
    pass_on_warnings(warnings, path, context_.options.warn);
    libraries_.resize(materials_.size(), path);
}

bool ObjMaterials::operator()(const std::string& /*library*/, std::vector<tinyobj::material_t>* /*materials*/,
                              std::map<std::string, int>* indices, std::string* /*warnings*/, std::string* /*errors*/) {
    *indices = indices_;
    return true;
}

void ObjMaterials::add_texture(Material& material, const char* property, const std::filesystem::path& library,
                               const std::string& name, const tinyobj::texture_option_t& option, bool holds_color) {
    if (name.empty()) return;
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

std::shared_ptr<const Material> ObjMaterials::convert(int index) {
    const std::shared_ptr<Material> material =
        make_material(context_.registry.shader("blinn_phong"), {{"diffuse", Vec3f(0.8f)}});
    // Exporters are careless with winding, and the format has no culling.
    set_surface_state(*material, index >= 0 && materials_[index].dissolve < 1, true);
    if (index < 0) return material;

    const tinyobj::material_t& source = materials_[index];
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
