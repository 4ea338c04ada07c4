#pragma once

#include <tiny_obj_loader.h>

#include "scenes/importers.h"

namespace tessera {

/// Reads the MTL files that an OBJ file names, and makes `blinn_phong` materials of them.
class ObjMaterials final : public tinyobj::MaterialReader {
public:
    /// `libraries` is what each `mtllib` says.
    ObjMaterials(const std::filesystem::path& obj_file, std::span<const std::string> libraries, const Import& context);

    /// Whichever library tinyobjloader asks for, it is told the names in all of them.
    bool operator()(const std::string& library, std::vector<tinyobj::material_t>* materials,
                    std::map<std::string, int>* indices, std::string* warnings, std::string* errors) override;

    /// An index of -1 gives a plain grey.
    std::shared_ptr<const Material> convert(int index);

private:
    void read_library(const std::filesystem::path& path);
    void add_texture(Material& material, const char* property, const std::filesystem::path& library,
                     const std::string& name, const tinyobj::texture_option_t& option, bool holds_color);

    Import context_;
    std::vector<tinyobj::material_t> materials_;
    std::map<std::string, int> indices_;
    std::vector<std::filesystem::path> libraries_;  ///< Each material's MTL file.
    std::map<std::pair<std::filesystem::path, bool>, std::shared_ptr<Image>> images_;
};

}  // namespace tessera
