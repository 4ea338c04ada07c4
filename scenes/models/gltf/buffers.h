#pragma once

#include <deque>
#include <map>

#include "scenes/models/gltf/document.h"
#include "scenes/models/texture_files.h"

namespace tessera::gltf {

/// Where a file's bytes are: its buffers, the views into those, and its images.
class Buffers {
public:
    struct View {
        std::string_view bytes;
        size_t stride;  ///< 0 where the elements follow each other without a gap.
    };

    explicit Buffers(const Document& document);

    /// Throws if it reaches past its buffer.
    View view(int index) const;
    ImageSource image(int index) const;

private:
    struct ViewEntry {
        int buffer;
        size_t offset, length, stride;
    };
    struct ImageEntry {
        ImageSource source{};
        std::optional<int> view{};
    };

    std::string_view bytes_behind(const Node& uri);
    std::string_view read_buffer(const Node& buffer);
    ViewEntry read_view(const Members& view) const;
    ImageEntry read_image(const Node& image);

    const Document& document_;
    std::map<std::filesystem::path, std::string> files_;
    std::deque<std::string> decoded_uris_;
    List<std::string_view> buffers_;
    List<ViewEntry> views_;
    List<ImageEntry> images_;
};

}  // namespace tessera::gltf
