// Programs from SPIR-V, which is what every source language is compiled to.
#pragma once

#include <tessera/raster/program.h>

namespace tessera {

namespace spirv {
class Observer;
}

struct SpirvModule {
    std::string file{};  ///< For errors, where the module does not name its own source files.
    std::vector<uint32_t> words{};
    std::string entry{};  ///< May be empty if the module has only one entry point for the stage.
    /// For what Tessera's own front ends emit, which takes liberties that the validator would refuse: uniforms outside
    /// blocks, booleans in them, blocks without offsets, and inputs and outputs that are linked by name.
    bool is_trusted = false;
    /// Whether what it marks as RelaxedPrecision, which is `half`, `fixed`, `mediump` and `lowp`, has only 16 bits.
    bool rounds_to_half = false;
    std::shared_ptr<spirv::Observer> observer{};  ///< The frame debugger's own.
};

enum class BackEnd : uint8_t {
    quickest,     ///< Machine code where that is possible, and otherwise the interpreter.
    interpreter,  ///< The environment variable TESSERA_INTERPRET=1 also chooses this. Both give the same bits.
};

/// Either a compute stage, or a vertex stage and any of those after it. A control stage needs an evaluation stage.
/// Without a control stage, the levels are the properties `default_outer_levels` and `default_inner_levels`.
struct SpirvSource {
    std::string name{};
    std::optional<SpirvModule> vertex{}, tess_control{}, tess_evaluation{}, geometry{}, fragment{}, compute{};
    Conventions conventions = Conventions::vulkan;
    bool flips_depth = false;  ///< As in ProgramInterface.
    /// A mesh's stream for each vertex input, by the input's name or location. One that is left out takes the
    /// standard stream that its name suggests, as `aPos`, `in_normal` and `gl_Vertex` do, or else that of its own name.
    std::map<std::string, std::string, std::less<>> inputs{};
    /// For a uniform, the frame's value or global that fills it. Otherwise that is the global of its own name.
    std::map<std::string, std::string, std::less<>> bind{};
    /// By a constant's name or id.
    std::map<std::string, double, std::less<>> specialization{};
    BackEnd back_end = BackEnd::quickest;
};

/// An invocation that goes round its loops more often than this, all together, ends the frame with an error.
inline constexpr int max_loop_turns = 1 << 22;

/// Throws an Error, with the source's file and line where the module has them, for a module that is damaged, needs
/// what Tessera lacks or is too large, and for stages that do not fit together.
///
/// The properties are named as in the source: `tint`, `lights[2].color`, `maps[1]`. The innermost array of numbers,
/// vectors or matrices is one property. A uniform block's members are properties, and so is the block itself, as a
/// buffer that replaces them if it is set. Atomic counters are storage buffers, one for each binding.
TESSERA_API std::shared_ptr<const Program> make_program(const SpirvSource& source);

/// The same program with `rounds_to_half` in every stage. One that has nothing to round is given back as it is.
TESSERA_API std::shared_ptr<const Program> in_half_precision(const std::shared_ptr<const Program>& program);

/// The words of a .spv file, in either byte order.
TESSERA_API SpirvModule spirv_module(std::string file, std::span<const std::byte> bytes);

}  // namespace tessera
