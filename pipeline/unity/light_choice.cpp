#include "pipeline/unity/light_choice.h"

#include "pipeline/unity/unity_draws.h"

namespace tessera::unity {
namespace {

bool has_shadows(const LightData& light) { return light.shadow_view_count > 0; }
bool has_soft_shadows(const LightData& light) {
    return has_shadows(light) && light.shadows == static_cast<int>(Shadows::soft);
}

void add_keywords_of_light(const LightData& light, bool receives_shadows, Keywords& keywords) {
    // By LightType. A spot always has a cookie.
    constexpr const char *kinds[] = {"DIRECTIONAL", "POINT", "SPOT"},
                         *shadows[] = {"SHADOWS_SCREEN", "SHADOWS_CUBE", "SHADOWS_DEPTH"};
    const size_t type = std::min<size_t>(light.type, 2);
    keywords.push_back(kinds[type] + std::string(light.cookie >= 0 && !light.is(LightType::spot) ? "_COOKIE" : ""));
    if (receives_shadows && has_shadows(light)) keywords.emplace_back(shadows[type]);
    if (receives_shadows && has_soft_shadows(light)) keywords.emplace_back("SHADOWS_SOFT");
}

/// URP draws all lights in one pass.
void add_urp_keywords(const DrawFacts& facts, Keywords& keywords) {
    if (facts.light >= 0 && has_shadows(facts.lights[facts.light]))
        keywords.insert(keywords.end(), {"_MAIN_LIGHT_SHADOWS", "_MAIN_LIGHT_SHADOWS_CASCADE"});
    if (!facts.other_lights.empty()) keywords.emplace_back("_ADDITIONAL_LIGHTS");
    if (std::ranges::any_of(facts.other_lights, [&](int it) { return has_shadows(facts.lights[it]); }))
        keywords.emplace_back("_ADDITIONAL_LIGHT_SHADOWS");
    if (std::ranges::any_of(facts.lights, has_soft_shadows)) keywords.emplace_back("_SHADOWS_SOFT");
}

}  // namespace

int main_light(std::span<const LightData> lights) {
    int main = -1;
    float brightest = -1;
    for (int index = 0; index < std::ssize(lights); ++index) {
        const float luminance = dot(lights[index].color, Vec3f{0.2126f, 0.7152f, 0.0722f});
        if (!lights[index].is(LightType::directional) || luminance <= brightest) continue;
        main = index;
        brightest = luminance;
    }
    return main;
}

std::vector<int> lights_that_reach(const Geometry& geometry, std::span<const LightData> lights, int main) {
    const bool has_bounds = geometry.mesh && !geometry.indirect && geometry.range.instance_count == 1;
    Bounds box;
    for (int corner = 0; has_bounds && corner < 8; ++corner)
        box.add(transform_point(geometry.placement.to_world, geometry.mesh->bounds().corner(corner)));
    std::vector<int> reaching;
    for (int index = 0; index < std::ssize(lights); ++index) {
        const LightData& light = lights[index];
        const float gap = length(light.position - box.center()) - length(box.high - box.low) / 2;
        const bool is_far =
            has_bounds && !light.is(LightType::directional) && gap > 0 && gap * gap * light.inverse_range_squared > 1;
        if (index != main && !is_far) reaching.push_back(index);
    }
    return reaching;
}

Keywords keywords_of_frame(const DrawFacts& facts, const UnityPass& pass, int queue) {
    const Scene& scene = facts.resources.scene();
    Keywords keywords{"LIGHTPROBE_SH"};
    if (pass.mode == LightMode::shadow_caster || pass.mode == LightMode::depth_only) return keywords;
    if (scene.pipeline.hdr) keywords.emplace_back("UNITY_HDR_ON");
    if (pass.mode == LightMode::deferred) {
        if (!is_unity(scene.pipeline.light_shader.get())) keywords.emplace_back("TESSERA_GBUFFER");
        return keywords;
    }
    constexpr const char* fogs[] = {"", "FOG_LINEAR", "FOG_EXP", "FOG_EXP2"};
    if (scene.fog.mode != FogMode::none) keywords.emplace_back(fogs[static_cast<size_t>(scene.fog.mode)]);

    if (facts.light >= 0)
        add_keywords_of_light(facts.lights[facts.light], queue <= queue::last_opaque || facts.draws_deferred_light,
                              keywords);
    const auto is_nearby = [&](int it) { return !facts.lights[it].is(LightType::directional); };
    if (!pass.shared->has_forward_add && std::ranges::any_of(facts.other_lights, is_nearby))
        keywords.emplace_back("VERTEXLIGHT_ON");
    add_urp_keywords(facts, keywords);
    return keywords;
}

}  // namespace tessera::unity
