// GLSL as people write it, compiled to the SPIR-V that `make_program` takes.
#pragma once

#include <filesystem>

#include <tessera/raster/spirv.h>

namespace tessera {

struct GlslSource {
    /// Is read, unless there is `text`. Errors name it either way, and includes are looked for beside it.
    std::filesystem::path file{};
    std::optional<std::string> text{};
};

struct GlslShader {
    std::string name{};
    /// The sources of one stage are compiled apart and linked, as OpenGL's shader objects are.
    std::vector<GlslSource> vertex{}, tess_control{}, tess_evaluation{}, geometry{}, fragment{}, compute{};
    std::map<std::string, std::string, std::less<>> defines{};
    std::vector<std::filesystem::path> include_paths{};
    Conventions conventions = Conventions::opengl;
};

/// Gives a module for each stage that has sources. Throws an Error with the file and line of the first mistake.
TESSERA_API SpirvSource compile_glsl(const GlslShader& shader);

/// What a Shadertoy channel samples.
enum class ChannelKind : uint8_t { flat, cube, volume };
using ChannelKinds = std::array<ChannelKind, 4>;

/// Compiles a fragment stage that stands alone, and adds `covering_vertex_stage`. It may have Shadertoy's `mainImage`
/// instead of a `main`, and then needs to declare neither `iResolution`, `iChannel0` nor the rest.
TESSERA_API SpirvSource compile_screen_glsl(const GlslShader& shader, const ChannelKinds& channels = {});

/// A vertex stage whose first three vertices cover the target, with or without a mesh. Each `vec2` input of the
/// fragment stage gets the screen's uv, and glslViewer's `v_position`, `v_normal` and `v_color` those of a white quad.
/// Its other inputs of floats get nothing or, with `zeroes_the_rest`, zeros.
TESSERA_API SpirvModule covering_vertex_stage(const SpirvModule& fragment, Conventions conventions,
                                              bool zeroes_the_rest = false);

struct ScreenMoment {
    Vec2i size{1, 1};
    double time = 0;
    int frame = 0;
    double frames_per_second = 60;
};

/// Values for those of Shadertoy's and glslViewer's uniforms that the program has, but for its textures. The mouse
/// rests at the origin, and the date is the first day of 2000, `time` seconds after midnight.
TESSERA_API PropertyValues screen_values(const Program& program, const ScreenMoment& moment);

}  // namespace tessera
