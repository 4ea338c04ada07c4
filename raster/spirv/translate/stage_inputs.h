// What the device tells a stage, as the API that the shader was written for would tell it.
#pragma once

#include "raster/spirv/translate/translation.h"

namespace tessera::spirv {

/// Within a vertex stage's inputs, the attributes follow the two ids.
inline constexpr uint32_t vertex_id_count = 2;

/// Nothing, if Tessera lacks this built-in input. `group_size` is for a compute stage.
std::optional<Words> built_in_input(Translation& translation, uint32_t built_in, Vec3i group_size);
/// Where a fragment stage says which of its lanes are discarded, among its built-ins.
uint32_t place_of_discarded();

/// The fragment's pixel, as two integers.
Words pixel_of_fragment(Translation& translation);
/// Of the targets.
Word sample_count(Translation& translation);
/// Offsets are from the pixel's centre, in pixels, with y down.
Words centroid_offset(Translation& translation);
Words sample_offset(Translation& translation, Word sample);
/// Some of a fragment stage's inputs, as they are at an offset.
Words interpolated_at(Translation& translation, const Words& inputs, const Words& offset);
/// Whether the optimised fragment stage reads the samples that are covered, or their centroid.
bool reads_coverage(const WideCode& code);

/// The standard stream that a vertex input's name suggests, or else that name.
std::string stream_for(const std::string& input);

}  // namespace tessera::spirv
