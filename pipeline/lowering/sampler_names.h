// What a sampler's name says, as in Unity. It counts when the sampler is given no value.
#pragma once

#include <optional>

#include <tessera/raster/properties.h>

namespace tessera {

/// For `sampler_MainTex` it is `_MainTex`, or `MainTex`. Null if the name is no texture's.
const PropertyInfo* texture_named_by(const PropertyInfo& sampler, std::span<const PropertyInfo> properties);

/// For a name that holds a filter and a wrap mode, in any case: `sampler_LinearClamp`, `my_point_repeatU_clampV`.
std::optional<Sampler> sampler_spelt_by(std::string_view name);

}  // namespace tessera
