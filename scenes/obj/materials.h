#pragma once

#include <tiny_obj_loader.h>

#include "scenes/importers.h"

namespace tessera {

/// Reads the MTL files that an OBJ file names, and makes `blinn_phong` materials of them.
class ObjMaterials final : public tinyobj::MaterialReader {
public:
    ObjMaterials(const std::filesystem::path& obj_file, const Import& context)
        : folder_(obj_file.parent_path()), context_(context) {}

    /// Exporters write a library's name as it is, but tinyobjloader splits it at spaces, and escapes with backslashes.
    std::string with_escaped_libraries(std::string text) const;

    bool operator()(const std::string& name, std::vector<tinyobj::material_t>* materials,
                    std::map<std::string, int>* indices, std::string* warnings, std::string* errors) override;

    /// An index of -1 gives a plain grey.
    std::shared_ptr<const Material> convert(const std::vector<tinyobj::material_t>& materials, int index);

private:
    void add_texture(Material& material, const char* property, const std::filesystem::path& library, std::string name,
                     const tinyobj::texture_option_t& option, bool holds_color);

    std::filesystem::path folder_;
    Import context_;
    std::vector<std::filesystem::path> libraries_;  ///< Each material's MTL file.
    std::map<std::pair<std::filesystem::path, bool>, std::shared_ptr<Image>> images_;
};

}  // namespace tessera
