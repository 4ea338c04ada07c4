// HLSL as FXC takes it, up to shader model 5, compiled to the SPIR-V that `make_program` takes.
#pragma once

#include <filesystem>
#include <functional>

#include <tessera/core/error.h>
#include <tessera/raster/spirv.h>

namespace tessera {

struct HlslText {
    /// Is read, unless there is `text`. Errors name it either way, and includes are looked for beside it.
    std::filesystem::path file{};
    std::optional<std::string> text{};
    int first_line = 1;  ///< Where `text` starts in the file.
};

struct HlslSource {
    std::vector<HlslText> pieces{};  ///< They are read one after another, as if they were one file.
    std::map<std::string, std::string, std::less<>> defines{};
    std::vector<std::filesystem::path> include_paths{};
    /// Is asked for an include that no folder has. With a `text` that is built in, and without one an ordinary file.
    std::function<std::optional<HlslText>(const std::string& name)> built_in_include{};
};

struct HlslPragma {
    Place place;
    std::vector<std::string> words;  ///< What follows `#pragma`, split at spaces. There is at least one.
};

/// The pragmas of the pieces and of what they `#include_with_pragmas`, whatever #if they are under. It needs no
/// defines.
TESSERA_API std::vector<HlslPragma> find_hlsl_pragmas(const HlslSource& source);

/// A struct's member, a function's parameter or a global variable, as it is written once macros are replaced.
struct HlslVariable {
    std::string name;
    std::string type;                      ///< Such as `half3` or `Texture2D<float4>`.
    std::string array{};                   ///< Such as `[4]`.
    std::string semantic{};                ///< Such as `TEXCOORD0`.
    std::vector<std::string> modifiers{};  ///< Such as `inout`, `static` or `nointerpolation`.
};

struct HlslStruct {
    std::string name;
    std::vector<HlslVariable> members;
    Place place;
};

struct HlslFunction {
    std::string name, result_type, semantic;
    std::vector<HlslVariable> parameters;
    Place place;
};

namespace hlsl {
struct Unit;
}

/// A source that is preprocessed and parsed. Any number of stages can be compiled from it, on any threads.
class TESSERA_API ParsedHlsl {
public:
    /// Throws an Error with the file and line of the first mistake. Further mistakes follow in its cause, one a line.
    explicit ParsedHlsl(const HlslSource& source);

    /// Those that the preprocessor met: in includes too, but not under an #if that fails.
    std::vector<HlslPragma> pragmas() const;
    std::vector<HlslStruct> structs() const;
    std::vector<HlslFunction> functions() const;
    std::vector<HlslVariable> globals() const;

    const hlsl::Unit& unit() const { return *unit_; }

private:
    std::shared_ptr<const hlsl::Unit> unit_;
};

struct HlslStage {
    ParsedHlsl source;
    std::string entry = "main";
};

/// Which uniforms lie in blocks, so that a buffer can replace them all at once.
enum class HlslBlocks : uint8_t {
    cbuffers,
    none,  ///< A cbuffer's members are uniforms like any other, and cost nothing where they are not used.
    all,   ///< Global uniforms lie in `$Globals`, and an entry point's in `$Params`, as in Direct3D.
};

struct HlslShader {
    std::string name{};
    std::optional<HlslStage> vertex{}, hull{}, domain{}, geometry{}, pixel{}, compute{};
    Conventions conventions = Conventions::direct3d;
    HlslBlocks blocks = HlslBlocks::cbuffers;
    /// A mesh's stream for a vertex input, by its semantic or location, in place of the one that the semantic suggests.
    std::map<std::string, std::string, std::less<>> inputs{};
};

/// Gives a module for each stage, linked by semantic. Only what an entry point reaches is checked. Throws as
/// ParsedHlsl.
///
/// A vertex input is named by its semantic, in capitals. Uniforms keep their names, and those of built-in includes are
/// left out unless they are used. A matrix's property is the matrix of `mul(matrix, column)`, however it is stored.
TESSERA_API SpirvSource compile_hlsl(const HlslShader& shader);

}  // namespace tessera
