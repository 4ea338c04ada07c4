#pragma once

#include <deque>
#include <map>

#include "scenes/models/gltf/document.h"
#include "scenes/models/gltf/meshopt.h"
#include "scenes/models/texture_files.h"

namespace tessera::gltf {

/// Where a file's bytes are: its buffers, the views into those, and its images.
class Buffers {
public:
    struct View {
        std::string_view bytes;
        size_t stride;  ///< 0 where the elements follow each other without a gap.
    };

    Buffers(const Document& document, MemoryBudget& budget);

    /// Throws if it reaches past its buffer. A compressed one is decoded when it is first asked for.
    View view(int index) const;
    ImageSource image(int index) const;

private:
    struct ViewEntry {
        int buffer;
        size_t offset, length, stride;
        std::optional<MeshoptEntry> compressed;
    };
    struct ImageEntry {
        ImageSource source{};
        std::optional<int> view{};
    };

    std::string_view bytes_behind(const Node& uri);
    std::string_view read_buffer(const Node& buffer);
    ViewEntry read_view(const Members& view) const;
    ImageEntry read_image(const Node& image);
    std::string_view part_of(int buffer, size_t offset, size_t length) const;
    std::string_view bytes_of(int view) const;

    const Document& document_;
    MemoryBudget& budget_;
    mutable std::map<int, std::string> decoded_views_;
    std::map<std::filesystem::path, std::string> files_;
    std::deque<std::string> decoded_uris_;
    List<std::string_view> buffers_;
    List<ViewEntry> views_;
    List<ImageEntry> images_;
};

}  // namespace tessera::gltf
