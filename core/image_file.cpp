#include <cstring>

#include <tessera/core/error.h>
#include <tessera/core/image_file.h>

#include "core/codecs/image_codecs.h"
#include "core/parallel/float_environment.h"
#include "core/support/file.h"

namespace tessera {
namespace {

using Encoder = std::string (*)(const Image&);

Encoder encoder_for(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".png") return encode_png;
    if (extension == ".exr") return encode_exr;
    if (extension == ".pfm") return encode_pfm;
    throw Error({path.string()}, "an image's name must end in .png, .exr or .pfm");
}

}  // namespace

Image image_from_rows(const ImageDesc& desc, const void* rows) {
    Image image(desc);
    const Plane plane = image.plane();
    const ptrdiff_t row_bytes = ptrdiff_t{plane.width} * plane.pixel_bytes;
    for (int y = 0; y < plane.height; ++y) {
        std::memcpy(plane.at(0, y), static_cast<const std::byte*>(rows) + y * row_bytes,
                    static_cast<size_t>(row_bytes));
    }
    return image;
}

Image decode_image(std::string_view bytes, MemoryBudget& budget) {
    const DefaultFloatEnvironment environment;
    if (bytes.empty()) throw Error("the file is empty");
    if (bytes.size() > max_file_bytes) throw Error("an image file must be smaller than 2 GiB");
    if (bytes.starts_with("\x76\x2f\x31\x01")) return decode_exr(bytes, budget);
    if (bytes.starts_with("PF") || bytes.starts_with("Pf")) return decode_pfm(bytes, budget);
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

void check_image_extension(const std::filesystem::path& path) { encoder_for(path); }

void save_image_and_folders(const Image& image, const std::filesystem::path& path) {
    std::error_code ignored;  // Writing then fails, and says why.
    std::filesystem::create_directories(path.parent_path(), ignored);
    save_image(image, path);
}

std::string encode_image(const Image& image, const std::filesystem::path& name) {
    const DefaultFloatEnvironment environment;
    return at_place({name.string()}, [&] {
        if (image.desc().samples > 1) throw Error("a multisampled image must be resolved before it is written");
        return encoder_for(name)(image);
    });
}

void save_image(const Image& image, const std::filesystem::path& path) { write_file(path, encode_image(image, path)); }

}  // namespace tessera
