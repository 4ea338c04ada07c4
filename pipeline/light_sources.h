// How much of a light reaches a point: falloff x cookie x shadow. The forward and the deferred path share this.
#pragma once

#include <tessera/pipeline/light_data.h>
#include <tessera/pipeline/shader_inputs.h>

namespace tessera {
inline namespace TESSERA_ISA {

struct LitPoint {
    Vec3 position, normal;
    Float eye_depth;
};

/// The light of one source at a point.
struct Incidence {
    Vec3 to_light;      ///< A unit vector.
    Float attenuation;  ///< Falloff x cookie x shadow.
};

/// `q` is the squared distance over the squared range.
inline Float falloff(const LightData& light, const Float& distance_squared, const Float& q) {
    if (static_cast<Falloff>(light.falloff) == Falloff::inverse_square)
        return (1 - q * q) / max(distance_squared, 1e-4f);
    return saturate((1 - q) * (1 / 0.36f)) / (1 + 25 * q);
}

struct Cookies {
    std::array<Texture, max_flat_cookies> flat;
    std::array<TextureCube, max_cube_cookies> cubes;

    static void declare(Properties<Cookies>& properties) {
        for (PropertyInfo& slot : properties.add_each("cookie", &Cookies::flat, "A light's cookie")) slot.automatic();
        for (PropertyInfo& slot : properties.add_each("cube_cookie", &Cookies::cubes, "A point light's"))
            slot.automatic();
    }

    Float passed(const LightData& light, const Vec3& from_light) const {
        if (light.cookie < 0 && !light.is(LightType::spot)) return 1;
        const Vec2 across{dot(from_light, light.right), dot(from_light, light.up)};
        const Float ahead = dot(from_light, light.direction);
        if (light.is(LightType::point)) return cubes[light.cookie].sample_level({across, -ahead}, 0).w;

        const Vec2 on_cookie = Vec2{across.x, -across.y} * light.cookie_scale;
        if (light.is(LightType::directional)) return flat[light.cookie].sample_level(on_cookie + 0.5f, 0).w;

        if (light.cookie < 0 && light.cone_scale > 0) {
            const Float cone = saturate(ahead / length(from_light) * light.cone_scale + light.cone_offset);
            return cone * cone;
        }
        const Vec2 projected = on_cookie / ahead;
        if (light.cookie < 0) return select(ahead > 0, 1 - smoothstep(0.58f, 1, length(projected)), 0);
        return when(
            ahead > 0 && abs(projected.x) < 1 && abs(projected.y) < 1,
            [&] { return flat[light.cookie].sample_level(projected * 0.5f + 0.5f, 0).w; }, Float(0));
    }
};

struct ShadowMaps {
    TextureArray maps;
    StructuredBuffer<ShadowView> views;
    float distance = 0;

    static void declare(Properties<ShadowMaps>& properties) {
        properties.add("shadow_maps", &ShadowMaps::maps, "A layer of depths for each shadow view").automatic();
        properties.add("shadow_views", &ShadowMaps::views, "How each layer was drawn").automatic();
        properties.add("shadow_distance", &ShadowMaps::distance, "The eye depth at which shadows end").automatic();
    }

    /// 1 in the light, and 1 - strength in full shadow.
    Float passed(const LightData& light, const LitPoint& point, const Vec3& to_light) const {
        const Vec4 place = place_in_maps(light, point, to_light);
        const auto lit_at = [&](Vec2f texels) {
            return maps.sample_compare({place.xy() + texels * maps.texel_size(), place.z}, min(place.w, 1.0f));
        };
        // Each comparison is bilinear, so four of them make a filter about three texels wide.
        constexpr float spread = 0.75f;
        const Float lit = static_cast<Shadows>(light.shadows) == Shadows::hard
                              ? lit_at({0, 0})
                              : (lit_at({-spread, -spread}) + lit_at({spread, -spread}) + lit_at({-spread, spread}) +
                                 lit_at({spread, spread})) *
                                    0.25f;
        const Float fade = saturate((1 - point.eye_depth / distance) * 5);
        return 1 - (1 - lit) * fade * light.shadow_strength;
    }

private:
    /// The uv, the layer and the depth.
    Vec4 place_in_maps(const LightData& light, const LitPoint& point, const Vec3& to_light) const {
        const Vec3 from_light = point.position - light.position;
        const Vec3 nudge = to_light * light.shadow_bias +
                           point.normal * (length(cross(point.normal, to_light)) * light.shadow_normal_bias);
        const Float longest = max(abs(from_light.x), max(abs(from_light.y), abs(from_light.z)));
        const bool cascaded = light.is(LightType::directional);

        Vec4 place;
        Mask found = false;
        for (int index = light.first_shadow_view; index < light.first_shadow_view + light.shadow_view_count; ++index) {
            const ShadowView& view = views.begin()[index];
            const Float ahead = dot(from_light, view.forward);
            const Mask holds = cascaded ? point.eye_depth <= view.reach : ahead >= longest || light.is(LightType::spot);
            const auto project = [&] {
                const Float texel = cascaded ? Float(view.texel_size) : ahead * view.texel_size;
                const Vec4 clip = view.view_projection * Vec4{point.position + nudge * texel, 1};
                return Vec4{to_screen_uv(clip), index, clip.z / clip.w};
            };
            place = when(holds && !found, project, place);
            found = found || holds;
        }
        return place;
    }
};

struct LightSources {
    StructuredBuffer<LightData> lights;
    Cookies cookies;
    ShadowMaps shadows;

    static void declare(Properties<LightSources>& properties) {
        properties.add("lights", &LightSources::lights, "The scene's lights").automatic();
        properties.include(&LightSources::cookies);
        properties.include(&LightSources::shadows);
    }

    /// The brightest directional light or, if the scene has none, a black one that shines straight down.
    LightData main_light() const {
        LightData main{};
        main.direction = {0, -1, 0};
        main.cookie = -1;
        float brightest = 0;
        for (const LightData& light : lights) {
            const float luminance = dot(light.color, Vec3f{0.2126f, 0.7152f, 0.0722f});
            if (!light.is(LightType::directional) || luminance <= brightest) continue;
            main = light;
            brightest = luminance;
        }
        return main;
    }

    /// The attenuation is 0 where the point faces away, which saves looking up its cookie and shadow.
    Incidence incidence(const LightData& light, const LitPoint& point) const { return arrival<true>(light, point); }
    /// The same whichever way the point faces, for light that wraps around a surface or shines through it.
    Incidence incidence_all_round(const LightData& light, const LitPoint& point) const {
        return arrival<false>(light, point);
    }

private:
    template <bool front_only>
    Incidence arrival(const LightData& light, const LitPoint& point) const {
        const Vec3 from_light = point.position - light.position;
        Incidence arriving{-light.direction, 1};
        if (!light.is(LightType::directional)) {
            const Float distance_squared = dot(from_light, from_light),
                        q = distance_squared * light.inverse_range_squared;
            const auto within_range = [&] {
                return Incidence{from_light * -rsqrt(max(distance_squared, 1e-12f)),
                                 falloff(light, distance_squared, q)};
            };
            arriving = when(q < 1, within_range, Incidence{{}, 0});
        }
        const auto filtered = [&] {
            const Float passed = arriving.attenuation * cookies.passed(light, from_light);
            if (light.shadow_view_count == 0) return passed;
            return when(
                passed > 0, [&] { return passed * shadows.passed(light, point, arriving.to_light); }, passed);
        };
        Mask reached = arriving.attenuation > 0;
        if constexpr (front_only) reached = reached && dot(point.normal, arriving.to_light) > 0;
        return {arriving.to_light, when(reached, filtered, Float(0))};
    }
};

}  // namespace TESSERA_ISA
}  // namespace tessera
