// A scalar model in double of the glTF 2.0 specification's appendix B and of its KHR_materials extensions. It keeps
// their own forms and constants, and shares nothing with the shaders.
#pragma once

#include <cmath>
#include <numbers>

#include "support/support.h"

namespace tessera::test {

/// Directions are unit vectors in tangent space: the normal is +z, and the tangent +x.
struct GltfMaterial {
    Vec3d base_color{0.8, 0.4, 0.2};
    double metallic = 0, roughness = 0.5;
    double ior = 1.5, specular = 1;
    Vec3d specular_color{1, 1, 1};
    double clearcoat = 0, clearcoat_roughness = 0;
    Vec3d sheen_color{0, 0, 0};
    double sheen_roughness = 0;
    double iridescence = 0, iridescence_ior = 1.3, iridescence_thickness = 400;
    double anisotropy = 0, anisotropy_degrees = 0;
    double diffuse_transmission = 0;
    Vec3d diffuse_transmission_color{1, 1, 1};
    double transmission = 0;

    /// The BSDF, times the cosine.
    Vec3d reflected(const Vec3d& l, const Vec3d& v) const {
        const Vec3d h = normalize(Vec3d{l.x, l.y, std::abs(l.z)} + v);
        const double lobe = l.z > 0 ? specular_brdf(l, v, h) : 0, v_h = dot(v, h);

        const Vec3d diffuse =
            (l.z > 0 ? base_color * (1 - diffuse_transmission) : diffuse_transmission_color * diffuse_transmission) /
            half_turn;
        const Vec3d base = blend(diffuse, base_color * (l.z < 0 ? specular_btdf(l, v, h) : 0), transmission);
        const Vec3d f0 =
            each_component([&](double tint) { return std::min(f0_of(ior, 1) * tint, 1.0); }, specular_color);
        Vec3d of_dielectric = schlick(f0, v_h) * specular, of_metal = schlick(base_color, v_h);
        if (iridescence > 0) {
            of_dielectric = blend(of_dielectric, iridescent_fresnel(f0 * specular, v.z), iridescence);
            of_metal = blend(of_metal, iridescent_fresnel(base_color, v.z), iridescence);
        }
        Vec3d material = blend(base * (1 - largest(of_dielectric)) + of_dielectric * lobe, of_metal * lobe, metallic);

        if (largest(sheen_color) > 0) {
            const double scaling = 1 - largest(sheen_color) * std::max(sheen_albedo(v.z), sheen_albedo(std::abs(l.z)));
            material = material * scaling + sheen_color * (l.z > 0 ? sheen_brdf(l, v) : 0);
        }
        if (clearcoat > 0) {
            const double alpha = square(clearcoat_roughness);
            material = blend(material, Vec3d(l.z > 0 ? microfacets(l, v, h, alpha, alpha) : 0), coat_weight(v));
        }
        return material * std::abs(l.z);
    }

    double coat_weight(const Vec3d& v) const { return clearcoat * schlick(Vec3d(0.04), v.z).x; }

    /// The integral of `reflected` times a smooth `sky(l)`. Its points follow the cosine and each lobe, and are
    /// weighted by the balance heuristic (Veach, 1997).
    Vec3d under(const std::function<Vec3d(const Vec3d&)>& sky, const Vec3d& v) const {
        std::vector<double> alphas{square(roughness)};
        if (clearcoat > 0) alphas.push_back(square(clearcoat_roughness));
        if (anisotropy > 0) alphas.push_back(stretched_alpha());
        // No points follow the sheen, so it takes more of the others.
        const int count = largest(sheen_color) > 0 ? 1220 / static_cast<int>(alphas.size() + 1) : 233;
        Vec3d sum;
        const auto add = [&](const Vec3d& l) {
            if (l.z <= 0) return;
            const Vec3d h = normalize(l + v), behind{l.x, l.y, -l.z};
            double density = l.z / half_turn;
            for (const double alpha : alphas) density += distribution(h, alpha, alpha) * h.z / (4 * dot(v, h));
            sum += reflected(l, v) * sky(l) / (density * count);
            if (diffuse_transmission > 0) sum += reflected(behind, v) * sky(behind) / (density * count);
        };
        for (int i = 0; i < count; ++i) {
            const double share = (i + 0.5) / count;
            add(on_spiral(i, std::sqrt(share)));
            for (const double alpha : alphas) {
                const Vec3d h = on_spiral(i, std::sqrt((1 - share) / (1 + (square(alpha) - 1) * share)));
                add(h * (2 * dot(v, h)) - v);
            }
        }
        return sum;
    }

    /// Each point lies a golden angle further round than the last.
    static Vec3d on_spiral(int index, double z) {
        const double angle = index * half_turn * (3 - std::sqrt(5.0)), ring = std::sqrt(1 - z * z);
        return {ring * std::cos(angle), ring * std::sin(angle), z};
    }

private:
    static constexpr double half_turn = std::numbers::pi;

    static double square(double x) { return x * x; }
    static double largest(const Vec3d& c) { return std::max({c.x, c.y, c.z}); }
    static double f0_of(double inner, double outer) { return square((inner - outer) / (inner + outer)); }
    static Vec3d blend(const Vec3d& a, const Vec3d& b, double share) { return a * (1 - share) + b * share; }
    static Vec3d schlick(const Vec3d& f0, double cosine) {
        return f0 + (1.0 - f0) * (square(square(1 - cosine)) * (1 - cosine));
    }

    static double distribution(const Vec3d& h, double at, double ab) {
        return 1 / (half_turn * at * ab * square(square(h.x / at) + square(h.y / ab) + square(h.z)));
    }

