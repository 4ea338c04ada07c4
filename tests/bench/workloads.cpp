// What the benchmark draws. Everything is generated, from fixed seeds.
#include "bench/workloads.h"

#include <tessera/pipeline/procedural.h>

namespace tessera::bench {
namespace {

Vec3f random_vector(int seed, int index) {
    return {random_number(seed, index, 0), random_number(seed, index, 1), random_number(seed, index, 2)};
}

std::shared_ptr<Image> noise_texture(Format format, Vec2i size, bool mipmaps, int seed) {
    ImageDesc desc{.format = format, .width = size.x, .height = size.y};
    if (mipmaps) desc.levels = desc.full_mip_count();
    auto image = std::make_shared<Image>(desc);
    std::vector<Vec4f> row(size.x);
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            for (int c = 0; c < 4; ++c) row[x][c] = tiling_noise(Vec2f(Vec2i{x, y}) / Vec2f(size), 6, 2, 4 * seed + c);
        }
        image->write_row(y, row);
    }
    generate_mips(*image);
    return image;
}

/// A scene that clears and binds its target "color", and "depth" if it is wanted.
Scene cleared(Vec2i size, Format format, bool with_depth) {
    Scene scene{.size = size, .targets = {{"color", {.format = format}}}, .output = "color"};
    op::SetRenderTarget bind{{"color"}};
    if (with_depth) {
        scene.targets["depth"] = {.format = Format::d32f};
        bind.depth = "depth";
    }
    scene.commands.add(bind);
    scene.commands.add(op::Clear{.color = Vec4f{0, 0, 0, 1}, .depth = 1.0f});
    return scene;
}

/// The frosted glass's: copy, halve, and four passes of seven taps.
Scene blur_chain(const Registry& registry, Vec2i size) {
    Scene scene{.size = size, .output = "a"};
    scene.textures["frame"] = {noise_texture(Format::rgba8, size, false, 1), Sampler::bilinear(Wrap::clamp)};
    CommandBuffer& commands = scene.commands;
    commands.add(op::GetTemporary{"copy"});
    commands.add(op::GetTemporary{"a", {.downscale = 2}});
    commands.add(op::GetTemporary{"b", {.downscale = 2}});
    commands.add(op::CopyTexture{"frame", "copy"});
    commands.add(op::Blit{"copy", "a"});
    const auto blur = make_material(registry.shader("separable_blur"));
    for (const float step : {2.0f, 4.0f}) {
        commands.add(op::SetGlobal{"offsets", Vec2f{step, 0}, true});
        commands.add(op::Blit{"a", "b", blur});
        commands.add(op::SetGlobal{"offsets", Vec2f{0, step}, true});
        commands.add(op::Blit{"b", "a", blur});
    }
    return scene;
}

/// A floor and 300 spheres and tori of 1,024 triangles, in no order, with trilinear sRGB textures.
Scene textured_meshes(const Registry& registry, Vec2i size) {
    Scene scene = cleared(size, Format::rgba8_srgb, true);
    const float aspect = static_cast<float>(size.x) / static_cast<float>(size.y);
    scene.commands.add(
        op::SetViewProjection{inverse(look_at({0, 5, 13}, {0, 1, 0})), perspective(50, aspect, 0.3f, 100)});
    std::vector<std::shared_ptr<const Material>> materials(4);
    for (int i = 0; i < 4; ++i) {
        materials[i] = make_material(registry.shader("unlit"),
                                     {{"main_tex", noise_texture(Format::rgba8_srgb, {512, 512}, true, i)}});
    }
    const auto mesh = [&](const char* name) {
        return std::make_shared<const Mesh>(registry.mesh(name)({{"segments", 32}}));
    };
    const std::shared_ptr<const Mesh> shapes[] = {mesh("sphere"), mesh("torus")};
    scene.commands.add(op::DrawMesh{mesh("plane"), materials[0], Transform{.scale = Vec3f(80)}.matrix()});
    for (int i = 0; i < 300; ++i) {
        const Transform place{random_vector(1, i) * Vec3f{22, 7, 16} - Vec3f{11, 0, 10},
                              euler_rotation(random_vector(2, i) * 360.0f), Vec3f(1 + random_number(3, i))};
        scene.commands.add(op::DrawMesh{shapes[i % 2], materials[i % 4], place.matrix()});
    }
    return scene;
}

/// One indexed mesh that covers the image, with about two pixels to a triangle.
Scene tiny_triangles(const Registry& registry, Vec2i size) {
    Scene scene = cleared(size, Format::rgba8, true);
    const Vec2i cells{1000, 500};
    MeshData grid;
    add_grid(grid, cells, [](Vec2f uv) { return SurfaceSample{{2 * uv.x - 1, 1 - 2 * uv.y, 0.5f}, {}, {}}; });
    MeshData mesh{.indices = grid.indices};
    for (int i = 0; i < static_cast<int>(grid.positions.size()); ++i) {
        mesh.positions.push_back(grid.positions[i].xyz() +
                                 (random_vector(4, i) - 0.5f) * Vec3f{1.0f / Vec2f(cells), 0.5f});
        mesh.colors.push_back(Vec3f{grid.uvs[i].xy(), 0.5f} * 0.75f + random_vector(5, i) * 0.25f);
    }
    scene.commands.add(
        op::DrawMesh{std::make_shared<const Mesh>(std::move(mesh)), make_material(registry.shader("passthrough"))});
    return scene;
}

/// Eight textured, translucent layers, each over most of the image.
Scene blended_layers(const Registry& registry, Vec2i size) {
    Scene scene = cleared(size, Format::rgba8, false);
    const auto material = make_material(registry.shader("passthrough"),
                                        {{"main_tex", noise_texture(Format::rgba8, {512, 512}, false, 6)}});
    material->state = [](RenderState& state) { state.set_blend(Blend::over()); };
    for (int layer = 0; layer < 8; ++layer) {
        const Mat4f turn =
            Transform{{0, 0, 0.5f}, euler_rotation({0, 0, 11.0f * static_cast<float>(layer)}), Vec3f(2.2f)}.matrix();
        MeshData mesh;
        add_grid(mesh, {1, 1}, [&](Vec2f uv) {
            mesh.colors.push_back(Vec4f{random_vector(7, layer) * 0.5f + 0.5f, 0.5f + 0.5f * uv.x});
            return SurfaceSample{transform_point(turn, Vec3f{uv.x - 0.5f, 0.5f - uv.y, 0}), {}, {}};
        });
        scene.commands.add(op::DrawMesh{std::make_shared<const Mesh>(std::move(mesh)), material});
    }
    return scene;
}

}  // namespace

std::vector<Workload> workloads() {
    return {{"blur chain", blur_chain},
            {"textured meshes", textured_meshes},
            {"tiny triangles", tiny_triangles},
            {"blended layers", blended_layers}};
}

}  // namespace tessera::bench
