#include "scenes/models/obj/materials.h"

#include <set>

#include <fmt/core.h>

#include "core/support/spelling.h"
#include "scenes/models/obj/mtl_file.h"
#include "scenes/models/obj/statements.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;

using MtlByName = std::map<std::string, MtlMaterial>;

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

/// Spaces part the names of several libraries, but exporters also write one name with spaces in it.
std::vector<fs::path> files_named(std::string_view text, const fs::path& folder) {
    const fs::path whole = folder / file_name_in(text);
    if (is_file(whole)) return {whole};
    std::vector<fs::path> files;
    while (!text.empty()) files.push_back(folder / file_name_in(take_word(text)));
    return std::ranges::any_of(files, is_file) ? files : std::vector{whole};
}

/// Of several materials with one name, the first counts.
MtlByName read_libraries(std::span<const std::string> libraries, const fs::path& folder, const WarningHandler& warn) {
    MtlByName materials;
    std::set<fs::path> seen;
    for (const std::string& names : libraries) {
        for (const fs::path& file : files_named(names, folder)) {
            if (!seen.insert(identity_of(file)).second) continue;
            if (!is_file(file)) {
                warn(file.string() + ": there is no such library of materials");
                continue;
            }
            for (const MtlMaterial& material : read_mtl_file(file)) materials.try_emplace(material.name, material);
        }
    }
    materials.erase("");  // That stands for no material.
    return materials;
}

/// Exporters write paths of their own machine, and people then copy the file to beside the library.
fs::path file_of(const MtlMap& map) {
    const fs::path folder = fs::path(map.place.file).parent_path();
    for (const fs::path& path : {folder / map.file, folder / fs::path(map.file).filename()}) {
        if (is_file(path)) return path;
    }
    throw Error(map.place, "there is no texture " + map.file);
}

void warn_of_left_out(const MtlMaterial& source, const WarningHandler& warn) {
    const std::string& diffuse_file = source.diffuse_map.file;
    for (const auto& [keyword, file, place] : source.left_out) {
        // Ambient light takes the diffuse colour, so a map that is the same for both is followed.
        if (lower_case(keyword) == "map_ka" && !diffuse_file.empty() && file.ends_with(diffuse_file)) continue;
        warn(Error(place, keyword + " is not supported, and is ignored").what());
    }
    if (!source.alpha_map.file.empty() && source.alpha_map.file != diffuse_file)
        warn(Error(source.alpha_map.place, "map_d is ignored, since it is not the file of map_Kd").what());
    if (!source.emission_map.file.empty() && source.emission == Vec3f())
        warn(Error(source.emission_map.place, "map_Ke is ignored, since Ke is black or left out").what());
}

std::shared_ptr<const Material> convert(const MtlMaterial& source, const Import& context, WantedTextures& textures) {
    warn_of_left_out(source, context.options.warn);
    const float opacity = source.opacity.value_or(1 - source.transparency);
    const Vec3f diffuse = source.diffuse.value_or(Vec3f(source.diffuse_map.file.empty() ? 0.8f : 1.0f));
    const std::shared_ptr<Material> material = make_material(
        context.registry.shader("blinn_phong"), {{"diffuse", Vec4f{diffuse, opacity}},
                                                 {"specular", source.has_highlights ? source.specular : Vec3f()},
                                                 {"gloss", std::clamp(source.shininess, 8.0f, 50.0f)},
                                                 {"emission", source.emission},
                                                 {"bump_scale", source.normal_map.bump_scale}});
    // Exporters are careless with winding, and the format has no culling.
    set_surface_state(*material, opacity < 1, true);
    if (!source.alpha_map.file.empty() && source.alpha_map.file == source.diffuse_map.file && opacity == 1) {
        material->properties["alpha_cutoff"] = 0.5;
        material->queue = queue::alpha_test;
    }
    const bool decodes_colors = context.options.color_space == ColorSpace::linear;
    const auto add_map = [&](const char* property, const MtlMap& map, bool srgb) {
        if (map.file.empty()) return;
        if (!map.left_out_option.empty())
            context.options.warn(Error(map.place, map.left_out_option + " is not supported, and is ignored").what());
        Value& value = material->properties[property] =
            TextureBinding{.sampler = Sampler::trilinear(map.clamps ? Wrap::clamp : Wrap::repeat),
                           .tiling = map.scale,
                           .offset = {map.offset.x, 1 - map.scale.y - map.offset.y}};
        textures.add(std::get<TextureBinding>(value), {file_of(map)}, srgb, &map == &source.normal_map);
    };
    add_map("main_tex", source.diffuse_map, decodes_colors);
    add_map("emission_map", source.emission_map, decodes_colors);
    add_map("bump_map", source.normal_map, false);
    return material;
}

}  // namespace

std::map<std::string, std::shared_ptr<const Material>> obj_materials(const ObjFile& file, const fs::path& path,
                                                                     const Import& context) {
    const MtlByName known = read_libraries(file.libraries, path.parent_path(), context.options.warn);
    std::map<std::string, std::shared_ptr<const Material>> materials;
    WantedTextures textures;
    const std::shared_ptr<const Material> plain = convert({}, context, textures);
    for (const ObjPart& part : file.parts) {
        if (materials.contains(part.material)) continue;
        const auto source = known.find(part.material);
        if (source == known.end() && !part.material.empty())
            context.options.warn(
                fmt::format(R"({}: no library holds the material "{}")", path.string(), part.material));
        materials[part.material] = source != known.end() ? convert(source->second, context, textures) : plain;
    }
    textures.load(context.textures);
    return materials;
}

}  // namespace tessera
