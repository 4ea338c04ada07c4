// One source on its way to glslang: which GLSL it is written in, and its tokens.
#pragma once

#include <tessera/scenes/glsl.h>

#include "scenes/shaders/preprocessor/preprocessor.h"

namespace tessera::glsl {

using namespace preprocessor;

enum class StageKind : uint8_t { vertex, tess_control, tess_evaluation, geometry, fragment, compute };

struct Version {
    int number = 110;
    bool is_es = false, is_compatibility = false;

    /// Whether it has gl_Vertex, gl_FrontColor and the like.
    bool has_fixed_function() const { return !is_es && (number <= 140 || is_compatibility); }
};

inline constexpr Version es_100{100, true}, es_300{300, true};

/// Goes before a name that glslang would not take as it is. The SPIR-V has the name without it.
inline constexpr std::string_view renamed_prefix = "tessera_renamed_";

struct Unit {
    StageKind stage = StageKind::vertex;
    SourceLine start{};
    Version version{};
    bool is_vulkan = false;
    std::vector<Extension> extensions{};
    Tokens tokens{};
    size_t number = 0;  ///< Among the units of its shader.

    bool mentions(std::string_view name) const;
    /// Whether it declares a function or variable of that name outside any function.
    bool declares(std::string_view name) const;
    void enable(std::string_view extension) { extensions.push_back({{extension, start, TokenKind::name}}); }
    void prepend(std::string_view code, SourceTexts& texts);
    void append(std::string_view code, SourceTexts& texts);
    /// Replaces each use of a name.
    void replace(std::string_view name, std::string_view code, SourceTexts& texts);
};

/// A source's tokens, with its #version taken off if it has one.
struct VersionedSource {
    SourceLine start;
    std::optional<Version> version;
    Tokens tokens;
};

VersionedSource read_source(const GlslSource& source, SourceTexts& texts);

/// Preprocesses a source as this version, and settles its dialect and extensions.
Unit make_unit(const VersionedSource& source, Version version, StageKind stage, const GlslShader& shader,
               SourceTexts& texts);

}  // namespace tessera::glsl
