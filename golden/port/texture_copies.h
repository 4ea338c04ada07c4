#pragma once

#include "golden/export/portable.h"
#include "golden/port/resources.h"

namespace tessera::port {

/// The textures that source shaders see. The port keeps an image's top in row 0, so a shader that counts rows from the
/// bottom gets a copy that is upside down, and then samples it just as it would at home. A copy also serves the kinds
/// of texture that Tessera's images are not, such as rectangles.
class TextureCopies {
public:
    explicit TextureCopies(Resources& resources) : resources_(resources) {}
    ~TextureCopies();
    TextureCopies(const TextureCopies&) = delete;
    TextureCopies& operator=(const TextureCopies&) = delete;

    /// Whether such a shader cannot use the image's own texture.
    static bool needs_copy(const portable::ImageType& type, Conventions conventions);

    /// Appends what brings the copy up to date. Its level 0 and layer 0 are the binding's first. If the shader writes
    /// to it, `afterwards` gets what copies it back.
    GLuint copy_of(const TextureBinding& binding, const portable::ImageType& type, Conventions conventions,
                   Steps& steps, Steps* afterwards = nullptr);
    GLuint buffer_texture(const Buffer& buffer, const portable::ImageType& type);

    /// After anything is written to the image.
    void note_changed(const Image& image);

private:
    struct Copy {
        GLuint name = 0;
        bool is_current = false;
    };

    Resources& resources_;
    /// For each image: by the kind of texture, whether it is upside down, its first level and layer, and its levels.
    std::map<const Image*, std::map<std::tuple<GLenum, bool, int, int, int>, Copy>> copies_;
    std::vector<GLuint> owned_;
};

/// The texels of a buffer are 32-bit numbers.
GLenum buffer_format(const portable::ImageType& type);

}  // namespace tessera::port
