#include "scenes/shaders/unity/surface/options.h"

#include <algorithm>
#include <map>
#include <vector>

#include <fmt/core.h>

#include "core/support/spelling.h"

namespace tessera::unity {
namespace {

template <class Meaning>
using OptionTable = std::map<std::string, Meaning, std::less<>>;

/// A null member marks an option about what is not there, such as lightmaps, or one that only saves time.
OptionTable<bool SurfaceOptions::*> surface_switches() {
    using Self = SurfaceOptions;
    OptionTable<bool Self::*> switches{{"keepalpha", &Self::keep_alpha},
                                       {"addshadow", &Self::add_shadow},
                                       {"fullforwardshadows", &Self::full_forward_shadows},
                                       {"halfasview", &Self::half_as_view},
                                       {"noshadow", &Self::no_shadow},
                                       {"noambient", &Self::no_ambient},
                                       {"novertexlights", &Self::no_vertex_lights},
                                       {"nofog", &Self::no_fog},
                                       {"noinstancing", &Self::no_instancing},
                                       {"noforwardadd", &Self::no_forward_add},
                                       {"exclude_path:forward", &Self::no_forward},
                                       {"exclude_path:deferred", &Self::no_deferred}};
    for (const char* idle :
         {"exclude_path:prepass", "nolightmap", "nodynlightmap", "nodirlightmap", "nometa", "nolppv", "noshadowmask",
          "softvegetation", "interpolateview", "approxview", "dualforward", "dithercrossfade"})
        switches.emplace(idle, nullptr);
    return switches;
}

OptionTable<std::string SurfaceOptions::*> surface_names() {
    using Self = SurfaceOptions;
    return {{"vertex", &Self::vertex},         {"finalcolor", &Self::final_color},
            {"finalprepass", nullptr},         {"finalgbuffer", &Self::final_gbuffer},
            {"tessellate", &Self::tessellate}, {"tessphong", &Self::phong_amount},
            {"alphatest", &Self::alpha_cutoff}};
}

OptionTable<SurfaceBlend> surface_blends(bool physically_based) {
    const SurfaceBlend natural = physically_based ? SurfaceBlend::premultiplied : SurfaceBlend::fade;
    return {{"alpha", natural},
            {"alpha:auto", natural},
            {"alpha:blend", SurfaceBlend::fade},
            {"alpha:fade", SurfaceBlend::fade},
            {"alpha:premul", SurfaceBlend::premultiplied},
            {"decal:add", SurfaceBlend::decal_add},
            {"decal:blend", SurfaceBlend::decal_blend}};
}

/// People also write `vertex: vert` and `vertex : vert`.
std::vector<std::string> joined_at_colons(std::span<const std::string> words) {
    std::vector<std::string> joined;
    for (const std::string& word : words) {
        if (!joined.empty() && (joined.back().ends_with(':') || word.starts_with(':'))) {
            joined.back() += word;
        } else {
            joined.push_back(word);
        }
    }
    return joined;
}

}  // namespace

SurfaceOptions read_surface_options(std::span<const std::string> words, const WarningHandler& warn) {
    if (words.size() < 2)
        throw Error("#pragma surface needs a function and a lighting model, as in `#pragma surface surf Lambert`");
    SurfaceOptions options{.surface = words[0], .lighting = words[1]};
    const auto switches = surface_switches();
    const auto names = surface_names();
    const auto blends = surface_blends(options.is_standard());

    for (const std::string& word : joined_at_colons(words.subspan(2))) {
        const size_t colon = word.find(':');
        if (const auto flag = switches.find(word); flag != switches.end()) {
            if (flag->second) options.*flag->second = true;
        } else if (const auto blend = blends.find(word); blend != blends.end()) {
            options.blend = blend->second;
        } else if (const auto name = names.find(word.substr(0, colon)); name != names.end()) {
            if (colon == std::string::npos || colon + 1 == word.size())
                throw Error(fmt::format("the surface option {0} needs a name, as in {0}:Name", name->first));
            if (name->second) options.*name->second = word.substr(colon + 1);
        } else if (warn) {
            std::vector<std::string> known = keys_of(switches);
            std::ranges::copy(keys_of(blends), std::back_inserter(known));
            std::ranges::copy(keys_of(names), std::back_inserter(known));
            warn(unknown_name("surface option", word, known));
        }
    }
    return options;
}

}  // namespace tessera::unity
