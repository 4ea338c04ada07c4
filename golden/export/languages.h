// A portable program in each GPU's language. Only languages.cpp knows SPIRV-Cross, which does the writing.
#pragma once

#include <tessera/golden/export.h>

#include "golden/export/portable.h"

namespace tessera::portable {

/// Where a language binds a resource. An array takes the following places too.
struct Slot {
    uint32_t resource;
    std::string name;
    uint32_t number = 0;  ///< Counted apart for each kind of place that the language has.
    std::string place{};  ///< As the language writes it, such as "t0, s0".
    /// GLSL has no samplers of their own, so there a texture has a slot for each sampler that it is read with.
    std::optional<uint32_t> sampler{};
    bool compares = false;
    std::vector<std::string> members{};  ///< The paths of a uniform block's, in the order of its first element's.
};

struct WrittenProgram {
    std::vector<std::string> stages{};  ///< The bytes of a file for each of the portable program's.
    std::vector<Slot> slots{};
};

/// What the OpenGL port changes in a stage's GLSL.
struct Wrapping {
    std::string header{}, footer{};
    /// In the text between those. Macros would not do, since drivers have their own for some built-in names.
    std::map<std::string, std::string> replacements{};
};

struct PortChanges {
    std::map<StageKind, Wrapping> stages{};
    std::optional<FrontFace> winding{};  ///< Of the tessellator's triangles.
};

/// These throw for what the language cannot say. The port's GLSL has no resource that the code never touches.
TESSERA_API WrittenProgram write_program(const PortableProgram& program, ExportLanguage language);
TESSERA_API WrittenProgram write_for_port(const PortableProgram& program, const PortChanges& changes);

/// The line that says where gl_FragCoord counts from, if one is needed.
TESSERA_API std::string pixel_origin_in_glsl(bool is_upper_left, bool centers_are_whole);

}  // namespace tessera::portable
