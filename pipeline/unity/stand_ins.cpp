#include "pipeline/unity/stand_ins.h"

#include <tessera/core/host_math.h>
#include <tessera/pipeline/procedural.h>

namespace tessera::unity {
namespace {

// A mesh's v runs down, and a Unity shader reads 1 - v.

MeshData unit_square() {
    return {.positions = std::vector<Vec3f>{{0, 0, 0}, {0, 1, 0}, {1, 1, 0}, {1, 0, 0}},
            .uvs = std::vector<Vec2f>{{0, 1}, {0, 0}, {1, 0}, {1, 1}},
            .indices = {0, 1, 2, 0, 2, 3}};
}

/// The faces are divided so that no triangle which is seen also reaches behind the camera.
void add_sky_face(MeshData& mesh, size_t face) {
    struct Axes {
        Vec3f outwards, right, up;
    };
    constexpr Axes faces[] = {{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}},
                              {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
                              {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}};
    const Axes& axes = faces[face];
    add_grid(mesh, Vec2i(16), [&](Vec2f uv) {
        return SurfaceSample{axes.outwards + axes.right * (2 * uv.x - 1) + axes.up * (1 - 2 * uv.y), -axes.outwards,
                             axes.right};
    });
}

MeshData make_sky_sphere() {
    MeshData cube;
    for (size_t face = 0; face < 6; ++face) add_sky_face(cube, face);
    MeshData sphere{.indices = cube.indices};
    for (size_t vertex = 0; vertex < cube.positions.size(); ++vertex) {
        const Vec3f direction = normalize(cube.positions[vertex].xyz());
        sphere.positions.push_back(direction);
        sphere.normals.push_back(-direction);
        sphere.uvs.push_back(Vec3f{direction.x, 1 - direction.y, direction.z});
    }
    return sphere;
}

TextureBinding lookup_table(Vec2i size, float (*value)(Vec2f uv)) {
    return {std::make_shared<Image>(paint_texture(size, [&](Vec2f uv) { return Vec4f(value(uv)); })),
            Sampler::bilinear(Wrap::clamp)};
}

}  // namespace

std::shared_ptr<const Mesh> blit_quad() {
    static const auto quad = std::make_shared<const Mesh>(unit_square());
    return quad;
}

Mat4f blit_projection() { return Transform{.position = {-1, -1, 0.5f}, .scale = {2, 2, -0.01f}}.matrix(); }

std::shared_ptr<const Mesh> quad_with_rays(const CameraView& camera) {
    MeshData quad = unit_square();
    const Mat4f to_view = inverse(camera.projection);
    for (size_t corner = 0; corner < quad.positions.size(); ++corner) {
        const Vec4f point = to_view * Vec4f{quad.positions[corner].xy() * 2.0f - 1.0f, 0, 1};
        quad.normals.push_back(Vec3f{point.x, point.y, -point.z} / point.w);
    }
    return std::make_shared<const Mesh>(std::move(quad));
}

std::shared_ptr<const Mesh> clip_space_triangle() {
    static const auto triangle =
        std::make_shared<const Mesh>(MeshData{.positions = std::vector<Vec3f>{{-1, -1, 0}, {-1, 3, 0}, {3, -1, 0}},
                                              .uvs = std::vector<Vec2f>{{0, 1}, {0, -1}, {2, 1}}});
    return triangle;
}

std::shared_ptr<const Mesh> sky_sphere() {
    static const auto sphere = std::make_shared<const Mesh>(make_sky_sphere());
    return sphere;
}

std::shared_ptr<const Mesh> sky_face(size_t face) {
    MeshData mesh;
    add_sky_face(mesh, face);
    return std::make_shared<const Mesh>(std::move(mesh));
}

TextureBinding plain_texture(PropertyType type, Vec4f color) {
    const std::shared_ptr<Image> image = default_texture(type, DefaultTexture::black);
    for (int layer = 0; layer < image->desc().layers; ++layer) image->write_row(0, {&color, 1}, {0, layer});
    return {image};
}

TextureBinding falloff_texture() {
    constexpr int texels = 1024;
    static const TextureBinding table = lookup_table({texels, 1}, [](Vec2f uv) {
        // The last texel holds for all that lies beyond the range.
        return uv.x > 1 - 1.0f / texels ? 0 : std::min((1 - uv.x) / 0.36f, 1.0f) / (1 + 25 * uv.x);
    });
    return table;
}

TextureBinding spot_cookie() {
    static const TextureBinding cookie = lookup_table(
        Vec2i(256), [](Vec2f uv) { return 1 - host::smoothstep(0.58f, 0.996f, length(uv * 2.0f - 1.0f)); });
    return cookie;
}

}  // namespace tessera::unity
