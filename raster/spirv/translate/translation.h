// The state of one stage's translation. Functions are inlined and every value is split into its scalars, so most
// variables never reach memory: a store only notes which words the variable now stands for.
#pragma once

#include <memory>

#include "raster/spirv/code/word.h"
#include "raster/spirv/module/control_flow.h"
#include "raster/spirv/module/types.h"
#include "raster/spirv/translate/uniforms.h"

namespace tessera::spirv {

/// What is known of a pointer before the shader runs. The rest is in its object's words.
struct Pointer {
    /// Its words: what is added to the offset, the mask of the lanes whose indices were in range, and which region.
    static constexpr size_t moved = 0, in_range = 1, block = 2;

    const Layout* layout = nullptr;
    uint32_t offset = 0;
    /// It points either into one of the translation's variables, or into one of some regions.
    std::optional<uint32_t> variable{};
    std::vector<uint16_t> regions{};
    const Type* array_of_blocks = nullptr;  ///< What is still to be indexed before it has chosen a region.
    bool never_changes = false;
    /// The arrays and vectors within a variable that it has indexed at run time.
    std::vector<const Layout*> indexed{};
    /// For a pointer to a texel, the instruction that made it.
    const Instruction* texel = nullptr;
};

struct Object {
    const Type* type = nullptr;
    Words words{};
    std::shared_ptr<const Pointer> pointer{};
};

/// What each variable holds. Copies share all that neither has changed.
using Variables = std::vector<std::shared_ptr<const Words>>;

/// The ids of one call of a function, or those of the whole module.
struct Scope {
    std::unordered_map<Id, Object> objects{};
    std::unordered_map<Id, uint32_t> kept{};  ///< The variable that holds each of ControlFlow's kept values.
};

class Translation {
public:
    Translation(const Module& module_, spv::ExecutionModel model_, Conventions conventions_, Uniforms& uniforms_);

    const Module& module;
    const spv::ExecutionModel model;
    const EntryPoint& entry;
    const Conventions conventions;
    bool flips_depth = false;
    Uniforms& uniforms;
    Builder builder;
    Types types{module};
    ControlFlows flows{module};

    Scope globals;
    Scope* scope = &globals;
    /// The lanes that have come to this place. The others compute too, but nothing comes of that.
    Word mask;
    Variables variables;

    /// Whether lanes must go on for their quad's sake even if they are not live.
    const bool has_derivatives;
    /// A variable of the wide code with the lanes that were discarded, and how many instructions add to it.
    Word discarded;
    int discards = 0;
    /// Where each large variable lies in a batch's own memory.
    std::unordered_map<Id, uint32_t> own_offsets;
    /// Whether it calls an `interpolateAt` function.
    const bool interpolates;
    /// In such a stage, for each input as the shader reads it: its value at the pixel's centre.
    struct Interpolant {
        Word at_center;
        bool is_screen_linear;
    };
    std::map<Ref, Interpolant> interpolants;

    /// Only in a geometry stage: puts what its outputs hold now where the device takes an emitted vertex from.
    std::function<void()> write_vertex;

    bool is_opengl() const { return conventions == Conventions::opengl; }
    bool counts_upwards() const { return counts_rows_upwards(conventions); }
    /// Between the shader's depth and the target's, either way.
    Word turned_depth(Word depth) const { return flips_depth ? 1.0f - depth : depth; }

    /// If set, it may change each operand before an instruction takes it.
    std::function<void(Id, Object&)> adjust_operand;

    /// Throws for an id that has no value yet.
    Object operator[](Id id);
    Words words(Id id) { return (*this)[id].words; }
    /// These two throw for anything but a single word, and a single constant.
    Word word(Id id);
    uint32_t constant(Id id);

    /// Gives an instruction its result. Throws if that does not fit its type.
    void define(const Instruction& instruction, Words words, std::shared_ptr<const Pointer> pointer = nullptr);
    Words zeros(const Type& type) { return Words(type.size(), builder.bits(0)); }
    uint32_t add_variable(Words words);
    /// The lanes of the mask that may write memory which others see.
    Word writing_lanes();
};

// Each of these translates one kind of instruction, and returns false for any other.
bool translate_arithmetic(Translation& translation, const Instruction& instruction);
bool translate_composite(Translation& translation, const Instruction& instruction);
bool translate_memory(Translation& translation, const Instruction& instruction);
bool translate_image(Translation& translation, const Instruction& instruction);
/// An instruction of the set GLSL.std.450.
void translate_glsl_function(Translation& translation, const Instruction& instruction);

/// Inlines the entry point, and all that it calls.
void translate_entry_point(Translation& translation);

}  // namespace tessera::spirv
