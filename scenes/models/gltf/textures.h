#pragma once

#include "scenes/models/gltf/buffers.h"
#include "scenes/models/importers.h"

namespace tessera::gltf {

/// A file's textures: each is an image and a sampler.
class Textures {
public:
    Textures(Document& document, const Buffers& buffers, const Import& context);

    /// False, with a warning, if it names no image. Throws if it names only one that cannot be decoded.
    bool has_image(int texture);
    /// Gives the binding the texture's sampler now, and its image at `load`. It must stay where it is until then.
    void bind(TextureBinding& binding, int texture, bool holds_color, bool is_normal_map);
    void load() const { wanted_.load(context_.textures); }

private:
    struct Entry {
        std::optional<int> image, sampler;
        const char* undecoded_extension = nullptr;
    };

    static Entry read_texture(const Members& texture);

    Document& document_;
    const Buffers& buffers_;
    const Import& context_;
    List<Sampler> samplers_;
    List<Entry> entries_;
    WantedTextures wanted_;
};

}  // namespace tessera::gltf
