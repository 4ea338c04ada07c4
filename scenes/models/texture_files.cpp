#include "scenes/models/texture_files.h"

#include "core/codecs/image_codecs.h"
#include "core/parallel/parallel.h"

namespace tessera {

namespace fs = std::filesystem;

fs::path identity_of(const fs::path& file) {
    std::error_code error;
    const fs::path identity = fs::canonical(file, error);
    return error ? file : identity;  // Reading it will tell what is wrong.
}

uint64_t texture_bytes(ImageDesc layer, int layers, const TextureUse& use) {
    layer.kind = use.kind;
    layer.layers = layers;
    layer.levels = use.mipmaps ? layer.full_mip_count() : 1;
    return layer.bytes();
}

std::shared_ptr<Image> TextureFiles::load(std::span<const fs::path> files, const TextureUse& use) {
    std::vector<fs::path> identities(files.size());
    std::ranges::transform(files, identities.begin(), identity_of);
    const std::tuple key{identities, use.srgb, use.mipmaps, use.kind, use.in_gamma_space};
    if (const std::scoped_lock lock(mutex_); loaded_.contains(key)) return loaded_.at(key);

    std::vector<Image> layers;
    for (const fs::path& file : files) layers.push_back(load_image(file, budget_));
    const std::shared_ptr<Image> texture = texture_of(layers, use);
    const std::scoped_lock lock(mutex_);
    return loaded_.try_emplace(key, texture).first->second;
}

std::shared_ptr<Image> TextureFiles::decode(std::string_view bytes, const TextureUse& use) {
    const Image image = decode_image(bytes, budget_);
    return texture_of({&image, 1}, use);
}

/// The texture replaces the decoded layers, which have been charged already, so only what it adds is charged here.
std::shared_ptr<Image> TextureFiles::texture_of(std::span<const Image> layers, const TextureUse& use) {
    const auto is_like_first = [&](const Image& layer) { return layer.desc() == layers.front().desc(); };
    if (!layers.empty() && std::ranges::all_of(layers, is_like_first)) {
        ImageDesc layer = layers.front().desc();
        const uint64_t charged = layer.bytes() * layers.size();
        if ((use.srgb && layer.format == Format::rgba16) || layer.format == Format::r32ui)
            layer.format = Format::rgba32f;
        budget_.charge(std::max(texture_bytes(layer, static_cast<int>(layers.size()), use), charged) - charged);
    }
    return texture_from_files(layers, use);
}

void WantedTextures::add(TextureBinding& binding, const ImageSource& source, bool srgb) {
    const auto [found, is_new] = index_by_source_.try_emplace(
        {identity_of(source.file), source.bytes.data(), source.bytes.size(), srgb}, wanted_.size());
    if (is_new) wanted_.push_back({source, srgb});
    wanted_[found->second].bindings.push_back(&binding);
}

void WantedTextures::load(TextureFiles& files) const {
    parallel_for(wanted_.size(), [&](size_t index, int) {
        const ImageSource& source = wanted_[index].source;
        const TextureUse use{.srgb = wanted_[index].srgb};
        try {
            const std::shared_ptr<Image> texture =
                source.file.empty() ? files.decode(source.bytes, use) : files.load({&source.file, 1}, use);
            for (TextureBinding* binding : wanted_[index].bindings) binding->image = texture;
        } catch (const Error& error) {
            if (source.place.empty()) throw;
            throw Error(source.place, error.what());
        }
    });
}

}  // namespace tessera
