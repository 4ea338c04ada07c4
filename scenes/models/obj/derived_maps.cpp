#include "scenes/models/obj/derived_maps.h"

#include <algorithm>
#include <vector>

#include <tessera/raster/resources.h>

#include "core/parallel/parallel.h"

namespace tessera {
namespace {

template <class Cache, class Make>
const typename Cache::mapped_type& made_once(Cache& cache, const typename Cache::key_type& key, Make make) {
    const auto found = cache.find(key);
    return (found != cache.end() ? found : cache.emplace(key, make()).first)->second;
}

template <class Visit>
void for_each_texel(const Image& image, Visit visit) {
    std::vector<Vec4f> row(image.width());
    for (int y = 0; y < image.height(); ++y) {
        image.read_row(y, row);
        for (const Vec4f& texel : row) visit(texel);
    }
}

std::vector<float> row_of(const ScalarMap& map, int y, int width) {
    std::vector<float> values(width, 1);
    if (map.image == nullptr) return values;
    std::vector<Vec4f> texels(width);
    map.image->read_row(y, texels);
    const bool is_grey = info(map.image->format()).channels() == 1;
    std::ranges::transform(texels, values.begin(), [&](const Vec4f& texel) {
        if (map.channel != MapChannel::luminance) return texel[static_cast<int>(map.channel)];
        return is_grey ? texel.x : dot(texel.xyz(), Vec3f{0.2126f, 0.7152f, 0.0722f});
    });
    return values;
}

/// A texture as large as `source`, with mip levels. `fill_row(y, texels)` gives its rows.
template <class FillRow>
std::shared_ptr<Image> derived_texture(const Image& source, Format format, MemoryBudget& budget, FillRow fill_row) {
    ImageDesc desc{format, source.width(), source.height()};
    desc.levels = desc.full_mip_count();
    budget.charge(desc.bytes());
    auto texture = std::make_shared<Image>(desc);
    parallel_bands(1, desc.height, [&](int, int top, int bottom) {
        std::vector<Vec4f> texels(desc.width);
        for (int y = top; y < bottom; ++y) {
            fill_row(y, texels);
            texture->write_row(y, texels);
        }
    });
    generate_mips(*texture);
    return texture;
}

bool looks_like_normals(const Image& image) {
    // Greys tell nothing: they are heights, or fill the gaps of an atlas.
    double colored = 0, roughly_unit = 0, exactly_unit = 0;
    Vector<double, 3> sum;
    for_each_texel(image, [&](const Vec4f& texel) {
        if (std::max({texel.x, texel.y, texel.z}) - std::min({texel.x, texel.y, texel.z}) < 0.05f) return;
        const Vec3f normal = texel.xyz() * 2.0f - 1.0f;
        const float error = normal.z > 0 ? std::abs(length(normal) - 1) : 1;
        colored += 1;
        roughly_unit += error < 0.25f ? 1 : 0;
        exactly_unit += error < 0.02f ? 1 : 0;
        sum += Vector<double, 3>(normal);
    });
    if (colored <= 0.02 * image.width() * image.height()) return false;
    // Pale colours are roughly of unit length too, but do not face outwards on the whole.
    const bool is_bluish = sum.z > std::max(std::abs(sum.x), std::abs(sum.y));
    return (is_bluish ? roughly_unit : exactly_unit) >= 0.75 * colored;
}

bool is_nearly_binary(const ScalarMap& map) {
    const int width = map.image->width(), height = map.image->height();
    double greys = 0, even_greys = 0;  // An even grey is no edge, but a part that is meant to be seen through.
    std::vector<float> above = row_of(map, 0, width);
    for (int y = 0; y < height; ++y) {
        std::vector<float> row = row_of(map, y, width);
        for (int x = 0; x < width; ++x) {
            if (row[x] < 0.05f || row[x] > 0.95f) continue;
            greys += 1;
            if (std::abs(row[x] - above[x]) + std::abs(row[x] - row[std::max(x - 1, 0)]) < 0.02f) even_greys += 1;
        }
        above = std::move(row);
    }
    return greys <= 0.125 * width * height && even_greys <= 0.01 * width * height;
}

}  // namespace

bool DerivedMaps::has_alpha(const Image& image) {
    return made_once(has_alpha_, &image, [&] {
        float least = 1;
        for_each_texel(image, [&](const Vec4f& texel) { least = std::min(least, texel.w); });
        return least < 1;
    });
}

bool DerivedMaps::holds_normals(const Image& image) {
    return made_once(holds_normals_, &image,
                     [&] { return info(image.format()).channels() == 2 || looks_like_normals(image); });
}

std::shared_ptr<Image> DerivedMaps::normals_of_heights(const ScalarMap& heights, bool wraps) {
    const int width = heights.image->width(), height = heights.image->height();
    const float rise_in_texels = 0.02f * static_cast<float>(width);
    const auto within = [&](int i, int count) { return wraps ? (i + count) % count : std::clamp(i, 0, count - 1); };
    const auto fill_row = [&](int y, std::span<Vec4f> texels) {
        const std::vector<float> above = row_of(heights, within(y - 1, height), width), row = row_of(heights, y, width),
                                 below = row_of(heights, within(y + 1, height), width);
        for (int x = 0; x < width; ++x) {
            const Vec2f fall{row[within(x - 1, width)] - row[within(x + 1, width)], below[x] - above[x]};
            texels[x] = {normalize(Vec3f{fall * (rise_in_texels / 2), 1}) * 0.5f + 0.5f, 1};
        }
    };
    // Eight bits cannot say "level", and a large -bm would show that.
    return made_once(normals_, {heights, wraps},
                     [&] { return derived_texture(*heights.image, Format::rgba16, budget_, fill_row); });
}

const DerivedMaps::Mask& DerivedMaps::mask(const ScalarMap& opacity) {
    const auto fill_row = [&](int y, std::span<Vec4f> texels) {
        std::ranges::transform(row_of(opacity, y, opacity.image->width()), texels.begin(),
                               [](float value) { return Vec4f(value); });
    };
    return made_once(masks_, opacity, [&] {
        return Mask{derived_texture(*opacity.image, Format::r8, budget_, fill_row), is_nearly_binary(opacity)};
    });
}

std::shared_ptr<Image> DerivedMaps::finish(const ScalarMap& roughness, const ScalarMap& metallic) {
    const Image& source = roughness.image != nullptr ? *roughness.image : *metallic.image;
    const auto fill_row = [&](int y, std::span<Vec4f> texels) {
        std::ranges::transform(row_of(roughness, y, source.width()), row_of(metallic, y, source.width()),
                               texels.begin(), [](float rough, float metal) {
                                   return Vec4f{1, rough, metal, 1};
                               });
    };
    return made_once(finishes_, {roughness, metallic},
                     [&] { return derived_texture(source, Format::rgba8, budget_, fill_row); });
}

}  // namespace tessera
