// A scene for holding a material to its model: each pixel is a facet with a known normal, seen along -z.
#pragma once

#include "gltf_material.h"

namespace tessera::test {

struct Facet {
    Vec3d tangent, bitangent, normal;

    static constexpr int side = 6, count = side * side;

    /// They cover a sphere's picture evenly, from its middle to an N.V of 0.12.
    static Facet at(int index) {
        const Vec3d n = GltfMaterial::on_spiral(index, std::sqrt(1 - (index + 0.5) / count));
        const Vec3d b = normalize(cross(n, Vec3d{1, 0, 0}));
        return {cross(b, n), b, n};
    }

    Vec3d to_local(const Vec3d& d) const { return {dot(d, tangent), dot(d, bitangent), dot(d, normal)}; }
    Vec3d to_world(const Vec3d& d) const { return tangent * d.x + bitangent * d.y + normal * d.z; }
    Vec3d to_eye() const { return to_local({0, 0, 1}); }
};

/// One colour for each facet.
using FacetColors = std::vector<Vec3d>;

inline FacetColors on_facets(const std::function<Vec3d(const Facet&)>& color) {
    FacetColors colors;
    for (int i = 0; i < Facet::count; ++i) colors.push_back(color(Facet::at(i)));
    return colors;
}

inline FacetColors integrated(const GltfMaterial& material, const std::function<Vec3d(const Vec3d&)>& sky) {
    return on_facets([&](const Facet& facet) {
        return material.under([&](const Vec3d& l) { return sky(facet.to_world(l)); }, facet.to_eye());
    });
}

/// Its first object is the facets, still without a material. They lie at z = 0, and a pixel is 1 wide.
inline Scene facet_scene(const std::vector<std::string>& overrides = {}) {
    std::vector<Vec3f> positions, normals;
    std::vector<Vec4f> tangents;
    for (int i = 0; i < Facet::count; ++i) {
        const Vec2f middle = Vec2f(Vec2i{i % Facet::side - 3, 2 - i / Facet::side}) + 0.5f;
        for (const Vec2f corner : {Vec2f{-0.4f, -0.4f}, Vec2f{0.4f, -0.4f}, Vec2f{0, 0.4f}}) {
            positions.emplace_back(middle + corner, 0.0f);
            normals.emplace_back(Facet::at(i).normal);
            tangents.emplace_back(Vec3f(Facet::at(i).tangent), 1.0f);
        }
    }
    Scene scene = scene_of(R"({"size": [6, 6], "pipeline": {"hdr": true}, "lights": [],
                               "camera": {"position": [0, 0, 5], "orthographic_size": 3}})",
                           overrides);
    scene.objects.push_back({.mesh = std::make_shared<const Mesh>(
                                 MeshData{.positions = positions, .normals = normals, .tangents = tangents})});
    return scene;
}

inline std::shared_ptr<Material> material_like(const GltfMaterial& model, const std::string& shader) {
    const auto number = [](double value) { return static_cast<float>(value); };
    PropertyValues values{{"base_color", Vec4f{Vec3f(model.base_color), 1}},
                          {"metallic", number(model.metallic)},
                          {"roughness", number(model.roughness)}};
    if (shader != "pbr") {
        values.insert({{"ior", number(model.ior)},
                       {"specular", number(model.specular)},
                       {"specular_color", Vec3f(model.specular_color)},
                       {"clearcoat", number(model.clearcoat)},
                       {"clearcoat_roughness", number(model.clearcoat_roughness)},
                       {"sheen_color", Vec3f(model.sheen_color)},
                       {"sheen_roughness", number(model.sheen_roughness)},
                       {"iridescence", number(model.iridescence)},
                       {"iridescence_ior", number(model.iridescence_ior)},
                       {"iridescence_thickest", number(model.iridescence_thickness)},
                       {"anisotropy", number(model.anisotropy)},
                       {"anisotropy_rotation", number(model.anisotropy_degrees)},
                       {"diffuse_transmission", number(model.diffuse_transmission)},
                       {"diffuse_transmission_color", Vec3f(model.diffuse_transmission_color)}});
    }
    if (shader == "pbr_glass") values["transmission"] = number(model.transmission);
    return make_material(registry().shader(shader), std::move(values));
}

inline Pixels light_seen(Renderer& renderer, const Scene& scene) {
    return Pixels(*renderer.render(scene, {.target = target::camera}).image);
}

/// The largest error in any channel, as a share of what is expected or, if that is more, of `dark` times its mean.
inline double relative_error(const Pixels& image, const FacetColors& expected, double dark = 1e-3) {
    Vec3d mean;
    for (const Vec3d& color : expected) mean += color / double{Facet::count};
    double worst = 0;
    for (int c = 0; c < 3; ++c) {
        worst = std::max(worst, image.worst([&](int x, int y) {
            const double right = expected[y * Facet::side + x][c];
            return std::abs(image(x, y)[c] - right) / std::max({right, mean[c] * dark, 1e-6});
        }));
    }
    return worst;
}

}  // namespace tessera::test
