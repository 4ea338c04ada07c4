// The feature `fur`. A vector runs from a hair's tip to its root, so a pixel shows the hairs whose roots lie along it.
#include <tessera/pipeline/shader_inputs.h>

#include "effects/fur/fur.h"
#include "effects/fur/speckle.h"

namespace tessera {
namespace {

constexpr int block_size = 8;

/// The fur vectors, in pixels and no longer than the limit.
struct Hairs {
    Texture fur_vectors_texture;
    float max_length = 0;

    static void declare(Properties<Hairs>& properties) {
        properties.add("fur_vectors_texture", &Hairs::fur_vectors_texture, "From each hair's tip to its root, in uv");
        properties.add("max_length", &Hairs::max_length, "In pixels");
    }

    Vec2 at(const Int2& pixel) const {
        const Vec2 whole = fur_vectors_texture.fetch(pixel).xy() * Vec2f(fur_vectors_texture.size());
        return whole * min(1.0f, max_length / max(length(whole), 1e-6f));
    }
};

/// The sum of each block's hairs, and how many there are.
struct SumBlocks {
    static constexpr Vec3i group_size{8, 8, 1};
    Hairs hairs;
    OutputImage result;

    static void declare(Properties<SumBlocks>& properties) {
        properties.include(&SumBlocks::hairs);
        properties.add("result", &SumBlocks::result, "One texel for each block");
    }

    void kernel(const Invocation& at) const {
        Vec3 sum;
        for (int i = 0; i < block_size * block_size; ++i) {
            const Vec2 hair = hairs.at(at.id.xy() * block_size + Vec2i{i % block_size, i / block_size});
            sum += Vec3{hair, select(dot(hair, hair) > 0, 1, 0)};
        }
        result.store(at, {sum, 0});
    }
};

/// Spreads those sums, so that a pixel beside the fur knows which way to look for hairs that reach it.
struct SpreadBlocks {
    static constexpr Vec3i group_size{8, 8, 1};
    Texture blocks;
    int radius = 1;
    OutputImage result;

    static void declare(Properties<SpreadBlocks>& properties) {
        properties.add("fur_blocks", &SpreadBlocks::blocks, "The sums");
        properties.add("radius", &SpreadBlocks::radius, "In blocks");
        properties.add("result", &SpreadBlocks::result, "The mean hair around each block");
    }

    void kernel(const Invocation& at) const {
        Vec3 sum;
        for (int y = -radius; y <= radius; ++y) {
            for (int x = -radius; x <= radius; ++x) {
                const auto farness = static_cast<float>(1 + x * x + y * y);
                sum += blocks.fetch(at.id.xy() + Vec2i{x, y}).xyz() * (1 / (farness * farness));
            }
        }
        result.store(at, {sum.xy() / max(sum.z, 1e-12f), 0, 0});
    }
};

struct Comb {
    static constexpr Vec3i group_size{8, 8, 1};
    Texture main_tex, fur_depth, camera_depth, fur_nearby;
    int samples = 1;
    float depth_tolerance = 0;
    Hairs hairs;
    CameraInputs camera;
    OutputImage result;

    static void declare(Properties<Comb>& properties) {
        properties.add("main_tex", &Comb::main_tex, "The camera's colour");
        properties.add("fur_depth", &Comb::fur_depth, "The depth when the vectors were drawn");
        properties.add("camera_depth", &Comb::camera_depth, "The depth now");
        properties.add("fur_nearby", &Comb::fur_nearby, "The mean hair around each block");
        properties.add("samples", &Comb::samples, "Taps along a hair");
        properties.add("depth_tolerance", &Comb::depth_tolerance, "In hair lengths");
        properties.include(&Comb::hairs);
        properties.include(&Comb::camera);
        properties.add("result", &Comb::result, "The combed colour");
    }

    struct Tap {
        Vec2 hair;
        Float length;  ///< 0 where there is no fur, or something has covered it since.
        Float depth;
    };

    Tap tap(const Vec2& position) const {
        const Int2 pixel = to_int(floor(position));
        const Float depth = camera_depth.fetch(pixel).x;
        const Vec2 hair = select(camera.is_nearer(depth, fur_depth.fetch(pixel).x), Vec2(), hairs.at(pixel));
        return {hair, length(hair), camera.eye_depth((floor(position) + 0.5f) * camera_depth.texel_size(), depth)};
    }

    /// How far apart in depth two points may be, and still belong to the same coat.
    Float slack(const Tap& root) const {
        const float focal_length = length(Vec2f{camera.projection.column[0].y, camera.projection.column[1].y});
        const Float pixel_size = (camera.orthographic() ? 2 : 2 * root.depth) / focal_length * main_tex.texel_size().y;
        return (root.length + 1) * pixel_size * depth_tolerance;
    }

    float share_along(int i) const { return static_cast<float>(i) / static_cast<float>(samples); }

    /// The mean of the roots along `hair` from `start` that belong to the coat of `own`.
    Vec4 combed(const Vec2& start, const Vec2& hair, const Tap& own, const Vec4& own_color) const {
        Vec4 sum = own_color;
        Float count = 1;
        const Float tolerance = slack(own);
        for (int i = 1; i < samples; ++i) {
            const Vec2 position = start + hair * share_along(i);
            const Tap root = tap(position);
            const Mask belongs = root.length > 0 && abs(root.depth - own.depth) <= tolerance;
            sum += select(belongs, main_tex.fetch(to_int(floor(position))), Vec4());
            count += select(belongs, 1, 0);
        }
        return sum / count;
    }

