// The shader `fur`: a lit, speckled surface, with one more pass that writes where on the screen each hair points.
#include <tessera/pipeline/surface_shader.h>

#include "effects/fur/fur.h"
#include "effects/fur/speckle.h"

namespace tessera {
namespace {

struct Flow {
    Texture flow_map;

    static void declare(Properties<Flow>& properties) {
        properties
            .add("flow_map", &Flow::flow_map, "Red and green lean the hair, as in a normal map; blue scales its length")
            .normal_map();
    }

    /// The lean along the tangent and the bitangent, and the share of the full length.
    Vec3 at(const Vec2& uv) const {
        const Vec4 texel = flow_map.sample(uv);
        return {texel.xy() * 2.0f - 1.0f, texel.z};
    }
};

struct SpeckledSurface {
    static constexpr LightingModel model = LightingModel::blinn_phong;
    static constexpr float specks_in_a_tile = 32;

    Vec4f diffuse{1, 1, 1, 1};
    Vec3f specular{0, 0, 0};
    float gloss = 12, density = 8, darkness = 0.7f;
    Texture main_tex;
    Flow flow;

    static void declare(Properties<SpeckledSurface>& properties) {
        using Self = SpeckledSurface;
        properties.add("diffuse", &Self::diffuse, "Multiplies the texture and the vertex colour").color();
        properties.add("main_tex", &Self::main_tex, "The albedo and alpha");
        properties.add("specular", &Self::specular, "The sheen's colour").color();
        properties.add("gloss", &Self::gloss, "The sheen's exponent").range(8, 50);
        properties.add("density", &Self::density, "The noise's tiling; a tile is 32 specks across").range(0, 4096);
        properties.add("darkness", &Self::darkness, "How much of the albedo the darkest specks take").range(0, 1);
        properties.include(&Self::flow);
    }

    /// Fine specks become strands, and coarser ones tufts. What is finer than a pixel fades to its mean.
    Float noise(const Vec2& uv) const {
        const Vec2 place = uv * (density * specks_in_a_tile);
        const Float specks_in_a_pixel = min(length(ddx(place)), length(ddy(place)));
        const Float strands =
            mix(smoothstep(0.2f, 0.8f, speckle(place)), 0.5f, smoothstep(1.0f, 3.0f, specks_in_a_pixel));
        return strands * 0.75f + speckle(place * 0.3f) * 0.25f;
    }

    Surface surface(const SurfacePoint& at) const {
        const Vec4 base = main_tex.sample(at.uv) * diffuse * at.color;
        const Float hairy = saturate(flow.at(at.uv).z * 8), shade = 1 - darkness * hairy * noise(at.uv);
        return {.albedo = base.rgb() * shade,
                .alpha = base.w,
                .normal = at.normal,
                .specular = specular * shade,
                .gloss = gloss};
    }
};

struct FurVectors : SurfacePass<Flow> {
    float length = 0.1f;
    MotionInputs unjittered;

    static void declare(Properties<FurVectors>& properties) {
        properties.inherit<SurfacePass<Flow>>();
        properties.add("length", &FurVectors::length, "Of a hair, in the world").range(0);
        properties.include(&FurVectors::unjittered);
    }

    static bool discards() { return false; }

    Vec4 fragment(const Fragment& at, const Varyings& in) const {
        const Vec3 flow = description.at(in.uv);
        const Vec3 lean{flow.xy(), sqrt(saturate(1 - dot(flow.xy(), flow.xy())))};
        const Vec3 hair = point_of(at, in).from_tangent_space(lean, in.uv) * (length * flow.z);
        const Vec4 root = unjittered.view_projection * Vec4{in.position, 1};
        const Vec4 to_tip = unjittered.view_projection * Vec4{hair, 0};
        // A hair is cut at the near plane. Behind the camera its tip would project to the wrong side.
        const auto past_near = [&](const Vec4& clip) { return camera.reversed() ? clip.w - clip.z : clip.z; };
        const Float room = past_near(root), approach = -past_near(to_tip);
        const Float shown = select(room < approach, saturate(room / approach), 1);
        return {to_screen_uv(root) - to_screen_uv(root + to_tip * shown), 0, 1};
    }
};

}  // namespace

std::shared_ptr<const Shader> fur_shader() {
    Shader shader = surface_shader<SpeckledSurface>("fur", "A speckled surface, which the feature fur combs into hair");
    // At equal depth it leaves out what hides it, and what its own alpha test discarded.
    shader.passes.push_back({.program = make_program<FurVectors>("fur.fur_vectors"),
                             .tag = fur_vectors_tag,
                             .state = {.depth_test = Compare::equal, .depth_write = false},
                             .auxiliary = true});
    return std::make_shared<const Shader>(std::move(shader));
}

}  // namespace tessera
