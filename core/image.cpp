// An image's limits and its layout in memory. Converting pixels is in image_rows.cpp.
#include <algorithm>
#include <bit>
#include <cstdlib>
#include <limits>
#include <new>
#include <utility>

#include <fmt/core.h>
#include <sys/mman.h>

#include <tessera/core/error.h>
#include <tessera/core/image.h>

namespace tessera {
namespace {

constexpr size_t cache_line = 64;
constexpr size_t huge_page = size_t{2} << 20;

int round_up(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

/// Fills in `levels`, and returns how many pixels they take in all.
size_t lay_out(const ImageDesc& desc, std::array<Image::Level, max_mip_levels>& levels) {
    size_t pixels = 0;
    for (int index = 0; index < desc.levels; ++index) {
        Image::Level& level = levels[static_cast<size_t>(index)];
        level.width = std::max(1, desc.width >> index);
        level.height = std::max(1, desc.height >> index);
        level.layers = desc.kind == ImageKind::volume ? std::max(1, desc.layers >> index) : desc.layers;
        level.row_stride = round_up(level.width, 16);
        // Rows that lie a power of two apart would fall into the same few sets of the cache.
        if (level.row_stride % 256 == 0) level.row_stride += 16;
        level.layer_stride = level.row_stride * round_up(level.height, 2);
        level.offset = static_cast<int>(pixels);
        pixels += static_cast<size_t>(level.layer_stride) * static_cast<size_t>(level.layers * desc.samples);
    }
    return pixels;
}

/// Multisampled colour starts with a cache line for `Plane::packed_pixels`, and then its `Plane::blocks`.
size_t block_table_bytes(const ImageDesc& desc, const Image::Level& level) {
    if (desc.samples == 1 || is_depth(desc.format)) return 0;
    constexpr int blocks_per_line = cache_line / sizeof(Plane::Block);
    return cache_line + round_up(level.layer_stride / (8 * 2), blocks_per_line) * sizeof(Plane::Block);
}

Plane plane_in(std::byte* memory, int pixel_bytes, const Image::Level& level, int first_slice) {
    const ptrdiff_t slice_bytes = ptrdiff_t{level.layer_stride} * pixel_bytes;
    return {.pixels = memory + ptrdiff_t{level.offset} * pixel_bytes + first_slice * slice_bytes,
            .pitch = ptrdiff_t{level.row_stride} * pixel_bytes,
            .sample_stride = slice_bytes,
            .pixel_bytes = pixel_bytes,
            .width = level.width,
            .height = level.height};
}

Content content_of(Format format) {
    if (is_depth(format)) return Content::depth;
    if (is_integer(format)) return Content::integers;
    return is_srgb(format) ? Content::picture : Content::values;
}

}  // namespace

int ImageDesc::full_mip_count() const {
    const int longest = std::max({width, height, kind == ImageKind::volume ? layers : 1});
    return static_cast<int>(std::bit_width(static_cast<unsigned>(longest)));
}

void ImageDesc::validate() const {
    if (width < 1 || height < 1 || width > max_image_size || height > max_image_size) {
        throw Error(
            fmt::format("an image's width and height must be 1 to {}, not {}x{}", max_image_size, width, height));
    }
    if (layers < 1 || layers > max_image_layers) {
        throw Error(fmt::format("an image must have 1 to {} layers, not {}", max_image_layers, layers));
    }
    if (kind == ImageKind::flat && layers != 1) throw Error("only a cube, an array or a volume has several layers");
    if (kind == ImageKind::cube && (layers != 6 || width != height)) throw Error("a cube map has six square faces");
    if (levels < 1 || levels > full_mip_count()) {
        throw Error(fmt::format("an image of this size has 1 to {} mip levels, not {}", full_mip_count(), levels));
    }
    if (samples != 1 && samples != 2 && samples != 4 && samples != 8) {
        throw Error(fmt::format("the samples must number 1, 2, 4 or 8, not {}", samples));
    }
    if (samples > 1 && (levels > 1 || kind != ImageKind::flat)) {
        throw Error("a multisampled image has neither mip levels nor layers");
    }
    std::array<Image::Level, max_mip_levels> layout{};
    const size_t pixels = lay_out(*this, layout);
    // Samplers address a pixel with an int.
    if (pixels > std::numeric_limits<int>::max() ||
        pixels * static_cast<size_t>(info(format).bytes) > max_image_bytes) {
        throw Error(fmt::format("an image may hold at most 2^31 samples and {} GiB", max_image_bytes >> 30));
    }
}

size_t ImageDesc::bytes() const {
    validate();
    std::array<Image::Level, max_mip_levels> layout{};
    const size_t samples_in_all = lay_out(*this, layout);
    return block_table_bytes(*this, layout[0]) + samples_in_all * (info(format).bytes + (has_stencil(format) ? 1 : 0));
}

Image::Image(const ImageDesc& desc) : desc_(desc), meaning_{content_of(desc.format)} {
    const size_t bytes = desc.bytes();
    const size_t pixel_bytes = lay_out(desc, levels_) * static_cast<size_t>(info(desc.format).bytes);

    // calloc leaves large blocks untouched, so their pages are first mapped by the threads that draw into them.
    // Huge pages make that several times cheaper, so the last is filled up unless that wastes much.
    const size_t in_huge_pages = (bytes + huge_page - 1) / huge_page * huge_page;
    const size_t mapped = in_huge_pages - bytes <= bytes / 4 ? in_huge_pages : bytes;
    const size_t alignment = mapped >= huge_page ? huge_page : cache_line;
    size_t space = mapped + alignment + cache_line;  // One more line lets a wide read run past the last pixel.
    memory_.reset(std::calloc(space, 1));
    void* start = memory_.get();
    if (start == nullptr) throw Error(fmt::format("there is not enough memory for an image of {} MiB", bytes >> 20));
    pixels_ = static_cast<std::byte*>(std::align(alignment, mapped, start, space));
    if (alignment == huge_page) madvise(pixels_, mapped, MADV_HUGEPAGE);
    if (has_stencil(desc.format)) stencil_ = pixels_ + pixel_bytes;
    if (const size_t table_bytes = block_table_bytes(desc, levels_[0]); table_bytes > 0)
        block_table_ = std::exchange(pixels_, pixels_ + table_bytes);
}

void Image::Free::operator()(void* memory) const { std::free(memory); }

void Image::check(Subresource part) const {
    if (part.level < 0 || part.level >= desc_.levels) {
        throw Error(fmt::format("there is no mip level {}: the image has {}", part.level, desc_.levels));
    }
    if (part.layer < 0 || part.layer >= level(part.level).layers) {
        throw Error(fmt::format("there is no layer {}: the image has {}", part.layer, level(part.level).layers));
    }
}

Plane Image::plane(Subresource part) const {
    check(part);
    Plane plane = plane_in(pixels_, info(desc_.format).bytes, level(part.level), part.layer * desc_.samples);
    if (block_table_ == nullptr) return plane;
    plane.packed_pixels = reinterpret_cast<uint32_t*>(block_table_);
    plane.blocks = reinterpret_cast<Plane::Block*>(block_table_ + cache_line);
    plane.blocks_per_row = level(0).row_stride / 8;
    return plane;
}

void Image::copy_to(std::span<std::byte> memory, Subresource part) const {
    const Plane source = plane(part);
    const size_t row_bytes = static_cast<size_t>(source.width) * source.pixel_bytes;
    if (memory.size() != row_bytes * source.height)
        throw Error(fmt::format("the image takes {} bytes, not {}", row_bytes * source.height, memory.size()));
    for (int y = 0; y < source.height; ++y) std::copy_n(source.at(0, y), row_bytes, &memory[y * row_bytes]);
}

Plane Image::stencil_plane(Subresource part) const {
    check(part);
    if (stencil_ == nullptr) throw Error(fmt::format("the format {} has no stencil", info(desc_.format).name));
    return plane_in(stencil_, 1, level(part.level), part.layer * desc_.samples);
}

}  // namespace tessera
