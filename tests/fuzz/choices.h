// Turns a fuzzer's bytes into the device's values, with the awkward ones made likely.
#pragma once

#include <bit>
#include <cmath>

#include <fuzzer/FuzzedDataProvider.h>

#include <tessera/effects/effects.h>
#include <tessera/raster/device.h>

namespace tessera::fuzz {

class Choices {
public:
    Choices(const uint8_t* data, size_t size) : bytes_(data, size) {}

    bool left() { return bytes_.remaining_bytes() > 0; }
    bool flag() { return bytes_.ConsumeBool(); }
    bool rarely() { return between(0, 7) == 7; }
    int between(int low, int high) { return bytes_.ConsumeIntegralInRange(low, high); }
    template <class Enum>
    Enum up_to(Enum last) {
        return static_cast<Enum>(between(0, static_cast<int>(last)));
    }
    /// Mostly from 0 to `usual`.
    int integer(int usual) {
        if (!rarely()) return between(0, usual);
        return flag() ? bytes_.PickValueInArray({-1, INT32_MIN, INT32_MAX, 16384, 65536})
                      : bytes_.ConsumeIntegral<int>();
    }
    /// Mostly from -2 to 2.
    float number() {
        if (!rarely()) return static_cast<float>(between(-127, 128)) / 64;
        return flag() ? bytes_.PickValueInArray({NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e-44f, -0.0f, 1e-20f, 1e9f})
                      : std::bit_cast<float>(bytes_.ConsumeIntegral<uint32_t>());
    }
    Vec4f vector() { return {number(), number(), number(), number()}; }
    Rect rect() { return {integer(40), integer(40), integer(80), integer(80)}; }

    Stencil stencil() {
        const auto byte = [&] { return bytes_.ConsumeIntegral<uint8_t>(); };
        const auto operation = [&] { return up_to(StencilOp::decrement_wrap); };
        return {byte(), byte(), byte(), up_to(Compare::always), operation(), operation(), operation()};
    }

    RenderState state() {
        const auto equation = [&] {
            constexpr BlendFactor last = BlendFactor::one_minus_src1_alpha;
            return BlendEquation{up_to(last), up_to(last), up_to(BlendOp::max)};
        };
        RenderState state{.cull = up_to(Cull::front), .depth_write = !rarely()};
        if (rarely()) state.depth_test = up_to(Compare::always);
        if (rarely()) state.depth_bias = {number(), number()};
        if (rarely()) state.stencil_front = stencil(), state.stencil_back = stencil();
        if (rarely()) state.set_blend({equation(), equation()}), state.blend_constant = vector();
        if (rarely()) state.targets[0].write_mask = static_cast<uint8_t>(between(0, all_channels));
        state.alpha_to_coverage = rarely();
        state.depth_clamp = rarely();
        state.sample_shading = rarely();
        if (rarely()) state.fill = up_to(PolygonMode::points);
        if (rarely()) state.point_size = number();
        if (rarely()) state.sample_mask = static_cast<uint8_t>(between(0, 255));
        return state;
    }

    MeshData mesh(int most_vertices) {
        MeshData mesh{.topology = up_to(Topology::points)};
        const int vertices = between(1, most_vertices);
        for (int i = 0; i < vertices; ++i) {
            mesh.positions.push_back(vector() + Vec4f{0, 0, 0.5f, 1});
            mesh.uvs.push_back(Vec2f{number(), number()});
            mesh.colors.push_back(Vec4f{static_cast<float>(i) / 8, 0.5f, 1, 0.75f});
        }
        for (int i = flag() ? between(1, 60) : 0; i > 0; --i) mesh.indices.push_back(between(0, vertices - 1));
        return mesh;
    }

    Sampler sampler() {
        const auto wrap = [&] { return up_to(Wrap::mirror_once); };
        return {up_to(Filter::linear),
                up_to(Filter::linear),
                up_to(MipFilter::linear),
                {wrap(), wrap(), wrap()},
                flag() ? between(1, max_anisotropy) : 1,
                up_to(Compare::always),
                rarely() ? number() : 0,
                rarely() ? number() : 0,
                rarely() ? number() : float{max_mip_levels},
                Vec4f(1)};
    }

    /// A valid one.
    ImageDesc image(ImageKind kind) {
        ImageDesc desc{up_to(Format::rgba32i), between(1, 40), between(1, 20), kind};
        if (kind == ImageKind::cube) desc.width = desc.height, desc.layers = 6;
        if (kind == ImageKind::array || kind == ImageKind::volume) desc.layers = between(1, 4);
        desc.levels = between(1, desc.full_mip_count());
        return desc;
    }

private:
    FuzzedDataProvider bytes_;
};

inline std::shared_ptr<const Program> built_in(const std::string& shader) {
    static const Registry registry = built_in_registry();
    return registry.shader(shader)->passes[0].program;
}

}  // namespace tessera::fuzz
