#pragma once

#include "raster/spirv/code/access.h"
#include "raster/spirv/translate/interface.h"

namespace tessera::spirv {

/// One number that a stage needs of the stage before it.
struct Wanted {
    Port port;
    uint32_t index = 0;
    uint32_t vertex = 0;  ///< Of the patch, if the evaluation stage wants it.
};

/// All that a stage needs, in the order in which it takes them.
struct WantedInputs {
    std::string file{};
    std::vector<Wanted> numbers{};
};

/// What the translations of all stages have in common: `declare`, `run`, the stage's own outputs, and then `finish`.
class StageTranslator {
public:
    struct Input {
        Port port;
        /// Of Area::inputs, vertex by vertex. Their places are settled only when it is known which are read.
        Words words;
    };
    /// May change an input's words before the shader sees them.
    using Prepare = std::function<void(const Port&, Words&)>;

    StageTranslator(const SpirvModule& module, spv::ExecutionModel model, const SpirvSource& source,
                    Uniforms& uniforms);

private:
    Module module_;
    const SpirvSource& source_;

public:
    Translation t;
    std::vector<Input> inputs;
    std::vector<Port> outputs;
    std::vector<std::string> specialization_keys;
    Vec3i group_size{1, 1, 1};
    bool asks_for_samples = false;  ///< It has an input that differs from sample to sample.
    /// How many vertices its inputs really have, if that is known before the draw. It reads zeros for any further ones.
    std::optional<uint32_t> given_vertices;

    /// Goes through the module's globals, and finds its inputs and outputs.
    void declare(const Prepare& prepare = {});
    void run() { translate_entry_point(t); }
    /// Optimises the code. Returns whether it writes any resource.
    bool finish(const InvocationIds& ids = {});

    const Instruction* mode(spv::ExecutionMode which) const { return module_.mode(t.entry, which); }

    /// What an output holds now.
    Word word_of(const Port& output, uint32_t index, uint32_t vertex = 0);
    Words words_of(const Port& output);
    /// False only if no instruction can change it.
    bool is_written(const Port& output);

    // These are for after `finish`.
    bool is_read(Word word) const { return is_read_[word.ref]; }
    bool is_read(const Input& input) const;
    void place(Word input, size_t index) { t.builder.code().operations[input.ref].immediate = index; }

private:
    void declare_input(const Instruction& variable, const Prepare& prepare);
    Words input_words(const Port& port, const Prepare& prepare);
    bool comes_from_stage_before(uint32_t built_in) const;
    void share_among_invocations(const Instruction& variable);
    void find_group_size();

    uint32_t next_input_;
    std::vector<bool> is_read_;
};

}  // namespace tessera::spirv
