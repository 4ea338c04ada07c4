#pragma once

#include <filesystem>
#include <set>

#include "scenes/models/gltf/glb.h"
#include "scenes/models/gltf/members.h"

namespace tessera::gltf {

/// No packaged library decodes their images, so a texture that has one needs a fallback.
inline constexpr const char* undecoded_image_extensions[] = {"KHR_texture_basisu", "EXT_texture_astc",
                                                             "EXT_texture_avif"};

/// A .gltf or .glb file with its JSON parsed, whose version and required extensions Tessera can read.
class Document {
public:
    Document(const std::filesystem::path& path, WarningHandler warn);
    Document(const Document&) = delete;
    Document& operator=(const Document&) = delete;

    const std::filesystem::path& path() const { return path_; }
    const Members& root() const { return root_; }
    bool uses(const std::string& extension) const { return extensions_.contains(extension); }
    /// Empty unless it is a .glb file that has one.
    std::string_view binary_chunk() const { return chunks_.binary; }

    /// Tells of something that is left out. Each cause is told once, at the first place that has it.
    void warn(const Place& place, const std::string& cause);

private:
    std::filesystem::path path_;
    WarningHandler warn_;
    std::set<std::string> extensions_, told_;
    std::string bytes_;
    GlbChunks chunks_;
    Members root_;
};

}  // namespace tessera::gltf
