#include <algorithm>
#include <vector>

#include <tessera/core/error.h>
#include <tessera/core/image_file.h>

#include "core/codecs/file_formats.h"
#include "core/parallel/float_environment.h"
#include "core/support/file.h"

namespace tessera {
namespace {

using Encoder = std::string (*)(const Image&);

/// None if the extension is not an image's.
Encoder encoder_for(const std::filesystem::path& path) {
    const std::pair<std::string_view, Encoder> encoders[] = {
        {".png", encode_png}, {".jpg", encode_jpeg}, {".jpeg", encode_jpeg}, {".bmp", encode_bmp},
        {".tga", encode_tga}, {".hdr", encode_hdr},  {".exr", encode_exr},   {".pfm", encode_pfm}};
    for (const auto& [extension, encoder] : encoders) {
        if (extension == extension_of(path)) return encoder;
    }
    return nullptr;
}

constexpr std::pair<Content, std::string_view> content_names[] = {
    {Content::values, "values"}, {Content::picture, "picture"}, {Content::radiance, "radiance"},
    {Content::depth, "depth"},   {Content::stencil, "stencil"}, {Content::integers, "integers"}};

}  // namespace

std::string_view name_of(Content content) {
    return std::ranges::find_if(content_names, [&](const auto& entry) { return entry.first == content; })->second;
}

std::optional<Content> content_named(std::string_view name) {
    for (const auto& [content, its_name] : content_names) {
        if (its_name == name) return content;
    }
    return std::nullopt;
}

bool holds_only_bytes(const Image& floats) {
    Image bytes({.format = Format::rgba8, .width = floats.width()});
    std::vector<Vec4f> row(floats.width()), rounded(row.size());
    for (int y = 0; y < floats.height(); ++y) {
        floats.read_row(y, row);
        bytes.write_row(0, row);
        bytes.read_row(0, rounded);
        if (row != rounded) return false;
    }
    return true;
}

Image decode_image(std::string_view bytes, MemoryBudget& budget) {
    const DefaultFloatEnvironment environment;
    if (bytes.empty()) throw Error("the file is empty");
    if (bytes.size() > max_file_bytes) throw Error("an image file must be smaller than 2 GiB");
    if (bytes.starts_with("\x76\x2f\x31\x01")) return decode_exr(bytes, budget);
    if (bytes.starts_with("DDS ")) return decode_dds(bytes, budget);
    if (bytes.starts_with("\xabKTX ")) return decode_ktx2(bytes, budget);
    if (bytes.starts_with("sB\x13"))
        throw Error("a Basis Universal file is not supported; transcode it to DDS or KTX2 with BC texels");
    if (bytes.starts_with("PF") || bytes.starts_with("Pf")) return decode_pfm(bytes, budget);
    if (bytes.starts_with("#?")) return decode_hdr(bytes, budget);
    if (bytes.starts_with("RIFF")) return decode_webp(bytes, budget);
    return decode_with_stb(bytes, budget);
}

Image load_image(const std::filesystem::path& path, MemoryBudget& budget) {
    return at_place({path.string()}, [&] { return decode_image(read_file(path), budget); });
}

Image decode_image(std::string_view bytes) {
    MemoryBudget unlimited;
    return decode_image(bytes, unlimited);
}

Image load_image(const std::filesystem::path& path) {
    MemoryBudget unlimited;
    return load_image(path, unlimited);
}

void check_image_extension(const std::filesystem::path& path) {
    if (encoder_for(path) == nullptr)
        throw Error({path.string()}, "an image's name must end in .jpg, .bmp, .tga, .hdr, .png, .exr or .pfm");
}

std::string encode_image(const Image& image, const std::filesystem::path& name) {
    const DefaultFloatEnvironment environment;
    check_image_extension(name);
    return at_place({name.string()}, [&] {
        if (image.desc().samples > 1) throw Error("a multisampled image must be resolved before it is written");
        return encoder_for(name)(image);
    });
}

void save_image(const Image& image, const std::filesystem::path& path) { write_file(path, encode_image(image, path)); }

}  // namespace tessera