    /// Lays over a pixel the hairs that stand out from fur in front of it.
    Vec4 overhung(const Vec2& center, const Tap& own, const Vec2& nearby, const Vec4& color) const {
        const auto in_front = [&](const Float& share) {
            const Tap root = tap(center + nearby * share);
            return root.length > 0 && root.depth + slack(root) < own.depth;
        };
        constexpr int steps = 6;
        Float inside = infinity;
        for (int i = steps; i > 0; --i) inside = select(in_front(Float(i) / steps), Float(i) / steps, inside);

        const auto strand = [&] {
            // All pixels on one strand find the same point of the outline, whose noise gives that strand its length.
            Float outside = inside - 1.0f / steps, edge = inside;
            for (int i = 0; i < 3; ++i) {
                const Float middle = (outside + edge) / 2;
                const Mask hit = in_front(middle);
                edge = select(hit, middle, edge);
                outside = select(hit, outside, middle);
            }
            const Vec2 outline = center + nearby * edge;
            const Tap root = tap(outline);
            const Float reach = saturate(dot(root.hair, nearby) / dot(nearby, nearby));
            const Float noise = speckle(outline * 0.6f);
            const Float opacity = saturate(1 - edge / max(reach * (0.15f + 0.85f * noise * noise), 1e-6f));
            const Vec4 hair_color = combed(outline, root.hair, root, main_tex.fetch(to_int(floor(outline))));
            return select(opacity > 0, mix(color, hair_color, opacity * (2 - opacity)), color);
        };
        return when(inside <= 1, strand, color);
    }

    void kernel(const Invocation& at) const {
        const Vec2 center = to_float(at.id.xy()) + 0.5f;
        const Vec4 own_color = main_tex.fetch(at.id.xy());
        const Vec2 nearby = fur_nearby.sample(center / block_size * fur_nearby.texel_size()).xy();
        const auto with_fur = [&] {
            const Tap own = tap(center);
            return overhung(center, own, nearby,
                            when(
                                own.length > 0, [&] { return combed(center, own.hair, own, own_color); }, own_color));
        };
        result.store(at, when(dot(nearby, nearby) > 0, with_fur, own_color));
    }
};

struct Fur : Feature {
    int samples = 16;
    float max_length = 32, depth_tolerance = 2;

    static void declare(Properties<Fur>& properties) {
        properties.add("samples", &Fur::samples, "Taps along a hair").range(1, 256);
        properties.add("max_length", &Fur::max_length, "The longest hair, in pixels").range(0, 256);
        properties
            .add("depth_tolerance", &Fur::depth_tolerance,
                 "What lies further off in depth, in hair lengths, is another surface")
            .range(0);
    }

    static Vec2i blocks_of(Vec2i size) { return (size + (block_size - 1)) / block_size; }

    void add_passes(FeatureContext& frame) const override {
        const char *const vectors = "fur_vectors_texture", *const depth = "fur_depth";
        const Sampler point = Sampler::point(Wrap::clamp);
        CommandBuffer& draw = frame.add_commands(Event::after_motion_vectors, "Fur vectors");
        draw.add(op::GetTemporary{vectors,
                                  {.format = Format::rg16f, .samples = frame.settings().samples, .sampler = point}});
        draw.add(op::SetRenderTarget{{vectors}, target::camera_depth});
        draw.add(op::Clear{.color = Vec4f()});
        draw.add(op::DrawObjects{.tag = fur_vectors_tag, .last_queue = queue::last_opaque});
        draw.add(op::GetTemporary{depth, {.format = frame.settings().depth_format, .sampler = point}});
        draw.add(op::Blit{target::camera_depth, depth});

        const char *const sums = "fur_blocks", *const nearby = "fur_nearby", *const combed = "fur_combed";
        const Vec2i blocks = blocks_of(frame.view().size);
        CommandBuffer& comb = frame.add_commands(Event::after_motion_blur, "Comb the fur");
        comb.add(op::GetTemporary{sums, {.format = Format::rgba32f, .size = blocks}});
        comb.add(op::GetTemporary{nearby, {.format = Format::rg32f, .size = blocks}});
        comb.add(op::GetTemporary{combed});
        comb.add(op::DispatchCompute{
            material_of<SumBlocks>("fur.sum_blocks", {{"max_length", max_length}, {"result", sums}}),
            {blocks_of(blocks), 1}});
        comb.add(op::DispatchCompute{
            material_of<SpreadBlocks>("fur.spread_blocks",
                                      {{"radius", std::ceil(max_length / block_size)}, {"result", nearby}}),
            {blocks_of(blocks), 1}});
        comb.add(op::DispatchCompute{material_of<Comb>("fur.comb", {{"main_tex", target::camera},
                                                                    {"samples", samples},
                                                                    {"max_length", max_length},
                                                                    {"depth_tolerance", depth_tolerance},
                                                                    {"result", combed}}),
                                     {blocks, 1}});
        comb.add(op::Blit{combed, target::camera});
        for (const char* temporary : {depth, sums, nearby, combed}) comb.add(op::ReleaseTemporary{temporary});
    }
};

}  // namespace

void add_fur_feature(Registry& registry) {
    registry.add_feature<Fur>("fur", "Combs the speckle of the shader fur into hair");
}

}  // namespace tessera
