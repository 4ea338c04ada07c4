#pragma once

#include <tessera/raster/shader.h>

#include "support/support.h"

namespace tessera::test {

inline std::shared_ptr<Image> make_image(const ImageDesc& desc) { return std::make_shared<Image>(desc); }

/// An image whose level 0 is `texel(x, y, layer)`, with the other levels made from that.
template <class Texel>
std::shared_ptr<Image> make_image(const ImageDesc& desc, Texel texel) {
    auto image = make_image(desc);
    std::vector<Vec4f> row(desc.width);
    for (int i = 0; i < desc.height * desc.layers; ++i) {
        for (int x = 0; x < desc.width; ++x) row[x] = texel(x, i % desc.height, i / desc.height);
        image->write_row(i % desc.height, row, {0, i / desc.height});
    }
    generate_mips(*image);
    return image;
}

inline RenderState two_sided(const Blend& blend = {}) {
    RenderState state{.cull = Cull::none};
    state.set_blend(blend);
    return state;
}

inline constexpr Blend summing{{BlendFactor::one, BlendFactor::one}, {BlendFactor::one, BlendFactor::one}};

inline std::shared_ptr<const Program> passthrough() { return registry().shader("passthrough")->passes[0].program; }

/// Covers the target at one depth, with uvs from 0 to 1.
inline MeshData full_screen(float depth = 0.5f, Vec4f color = Vec4f(1)) {
    return {.positions = std::vector<Vec3f>{{-1, 1, depth}, {-1, -3, depth}, {3, 1, depth}},
            .colors = std::vector<Vec4f>(3, color),
            .uvs = std::vector<Vec2f>{{0, 0}, {0, 2}, {2, 0}}};
}

/// A command list that starts with a cleared colour and depth bound.
struct Canvas {
    CommandList list;
    std::shared_ptr<Image> color, depth;
    std::vector<PassStatistics> statistics;

    explicit Canvas(Vec2i size, Format format = Format::rgba32f, int samples = 1)
        : color(make_image({.format = format, .width = size.x, .height = size.y, .samples = samples})),
          depth(make_image({.format = Format::d32f_s8, .width = size.x, .height = size.y, .samples = samples})) {
        list.record(command::SetTargets{{{{list.add(color, "color")}}}, {list.add(depth, "depth")}});
        list.record(command::Clear{Vec4f(), 1.0f, 0});
    }

    void draw(MeshData data, const RenderState& state = two_sided(),
              const std::shared_ptr<const Program>& program = passthrough(), const PropertyValues& values = {},
              uint32_t instances = 1) {
        const auto mesh = std::make_shared<const Mesh>(std::move(data));
        list.record(command::Draw{list.add(program, values),
                                  list.add(state),
                                  list.add(mesh),
                                  mesh->data().topology,
                                  {mesh->element_count(), instances}});
    }

    /// The colour, resolved if it is multisampled.
    Pixels run(const DeviceOptions& options = {}) {
        CommandList whole = list;
        std::shared_ptr<Image> shown = color;
        if (color->desc().samples > 1) {
            shown = make_image({.format = color->format(), .width = color->width(), .height = color->height()});
            whole.record(command::Resolve{{whole.add(color)}, {whole.add(shown)}});
        }
        statistics = Device(options).run(whole);
        return Pixels(*shown);
    }
};

/// The base of a test's shader that takes positions in clip space and passes on the uv.
struct UvShader {
    struct Varyings {
        Vec2 uv;
    };
    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {in.uv}}; }
};

}  // namespace tessera::test
