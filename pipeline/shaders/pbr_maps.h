#pragma once

#include <algorithm>
#include <string_view>

namespace tessera {

/// The maps of `pbr` and then of `pbr_layered`, in the order of their bits in the property `second_uv_maps`.
inline constexpr std::string_view pbr_maps[] = {"main_tex",
                                                "metallic_roughness_map",
                                                "bump_map",
                                                "occlusion_map",
                                                "emission_map",
                                                "specular_map",
                                                "specular_color_map",
                                                "glossiness_map",
                                                "clearcoat_map",
                                                "clearcoat_roughness_map",
                                                "clearcoat_bump_map",
                                                "sheen_color_map",
                                                "sheen_roughness_map",
                                                "iridescence_map",
                                                "iridescence_thickness_map",
                                                "anisotropy_map",
                                                "diffuse_transmission_map",
                                                "diffuse_transmission_color_map",
                                                "thickness_map",
                                                "transmission_map"};

constexpr int second_uv_bit(std::string_view map) { return 1 << (std::ranges::find(pbr_maps, map) - pbr_maps); }

/// One of those maps, found by its name while compiling.
struct PbrMap {
    int bit;

    consteval PbrMap(const char* name) : bit(second_uv_bit(name)) {
        if (bit == 1 << std::size(pbr_maps))
            throw "there is no such map";  // NOLINT(misc-throw-by-value-catch-by-reference)
    }
};

}  // namespace tessera
