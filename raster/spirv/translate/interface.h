#pragma once

#include "raster/spirv/translate/translation.h"

namespace tessera::spirv {

/// A number or a vector among a stage's inputs or outputs. A matrix, an array or a struct has one for each part.
struct Port {
    std::string name;  ///< Such as `lights[1].direction`. A block's members start with the name of its type.
    std::optional<uint32_t> location{}, built_in{};
    uint32_t element = 0;  ///< Within a built-in that is an array.
    bool is_per_patch = false;
    uint32_t component = 0;  ///< The first that it takes of its location's four.
    bool is_flat = false, is_screen_linear = false, is_centroid = false, is_per_sample = false;
    bool is_second_color = false;  ///< For dual-source blending.

    NumberType type = NumberType::real;
    uint32_t size = 1;
    const Instruction* variable = nullptr;
    std::optional<uint32_t> member{};  ///< Of the variable, if that is a struct.
    uint32_t first_word = 0;           ///< Within the variable.
    /// If the variable is an array of vertices: how many there are, and the words of each. The port stands for all.
    uint32_t vertex_count = 0, vertex_words = 0;

    /// Of one of its numbers, among the variable's words.
    uint32_t place_of(uint32_t index, uint32_t vertex = 0) const { return vertex * vertex_words + first_word + index; }
};

std::vector<Port> ports_of(Translation& translation, const Instruction& variable);

/// The mesh's stream that a vertex input takes.
std::string stream_of(const Port& input, const SpirvSource& source);

/// Words an error about a built-in that Tessera lacks.
[[noreturn]] void refuse_built_in(const Translation& translation, const Port& port);

}  // namespace tessera::spirv
