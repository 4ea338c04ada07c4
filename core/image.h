#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>

#include <tessera/core/format.h>
#include <tessera/core/vector.h>

namespace tessera {

inline constexpr int max_image_size = 16384;
inline constexpr int max_image_layers = 2048;
inline constexpr int max_mip_levels = 15;
inline constexpr size_t max_image_bytes = size_t{8} << 30;

enum class ImageKind : uint8_t {
    flat,
    cube,  ///< Six layers: +x, -x, +y, -y, +z, -z.
    array,
    volume,  ///< The layers are slices along z, and halve with each mip level.
};

struct ImageDesc {
    Format format = Format::rgba8;
    int width = 1;
    int height = 1;
    ImageKind kind = ImageKind::flat;
    int layers = 1;
    int levels = 1;
    int samples = 1;

    bool operator==(const ImageDesc&) const = default;
    /// Throws if no image can be made to this description.
    TESSERA_API void validate() const;
    /// How much memory such an image takes. Throws as `validate` does.
    TESSERA_API size_t bytes() const;
    /// How many levels there are down to 1x1.
    TESSERA_API int full_mip_count() const;
};

/// What an image's numbers stand for. It decides how they are compared, and how they go into a file.
enum class Content : uint8_t {
    values,    ///< Whatever a shader wrote.
    picture,   ///< Colours for a screen, in 0..1.
    radiance,  ///< Light of any strength.
    depth,
    stencil,
    integers,
};

inline bool is_color(Content content) {
    return content == Content::values || content == Content::picture || content == Content::radiance;
}

struct ImageMeaning {
    Content content = Content::values;
    /// As colour is in an EXR file. Otherwise alpha is straight, and a picture is sRGB-encoded.
    bool linear_premultiplied = false;

    bool operator==(const ImageMeaning&) const = default;
};

/// One two-dimensional part of an image.
struct Subresource {
    int level = 0;
    int layer = 0;

    bool operator==(const Subresource&) const = default;
};

/// Rows of pixels in memory, top row first. Rows are padded to a multiple of 16 pixels, and there is an even number of
/// them, so that a block of 8x2 pixels can always be read and written whole.
///
/// Multisampled colour keeps only its first sample in rows. While a block is joined, that stands for all. A split
/// block's later samples lie packed behind the rows, one block of pixels after another.
struct Plane {
    /// What such a plane knows of a block.
    struct Block {
        uint32_t is_split : 1;
        uint32_t later_samples : 31;  ///< Their place, in pixels from `pixels`. It is 0 until the first split.
    };

    std::byte* pixels = nullptr;
    ptrdiff_t pitch = 0;          ///< Bytes from a row to the next.
    ptrdiff_t sample_stride = 0;  ///< Bytes in one sample's rows.
    int pixel_bytes = 0;
    int width = 0;
    int height = 0;
    Block* blocks = nullptr;  ///< Only for multisampled colour, as are the next two.
    ptrdiff_t blocks_per_row = 0;
    uint32_t* packed_pixels = nullptr;  ///< How many lie behind the rows so far.

    /// The memory of a sample. The samples of a joined block share theirs.
    std::byte* at(ptrdiff_t x, ptrdiff_t y, ptrdiff_t sample = 0) const {
        if (!is_packed(sample)) return pixels + sample * sample_stride + y * pitch + x * pixel_bytes;
        if (is_joined(x, y)) return pixels + y * pitch + x * pixel_bytes;
        return pixels + (block(x, y).later_samples + (sample - 1) * 16 + (y & 1) * 8 + (x & 7)) * pixel_bytes;
    }
    /// Whether a sample's pixels follow each other only as far as the end of their block.
    bool is_packed(ptrdiff_t sample) const { return sample > 0 && blocks != nullptr; }
    Block& block(ptrdiff_t x, ptrdiff_t y) const { return blocks[(y >> 1) * blocks_per_row + (x >> 3)]; }
    bool is_joined(ptrdiff_t x, ptrdiff_t y) const { return blocks != nullptr && block(x, y).is_split == 0; }
};

/// The channels of a pixel of an integer format, signed or not.
using IntegerPixel = Vector<int64_t, 4>;

struct ShippedTexture;

/// Pixels in memory: a texture, a render target, or the contents of a file. It starts as zeros.
class TESSERA_API Image {
public:
    /// Where a mip level lies in memory. Offsets and strides count pixels.
    struct Level {
        int width, height, layers;
        int row_stride, layer_stride, offset;
    };

    explicit Image(const ImageDesc& desc);

    const ImageDesc& desc() const { return desc_; }
    Format format() const { return desc_.format; }
    int width() const { return desc_.width; }
    int height() const { return desc_.height; }
    /// It follows from the format, unless a file or the image's maker knows more. Drawing and sampling ignore it.
    const ImageMeaning& meaning() const { return meaning_; }
    void set_meaning(const ImageMeaning& meaning) { meaning_ = meaning; }
    /// What a DDS or KTX2 file holds besides the texels. Null for an image from anywhere else.
    const std::shared_ptr<const ShippedTexture>& shipped() const { return shipped_; }
    void set_shipped(std::shared_ptr<const ShippedTexture> shipped) { shipped_ = std::move(shipped); }
    /// `index` must be below `desc().levels`.
    const Level& level(int index) const { return levels_[static_cast<size_t>(index)]; }
    /// Throws if the image has no such level or layer.
    void check(Subresource part) const;

    /// Colour or depth. A plane is a view: writing through one of a const image is the caller's error.
    Plane plane(Subresource part = {}) const;
    /// One byte a pixel. Only for a format that has stencil.
    Plane stencil_plane(Subresource part = {}) const;

    /// The stored pixels, row after row without padding. Throws unless `memory` has exactly their size.
    void copy_to(std::span<std::byte> memory, Subresource part = {}) const;

    /// A row as a shader would read it: sRGB is decoded, and depth is in red. `row` holds the level's width.
    void read_row(int y, std::span<Vec4f> row, Subresource part = {}) const;
    /// Stores a row as a shader's output is stored, in every sample.
    void write_row(int y, std::span<const Vec4f> row, Subresource part = {});
    /// A row's stored values, unconverted, as they go into a file: sRGB stays encoded, and depth is grey.
    void read_stored_row(int y, std::span<Vec4f> row, Subresource part = {}) const;
    /// A row of an integer format, exactly. The rows above hold its values as floats, which round from 2^24 on.
    void read_integer_row(int y, std::span<IntegerPixel> row, Subresource part = {}) const;

private:
    struct Free {
        void operator()(void* memory) const;
    };

    ImageDesc desc_;
    ImageMeaning meaning_;
    std::shared_ptr<const ShippedTexture> shipped_;
    std::array<Level, max_mip_levels> levels_{};
    std::unique_ptr<void, Free> memory_;
    std::byte* pixels_ = nullptr;
    std::byte* stencil_ = nullptr;
    std::byte* block_table_ = nullptr;
};

}  // namespace tessera
