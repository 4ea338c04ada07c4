// Render state as ShaderLab has it. Each setting is a number from one of Unity's enums, or a property that holds one.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <tessera/core/export.h>
#include <tessera/raster/state.h>

namespace tessera::unity {

enum class StateKey : uint8_t {
    cull,
    z_write,
    z_test,
    z_clip,
    offset_factor,
    offset_units,
    alpha_to_mask,
    conservative,
    // For a colour target.
    source_color,
    dest_color,
    source_alpha,
    dest_alpha,
    color_op,
    alpha_op,
    color_mask,
    // For a face.
    stencil_ref,
    stencil_read_mask,
    stencil_write_mask,
    stencil_compare,
    stencil_pass,
    stencil_fail,
    stencil_depth_fail,
};

struct StateSetting {
    static constexpr int all = -1, front = 0, back = 1;

    StateKey key;
    float number = 0;
    std::string property{};  ///< If set, its value replaces `number`.
    int part = all;          ///< A colour target or a face.
};

/// Later settings replace earlier ones.
using PassState = std::vector<StateSetting>;

// The names of Unity's numbers, in lower case.
inline constexpr std::string_view cull_names[] = {"off", "front", "back"};
inline constexpr std::string_view compare_names[] = {"disabled", "never",    "less",   "equal", "lequal",
                                                     "greater",  "notequal", "gequal", "always"};
inline constexpr std::string_view blend_factor_names[] = {"zero",
                                                          "one",
                                                          "dstcolor",
                                                          "srccolor",
                                                          "oneminusdstcolor",
                                                          "srcalpha",
                                                          "oneminussrccolor",
                                                          "dstalpha",
                                                          "oneminusdstalpha",
                                                          "srcalphasaturate",
                                                          "oneminussrcalpha"};
inline constexpr std::string_view blend_op_names[] = {"add", "sub", "revsub", "min", "max"};
inline constexpr std::string_view stencil_op_names[] = {"keep",    "zero",   "replace",  "incrsat",
                                                        "decrsat", "invert", "incrwrap", "decrwrap"};

/// Throws for a number that its enum lacks.
TESSERA_API RenderState resolve(const PassState& settings,
                                const std::function<float(const std::string& property)>& value_of);

}  // namespace tessera::unity