    static double microfacets(const Vec3d& l, const Vec3d& v, const Vec3d& h, double at, double ab) {
        const Vec3d alphas{at, ab, 1};
        return distribution(h, at, ab) * 0.5 / (l.z * length(v * alphas) + v.z * length(l * alphas));
    }

    double stretched_alpha() const { return std::lerp(square(roughness), 1.0, square(anisotropy)); }

    double specular_brdf(const Vec3d& l, const Vec3d& v, const Vec3d& h) const {
        const double angle = anisotropy_degrees * half_turn / 180, c = std::cos(angle), s = std::sin(angle);
        const auto turned = [&](const Vec3d& d) { return Vec3d{d.x * c + d.y * s, d.y * c - d.x * s, d.z}; };
        return microfacets(turned(l), turned(v), turned(h), stretched_alpha(), square(roughness));
    }

    double specular_btdf(const Vec3d& l, const Vec3d& v, const Vec3d& h) const {
        const double alpha = square(roughness);
        const auto g = [&](double c) { return 2 * c / (c + std::sqrt(square(alpha) + (1 - square(alpha)) * c * c)); };
        return g(-l.z) * g(v.z) * distribution(h, alpha, alpha) / (4 * -l.z * v.z);
    }

    double sheen_lambda(double cosine) const {
        const auto fit = [t = square(1 - square(sheen_roughness))](double x) {
            const double a = std::lerp(21.5473, 25.3245, t), b = std::lerp(3.82987, 3.32435, t),
                         c = std::lerp(0.19823, 0.16801, t), d = std::lerp(-1.97760, -1.27393, t),
                         e = std::lerp(-4.32054, -4.85967, t);
            return a / (1 + b * std::pow(x, c)) + d * x + e;
        };
        return std::exp(cosine < 0.5 ? fit(cosine) : 2 * fit(0.5) - fit(1 - cosine));
    }

    double sheen_distribution(const Vec3d& l, const Vec3d& v) const {
        const double inverse = 1 / square(sheen_roughness);
        return (2 + inverse) * std::pow(std::max(1 - square(normalize(l + v).z), 0.0), inverse / 2) / (2 * half_turn);
    }

    double sheen_brdf(const Vec3d& l, const Vec3d& v) const {
        return sheen_distribution(l, v) / ((1 + sheen_lambda(v.z) + sheen_lambda(l.z)) * 4 * v.z * l.z);
    }

    /// The extension's E. It is integrated once for each roughness, at cosines that crowd towards 0.
    double sheen_albedo(double cosine) const {
        constexpr int steps = 24, count = 377;
        static std::map<double, std::vector<double>> tables;
        std::vector<double>& table = tables[sheen_roughness];
        while (table.size() <= steps) {
            const Vec3d v = on_spiral(0, std::max(square(static_cast<double>(table.size()) / steps), 1e-3));
            double sum = 0;
            for (int i = 0; i < count; ++i) {
                const Vec3d l = on_spiral(i, (i + 0.5) / count);
                sum += sheen_brdf(l, v) * l.z * 2 * half_turn / count;
            }
            table.push_back(std::min(sum, 1.0));
        }
        const double place = std::sqrt(cosine) * steps;
        const int below = std::min(static_cast<int>(place), steps - 1);
        return std::lerp(table[below], table[below + 1], place - below);
    }

    static Vec3d sensitivity(double nanometres, const Vec3d& shift) {
        const double phase = 2 * half_turn * nanometres * 1e-9;
        const auto term = [&](double value, double position, double variance, double own_shift) {
            return value * std::sqrt(2 * half_turn * variance) * std::cos(position * phase + own_shift) *
                   std::exp(-square(phase) * variance) / 1.0685e-7;
        };
        const double x = term(5.4856e-13, 1.6810e6, 4.3278e9, shift.x) + term(9.7470e-14, 2.2399e6, 4.5282e9, shift.x),
                     y = term(4.4201e-13, 1.7953e6, 9.3046e9, shift.y),
                     z = term(5.2481e-13, 2.2084e6, 6.6121e9, shift.z);
        return Vec3d{3.2404542, -0.9692660, 0.0556434} * x + Vec3d{-1.5371385, 1.8760108, -0.2040259} * y +
               Vec3d{-0.4985314, 0.0415560, 1.0572252} * z;
    }

    Vec3d iridescent_fresnel(const Vec3d& base_f0, double cos1) const {
        const double cos2 = std::sqrt(1 - (1 - square(cos1)) / square(iridescence_ior));
        const double r12 = schlick(Vec3d(f0_of(iridescence_ior, 1)), cos1).x, t121 = 1 - r12;
        Vec3d r123, rs, phi;
        for (int c = 0; c < 3; ++c) {
            const double root = std::sqrt(base_f0[c]), base_ior = (1 + root) / (1 - root);
            const double r23 = schlick(Vec3d(f0_of(base_ior, iridescence_ior)), cos2).x;
            phi[c] = half_turn + (base_ior < iridescence_ior ? half_turn : 0);
            r123[c] = std::clamp(r12 * r23, 1e-5, 0.9999);
            rs[c] = square(t121) * r23 / (1 - r123[c]);
        }
        Vec3d sum = rs + r12, cm = rs - t121;
        for (const double m : {1.0, 2.0}) {
            cm = cm * each_component([](double r) { return std::sqrt(r); }, r123);
            sum += cm * sensitivity(m * 2 * iridescence_ior * iridescence_thickness * cos2, phi * m) * 2.0;
        }
        return each_component([](double c) { return std::max(c, 0.0); }, sum);
    }
};

}  // namespace tessera::test
