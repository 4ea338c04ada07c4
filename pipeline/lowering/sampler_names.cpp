#include "pipeline/lowering/sampler_names.h"

#include "core/support/spelling.h"

namespace tessera {

const PropertyInfo* texture_named_by(const PropertyInfo& sampler, std::span<const PropertyInfo> properties) {
    for (const std::string_view prefix : {"sampler", "sampler_"}) {
        if (!sampler.name.starts_with(prefix)) continue;
        const auto texture =
            std::ranges::find(properties, std::string_view(sampler.name).substr(prefix.size()), &PropertyInfo::name);
        if (texture != properties.end() && is_sampled(texture->type)) return &*texture;
    }
    return nullptr;
}

std::optional<Sampler> sampler_spelt_by(std::string_view name) {
    const std::string lower = lower_case(name);
    const auto has = [&](std::string_view word) { return lower.find(word) != lower.npos; };
    if (!has("point") && !has("linear")) return {};
    Sampler sampler = has("point")       ? Sampler::point(Wrap::repeat)
                      : has("trilinear") ? Sampler::trilinear(Wrap::repeat)
                                         : Sampler::bilinear(Wrap::repeat);
    for (int anisotropy = 2; anisotropy <= max_anisotropy; anisotropy *= 2) {
        if (has("aniso" + std::to_string(anisotropy))) sampler.anisotropy = anisotropy;
    }

    constexpr std::pair<std::string_view, Wrap> modes[] = {
        {"mirroronce", Wrap::mirror_once}, {"mirror", Wrap::mirror}, {"clamp", Wrap::clamp}, {"repeat", Wrap::repeat}};
    bool has_mode = false;
    for (std::string_view rest = lower; !rest.empty();) {
        const auto* mode =
            std::ranges::find_if(modes, [&](const auto& known) { return rest.starts_with(known.first); });
        rest.remove_prefix(mode != std::end(modes) ? mode->first.size() : 1);
        if (mode == std::end(modes)) continue;
        // The letters after a mode are the axes that it is for.
        const std::string_view axes = rest.substr(0, rest.find_first_not_of("uvw"));
        if (axes.empty()) sampler.wrap.fill(mode->second);
        for (const char axis : axes) sampler.wrap[axis - 'u'] = mode->second;
        has_mode = true;
    }
    return has_mode ? std::optional(sampler) : std::nullopt;
}

}  // namespace tessera
