// The normal is +z, and the eye lies in the plane of x and z, on the side of +x. Each lane has another N.V.
#include "pipeline/shaders/integral_tables.h"

#include <tessera/core/host_math.h>
#include <tessera/pipeline/environment_light.h>

#include "pipeline/shaders/layers/sheen.h"

namespace tessera {
namespace {

constexpr int point_count = 233;

/// A point of a Fibonacci lattice: a share from 0 to 1, and a way round the half circle that has y above 0.
struct LatticePoint {
    float share;
    Vec2f around;
};

std::vector<LatticePoint> lattice() {
    constexpr int stride = 144;
    std::vector<LatticePoint> points;
    for (int i = 0; i < point_count; ++i) {
        const auto [sine, cosine] = host::sin_cos_degrees((i * stride % point_count + 0.5) * 180 / point_count);
        points.push_back({(static_cast<float>(i) + 0.5f) / point_count, Vector<double, 2>{cosine, sine}});
    }
    return points;
}

Vec3 at_height(const LatticePoint& point, const Float& z) { return {point.around * sqrt(saturate(1 - z * z)), z}; }

Vec4 lobe_integrals_at(const Vec3& to_eye, float roughness, std::span<const LatticePoint> points) {
    const Float alpha = ggx_alpha(roughness), alpha2 = alpha * alpha, view_root = smith_root(to_eye.z, alpha2);
    const Vec3 stretch{alpha, alpha, 1}, stretched_eye = normalize(to_eye * stretch);
    Float head_on = 0, grazing = 0, matte_grazing = 0;
    for (const LatticePoint& point : points) {
        // The facets that the eye sees (Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps", 2023).
        const Vec3 on_cap = at_height(point, (1 - point.share) * (1 + stretched_eye.z) - stretched_eye.z);
        const Vec3 half = normalize((on_cap + stretched_eye) * stretch), to_light = reflect(-to_eye, half);
        const Float n_l = saturate(to_light.z), share = grazing_weight(dot(to_eye, half));
        const Float escapes = 2 * ggx_visibility(n_l, to_eye.z, alpha2) * n_l * (to_eye.z + view_root) / point_count;
        head_on += escapes * (1 - share);
        grazing += escapes * share;

        const Vec3 by_cosine = at_height(point, std::sqrt(point.share));
        matte_grazing += grazing_weight(sqrt(saturate(0.5f + 0.5f * dot(to_eye, by_cosine)))) / point_count;
    }
    return {head_on, grazing, matte_grazing, 0};
}

Vec4 sheen_albedo_at(const Vec3& to_eye, float roughness, std::span<const LatticePoint> points) {
    const Float alpha = sheen_alpha(roughness), view_masking = sheen_masking(to_eye.z, alpha);
    Float sum = 0;
    for (const LatticePoint& point : points) {
        // The points crowd towards the horizon, where the lobe is.
        const Vec3 to_light = at_height(point, point.share * point.share);
        sum += sheen_lobe(to_light.z, to_eye.z, normalize(to_light + to_eye).z, alpha, view_masking) * point.share;
    }
    return Vec4(min(sum * (4.0f / point_count), 1.0f));
}

/// Sheen dims its base by the larger of the view's albedo and the light's. Green gets that one's mean over the cosine.
void add_sheen_cover(std::span<Vec4f> row) {
    for (Vec4f& view : row) {
        float sum = 0, weights = 0;
        for (size_t light = 0; light < row.size(); ++light) {
            // With the cosine's root as the variable, its weight is the cube.
            const float weight = static_cast<float>(light * light * light) * (light + 1 == row.size() ? 0.5f : 1);
            sum += std::max(view.x, row[light].x) * weight;
            weights += weight;
        }
        view.y = sum / weights;
    }
}

TextureBinding tabulate(Vec4 (*integrate)(const Vec3&, float, std::span<const LatticePoint>),
                        void (*finish_row)(std::span<Vec4f>) = nullptr) {
    constexpr int size = integral_table_size;
    using Lanes = std::array<float, lane_count>;
    const std::vector<LatticePoint> points = lattice();
    const auto image = std::make_shared<Image>(ImageDesc{Format::rgba32f, size, size});
    std::vector<Vec4f> row(image->width());
    for (int y = 0; y < size; ++y) {
        for (int first = 0; first < size; first += lane_count) {
            Lanes roots{};
            for (int lane = 0; lane < lane_count; ++lane) roots[lane] = static_cast<float>(first + lane) / (size - 1);
            // Edge-on nothing is seen.
            const Float n_v = max(std::bit_cast<Float>(roots) * std::bit_cast<Float>(roots), 1e-3f);
            const auto texels = std::bit_cast<std::array<Lanes, 4>>(
                integrate({sqrt(1 - n_v * n_v), 0, n_v}, static_cast<float>(y) / (size - 1), points));
            for (int channel = 0; channel < std::ssize(texels); ++channel) {
                for (int lane = 0; lane < lane_count; ++lane) row[first + lane][channel] = texels[channel][lane];
            }
        }
        if (finish_row != nullptr) finish_row(row);
        image->write_row(y, row);
    }
    return {image, Sampler::bilinear(Wrap::clamp)};
}

}  // namespace

TextureBinding lobe_integral_table() {
    static const TextureBinding table = tabulate(lobe_integrals_at);
    return table;
}

TextureBinding sheen_albedo_table() {
    static const TextureBinding table = tabulate(sheen_albedo_at, add_sheen_cover);
    return table;
}

}  // namespace tessera
