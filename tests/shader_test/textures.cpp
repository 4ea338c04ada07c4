#include "shader_test/textures.h"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include <tessera/core/error.h>

namespace tessera::shader_test {
namespace {

constexpr Vec4f red_green_blue_white[] = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 1, 1}};

template <class T>
T named(std::string_view kind, std::string_view name, std::initializer_list<std::pair<std::string_view, T>> known) {
    for (const auto& [each, value] : known) {
        if (each == name) return value;
    }
    throw Error(fmt::format("Tessera has no {} {}", kind, name));
}

/// `texel(x, y, part)` gives each texel.
template <class Texel>
std::shared_ptr<Image> painted(const ImageDesc& desc, Texel texel) {
    auto image = std::make_shared<Image>(desc);
    for (int level = 0; level < desc.levels; ++level) {
        const Image::Level size = image->level(level);
        std::vector<Vec4f> row(size.width);
        for (int layer = 0; layer < size.layers; ++layer) {
            for (int y = 0; y < size.height; ++y) {
                for (int x = 0; x < size.width; ++x) row[x] = texel(x, y, Subresource{level, layer});
                image->write_row(size.height - 1 - y, row, {level, layer});
            }
        }
    }
    return image;
}

/// Reads the sizes that a target such as 2D or 1DArray has.
ImageDesc shape_of(std::string_view target, Line& line) {
    ImageDesc desc{.width = line.small_integer()};
    if (!target.starts_with("1D")) desc.height = line.small_integer();
    if (target.ends_with("Array") || target == "3D") {
        desc.kind = target == "3D" ? ImageKind::volume : ImageKind::array;
        desc.layers = line.small_integer();
    }
    return desc;
}

/// Four colours that meet at a point, from the bottom left to the top right.
std::shared_ptr<Image> quadrants(const ImageDesc& desc, Vec2i middle, std::span<const Vec4f, 4> colors) {
    return painted(
        desc, [&](int x, int y, Subresource) { return colors[(x >= middle.x ? 1 : 0) + (y >= middle.y ? 2 : 0)]; });
}

ImageDesc first_level(Line& line) {
    if (line.integer() != 0) throw Error("the runner makes only a texture's first level");
    return shape_of("2D", line);
}

std::shared_ptr<Image> make_image(const std::string& kind, const std::string& target, Line& line) {
    if (kind == "rgbw" || kind == "junk") {
        ImageDesc desc = shape_of(target, line);
        if (!line.is_done()) desc.format = format_named(line.word());
        return quadrants(desc, {desc.width / 2, target.starts_with("1D") ? 1 : desc.height / 2}, red_green_blue_white);
    }
    if (kind == "miptree") {
        return painted({.width = 8, .height = 8, .levels = 4},
                       [](int, int, Subresource part) { return red_green_blue_white[part.level]; });
    }
    if (kind == "checkerboard") {
        const ImageDesc desc = first_level(line);
        const Vec4f even = line.reals(4), odd = line.reals(4);
        return quadrants(desc, {desc.width / 2, desc.height / 2}, std::array{even, odd, odd, even});
    }
    if (kind == "quads") {
        const ImageDesc desc = first_level(line);
        const Vec2i middle{line.small_integer(), line.small_integer()};
        return quadrants(desc, middle, std::array{line.reals(4), line.reals(4), line.reals(4), line.reals(4)});
    }
    if (kind == "storage") {
        const std::string shape = line.word();
        const Format format = format_named(line.word());
        const int levels = line.small_integer();
        ImageDesc desc = shape_of(shape, line);
        desc.format = format;
        desc.levels = levels;
        return std::make_shared<Image>(desc);
    }
    if (kind.starts_with("shadow")) {
        ImageDesc desc = shape_of(kind.substr(std::string_view("shadow").size()), line);
        desc.format = Format::d32f;
        const auto last = static_cast<float>(desc.width - 1);
        return painted(desc, [&](int x, int, Subresource) { return Vec4f(static_cast<float>(x) / last); });
    }
    throw Error(fmt::format("the runner has no texture {}", kind));
}

}  // namespace

Format format_named(const std::string& name) {
    // With the last two, the driver chooses.
    const std::map<std::string, Format> irregular = {{"GL_SRGB8_ALPHA8", Format::rgba8_srgb},
                                                     {"GL_RGB10_A2", Format::rgb10a2},
                                                     {"GL_RGB10_A2UI", Format::rgb10a2ui},
                                                     {"GL_R11F_G11F_B10F", Format::r11g11b10f},
                                                     {"GL_RGBA", Format::rgba8},
                                                     {"GL_COMPRESSED_RGBA", Format::rgba8}};
    if (irregular.contains(name)) return irregular.at(name);
    std::string lower = name;
    std::ranges::transform(name, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    for (const FormatInfo& format : all_formats()) {
        if (lower == fmt::format("gl_{}", format.name)) return format.format;
    }
    throw Error(fmt::format("Tessera has no format {}", name));
}

Compare comparison_named(std::string name) {
    if (name.starts_with("GL_")) name.erase(0, 3);
    for (char& letter : name) letter |= ' ';
    return named<Compare>("comparison", name,
                          {{"never", Compare::never},
                           {"less", Compare::less},
                           {"equal", Compare::equal},
                           {"lequal", Compare::less_equal},
                           {"greater", Compare::greater},
                           {"notequal", Compare::not_equal},
                           {"gequal", Compare::greater_equal},
                           {"always", Compare::always}});
}

void TextureUnits::make(Line& line) {
    const std::string kind = line.word();
    std::string target = "2D";
    for (const char* other : {"1D", "2DArray", "3D"}) {
        if (line.accept(other)) target = other;
    }
    active_ = line.small_integer();
    unswizzled_ = make_image(kind, target, line);
    TextureBinding& texture = units_[active_] = {unswizzled_, Sampler::point(Wrap::clamp)};
    if (kind != "miptree") texture.sampler.mip = MipFilter::none;
    texture.sampler.compare = Compare::greater;
}

void TextureUnits::set_parameter(Line& line) {
    at(active_);
    TextureBinding& texture = units_[active_];
    Sampler& sampler = texture.sampler;
    line.word();  // The target.
    const std::string name = line.word();
    if (name == "min" || name == "mag") {
        const std::string value = line.word();
        (name == "min" ? sampler.minify : sampler.magnify) =
            value.starts_with("linear") ? Filter::linear : Filter::point;
        if (name == "mag") return;
        sampler.mip = value.ends_with("mipmap_linear")    ? MipFilter::linear
                      : value.ends_with("mipmap_nearest") ? MipFilter::nearest
                                                          : MipFilter::none;
    } else if (name == "wrap_s" || name == "wrap_t" || name == "wrap_r") {
        sampler.wrap[std::string_view("str").find(name.back())] = named<Wrap>("wrap mode", line.word(),
                                                                              {{"repeat", Wrap::repeat},
                                                                               {"clamp_to_edge", Wrap::clamp},
                                                                               {"mirrored_repeat", Wrap::mirror},
                                                                               {"clamp_to_border", Wrap::border}});
    } else if (name == "compare_func") {
        sampler.compare = comparison_named(line.word());
    } else if (name == "lod_bias") {
        sampler.level_bias = line.reals(1).x;
    } else if (name == "min_lod" || name == "max_lod") {
        (name == "min_lod" ? sampler.min_level : sampler.max_level) = line.reals(1).x;
    } else if (name == "border") {
        sampler.border_color = line.reals(4);
    } else if (name == "base_level") {
        const int last = texture.first.level + texture.level_count - 1;
        texture.first.level = line.small_integer();
        texture.level_count = last + 1 - texture.first.level;
    } else if (name == "max_level") {
        texture.level_count = line.small_integer() + 1 - texture.first.level;
    } else if (name == "swizzle_r") {
        // Filtering treats the channels alike, so they can as well be exchanged before it.
        const int channel = named<int>("channel", line.word(), {{"red", 0}, {"green", 1}, {"blue", 2}, {"alpha", 3}});
        texture.image = painted(unswizzled_->desc(), [&](int x, int y, Subresource part) {
            std::vector<Vec4f> row(unswizzled_->level(part.level).width);
            unswizzled_->read_row(unswizzled_->level(part.level).height - 1 - y, row, part);
            row[x][0] = row[x][channel];
            return row[x];
        });
    } else if (name != "depth_mode") {
        // The depth mode shows only in GLSL 1.20's lookups, where Tessera has luminance. Any other fails its probes.
        throw Error(fmt::format("Tessera has no texture parameter {}", name));
    }
}

const TextureBinding* TextureUnits::find(int unit) const {
    const auto found = units_.find(unit);
    return found != units_.end() ? &found->second : nullptr;
}

const TextureBinding& TextureUnits::at(int unit) const {
    if (const TextureBinding* texture = find(unit)) return *texture;
    throw Error(fmt::format("unit {} has no texture", unit));
}

}  // namespace tessera::shader_test
