// The fragment stage comes first. Once it is optimised it is known which varyings it really reads, and the vertex stage
// computes no others. In the same way, the device fetches only the attributes that the vertex stage then still reads.
#include "raster/spirv/translate/stages.h"

#include <fmt/core.h>

#include "core/support/spelling.h"
#include "raster/spirv/code/access.h"
#include "raster/spirv/code/optimizer.h"
#include "raster/spirv/module/validation.h"
#include "raster/spirv/translate/globals.h"
#include "raster/spirv/translate/interface.h"
#include "raster/spirv/translate/stage_inputs.h"

namespace tessera::spirv {
namespace {

/// One number of a port.
struct Varying {
    Port port;
    uint32_t index;
};

const SpirvModule& validated(const SpirvModule& source) {
    validate_module(source);
    return source;
}

/// What the three stages have in common.
class StageTranslator {
public:
    struct Input {
        Port port;
        Words words;  ///< Of Area::inputs. Their places are settled only when it is known which are read.
    };

    StageTranslator(const SpirvModule& source, spv::ExecutionModel model, Conventions conventions, Uniforms& uniforms)
        : module_(validated(source)), t(module_, model, conventions, uniforms) {}

private:
    Module module_;

public:
    Translation t;
    std::vector<Input> inputs;
    std::vector<Port> outputs;
    Vec3i group_size{1, 1, 1};
    bool asks_for_samples = false;  ///< It has an input that differs from sample to sample.

    /// `prepare` may change an input's words before the shader sees them.
    void translate(const SpirvSource& source, std::vector<std::string>& specialization_keys,
                   const std::function<void(const Port&, Words&)>& prepare) {
        std::vector<const Instruction*> declared;
        const std::vector<std::string> keys = translate_globals(t, source, [&](const Instruction& variable) {
            declared.push_back(&variable);
            return t.zeros(*t.types[variable.type].element);
        });
        specialization_keys.insert(specialization_keys.end(), keys.begin(), keys.end());
        if (t.model == spv::ExecutionModelGLCompute) find_group_size();
        for (const Instruction* variable : declared) {
            module_.at(*variable, [&] {
                const std::vector<Port> ports = ports_of(t, *variable);
                if ((*variable)[0] == spv::StorageClassOutput) {
                    outputs.insert(outputs.end(), ports.begin(), ports.end());
                    return;
                }
                Words words;
                for (const Port& port : ports) words = joined(std::move(words), input_words(port, prepare));
                t.variables[*t[variable->result].pointer->variable] = std::make_shared<const Words>(std::move(words));
            });
        }
        translate_entry_point(t);
    }

    /// What an output holds at the end.
    Words words_of(const Port& output) {
        return part_of(*t.variables[*t[output.variable->result].pointer->variable], output.first_word, output.size);
    }

    bool is_written(const Port& output) {
        return t.flows.of(t.entry.function).written.contains(output.variable->result);
    }

    /// For a built-in output that Tessera has no use for.
    void refuse_if_set(const Port& output) {
        if (!std::ranges::all_of(words_of(output), [](Word word) { return word.is_constant(0); }))
            refuse_built_in(t, output);
    }

    /// Optimises the code. Returns whether it writes any resource.
    bool finish(const InvocationIds& ids = {}) {
        WideCode& code = t.builder.code();
        optimize(code);
        is_read_.assign(code.operations.size(), false);
        for (const Ref ref : code.order) is_read_[ref] = true;
        for (const Input& input : inputs) {
            if (input.port.built_in && is_read(input)) refuse_built_in(t, input.port);
        }
        return t.uniforms.note_uses(code, find_accesses(code, ids));
    }

    bool is_read(Word word) const { return is_read_[word.ref]; }
    bool is_read(const Input& input) const {
        return std::ranges::any_of(input.words, [&](Word word) { return is_read(word); });
    }
    void place(Word input, int index) { t.builder.code().operations[input.ref].immediate = index; }

private:
    Words input_words(const Port& port, const std::function<void(const Port&, Words&)>& prepare) {
        asks_for_samples = asks_for_samples || port.is_per_sample || port.built_in == spv::BuiltInSampleId ||
                           port.built_in == spv::BuiltInSamplePosition;
        if (const std::optional<Words> given =
                port.built_in ? built_in_input(t, *port.built_in, group_size) : std::nullopt) {
            if (given->size() != port.size) throw Error("a built-in input has the wrong type");
            return *given;
        }
        if (!port.built_in && port.type == NumberType::boolean) throw Error("an input cannot be a boolean");
        Words words;
        while (words.size() < port.size) words.push_back(t.builder.input(Area::inputs, next_input_++));
        inputs.push_back({port, words});
        if (!port.built_in) prepare(port, words);
        return words;
    }

    void find_group_size() {
        std::array<uint32_t, 3> size{1, 1, 1};
        for (size_t axis = 0; axis < 3; ++axis) {
            if (const Instruction* mode = module_.mode(t.entry, spv::ExecutionModeLocalSize))
                size[axis] = (*mode)[2 + axis];
            if (const Instruction* mode = module_.mode(t.entry, spv::ExecutionModeLocalSizeId))
                size[axis] = t.constant((*mode)[2 + axis]);
            for (const Instruction& global : module_.globals()) {
                if (module_.decoration({global.result}, spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize)
                    size[axis] = part_of(t.words(global.result), axis, 1)[0].constant().value_or(0);
            }
        }
        const double count = 1.0 * size[0] * size[1] * size[2];
        if (count < 1 || count > max_invocations_per_group)
            throw Error(
                fmt::format("a workgroup must have 1 to {} invocations, not {}", max_invocations_per_group, count));
        group_size = Vec3i(Vector<uint32_t, 3>{size[0], size[1], size[2]});
    }

    uint32_t next_input_ = vertex_id_count;
    std::vector<bool> is_read_;
};

class ProgramTranslator {
public:
    ProgramTranslator(const SpirvSource& source, Uniforms& uniforms, ProgramInterface& interface)
        : source_(source), uniforms_(uniforms), interface_(interface) {}

    TranslatedStages run() {
        TranslatedStages stages;
        const auto with = [&](const std::optional<SpirvModule>& module, spv::ExecutionModel model, auto translate) {
            return !module ? WideCode() : at_place({module->file}, [&] {
                StageTranslator stage(*module, model, source_.conventions, uniforms_);
                stage.t.flips_depth = source_.flips_depth;
                (this->*translate)(stage);
                return std::move(stage.t.builder.code());
            });
        };
        interface_.derivatives = Derivatives::none;
        stages.compute = with(source_.compute, spv::ExecutionModelGLCompute, &ProgramTranslator::translate_compute);
        stages.fragment = with(source_.fragment, spv::ExecutionModelFragment, &ProgramTranslator::translate_fragment);
        stages.vertex = with(source_.vertex, spv::ExecutionModelVertex, &ProgramTranslator::translate_vertex);
        for (const auto& [key, value] : source_.specialization) {
            if (std::ranges::count(specialization_keys_, key) == 0)
                throw Error(unknown_name("specialization constant", key, specialization_keys_));
        }
        return stages;
    }

private:
    void translate_compute(StageTranslator& stage) {
        stage.translate(source_, specialization_keys_, [](const Port&, Words&) {
            throw Error("a compute stage has no inputs but the built-in ones");
        });
        const Words global = *built_in_input(stage.t, spv::BuiltInGlobalInvocationId, stage.group_size);
        const Words group = *built_in_input(stage.t, spv::BuiltInWorkgroupId, stage.group_size);
        stage.finish({{global[0].ref, global[1].ref}, {group[0].ref, group[1].ref}});
        const WideCode& code = stage.t.builder.code();
        interface_.group_size = stage.group_size;
        interface_.takes_whole_groups = code.shared_bytes > 0 || std::ranges::any_of(code.order, [&](Ref ref) {
                                            return code.operations[ref].op == Op::barrier;
                                        });
    }

    void translate_fragment(StageTranslator& stage) {
        Translation& t = stage.t;
        stage.translate(source_, specialization_keys_, [&](const Port& port, Words& words) {
            if (port.type != NumberType::real) return;
            for (const Word word : port.is_flat ? Words() : words) t.builder.note_computed(word);
            if (!t.interpolates) return;
            // `interpolateAt` starts from the centre, so such a stage gets its inputs there and moves them itself.
            const Words centers = words;
            const auto note = [&] {
                for (size_t i = 0; i < words.size(); ++i)
                    t.interpolants.insert({words[i].ref, {centers[i], port.is_screen_linear || port.is_flat}});
            };
            note();
            if (port.is_centroid || port.is_per_sample) words = interpolated_at(t, words, centroid_offset(t));
            note();
        });
        interface_.interpolates_itself = t.interpolates;
        interface_.runs_per_sample = stage.asks_for_samples;
        interface_.tests_early = t.module.mode(t.entry, spv::ExecutionModeEarlyFragmentTests) != nullptr;
        interface_.derivatives = t.has_derivatives ? Derivatives::taken : Derivatives::none;
        interface_.may_discard = t.discards > 0;
        if (interface_.may_discard)
            t.builder.output(Area::built_ins, place_of_discarded(), t.builder.read(t.discarded));
        write_fragment_outputs(stage);
        interface_.fragment_writes_memory = stage.finish();
        interface_.reads_coverage = reads_coverage(t.builder.code());

        for (const auto& [port, words] : stage.inputs) {
            for (uint32_t index = 0; index < words.size(); ++index) {
                if (!stage.is_read(words[index])) continue;
                const int number = interface_.varying_count++;
                if (number == max_varyings)
                    throw Error(fmt::format("it reads over {} numbers of varyings", max_varyings));
                stage.place(words[index], number);
                interface_.flat_varyings[number] = port.is_flat || port.type != NumberType::real;
                interface_.screen_linear_varyings[number] = port.is_screen_linear && !interface_.flat_varyings[number];
                interface_.centroid_varyings[number] = port.is_centroid && !t.interpolates;
                interface_.sample_varyings[number] = port.is_per_sample && !t.interpolates;
                varyings_.push_back({port, index});
            }
        }
    }

    void write_fragment_outputs(StageTranslator& stage) {
        Builder& builder = stage.t.builder;
        std::map<uint32_t, Words> colors;
        uint32_t next_location = 0;
        bool goes_to_all = false;
        for (const Port& port : stage.outputs) {
            if (port.built_in == spv::BuiltInFragDepth && port.size == 1) {
                if (!stage.is_written(port) || interface_.tests_early) continue;
                interface_.depth_offset = 4 * max_color_targets;
                builder.output(Area::outputs, interface_.depth_offset, stage.t.turned_depth(stage.words_of(port)[0]));
            } else if (port.built_in == spv::BuiltInSampleMask) {
                if (!stage.is_written(port) || interface_.sample_mask_offset >= 0) continue;
                interface_.sample_mask_offset = 4 * max_color_targets + 1;
                // OpenGL alone ignores it without multisampling.
                const Word ignored =
                    stage.t.is_opengl() ? same_bits(sample_count(stage.t), builder.bits(1)) : builder.bits(0);
                builder.output(Area::outputs, interface_.sample_mask_offset, stage.words_of(port)[0] | ignored);
            } else if (port.is_second_color) {
                interface_.second_color_offset = 4 * max_color_targets + 4;
                const Words color = stage.words_of(port);
                for (uint32_t c = 0; c < 4; ++c)
                    builder.output(Area::outputs, interface_.second_color_offset + c,
                                   c < color.size() ? color[c] : builder.number(c == 3 ? 1 : 0));
            } else if (port.built_in) {
                if (stage.is_written(port)) refuse_built_in(stage.t, port);
            } else if (const uint32_t location = port.location ? *port.location : next_location++;
                       stage.is_written(port)) {
                if (location >= max_color_targets)
                    throw Error(fmt::format("it writes to more than {} targets", max_color_targets));
                const Word zero = builder.bits(0);
                Words& color = colors.try_emplace(location, Words{zero, zero, zero, builder.number(1)}).first->second;
                std::ranges::copy(stage.words_of(port), color.begin() + port.component);
                if (port.type != NumberType::real) interface_.integer_colors |= 1U << location;
                goes_to_all = goes_to_all || port.name == "gl_FragColor";
            }
        }
        if (colors.empty()) return;
        for (const auto& [location, color] : colors) {
            for (uint32_t c = 0; c < 4; ++c) builder.output(Area::outputs, 4 * location + c, color[c]);
        }
        // Alpha to coverage looks at the first colour's alpha, even if there is no such colour.
        if (!colors.contains(0)) builder.output(Area::outputs, 3, builder.number(1));
        interface_.color_count = goes_to_all ? max_color_targets : static_cast<int>(colors.rbegin()->first) + 1;
        for (int target = 0; target < interface_.color_count; ++target) {
            interface_.color_offsets[target] = 4 * (goes_to_all ? static_cast<int>(colors.begin()->first) : target);
            if (!goes_to_all && !colors.contains(target)) interface_.unwritten_colors |= 1U << target;
        }
    }

    void translate_vertex(StageTranslator& stage) {
        Translation& t = stage.t;
        stage.translate(source_, specialization_keys_, [&](const Port& port, Words& words) {
            const bool is_uv = stream_of(port, source_) == "uv" || stream_of(port, source_) == "second_uv";
            if (is_uv && t.counts_upwards() && port.type == NumberType::real && words.size() > 1)
                words[1] = 1.0f - words[1];
        });
        Words position(4, t.builder.bits(0));
        std::optional<Word> point_size;
        for (const Port& port : stage.outputs) {
            if (port.built_in == spv::BuiltInPosition) {
                position = part_of(stage.words_of(port), 0, 4);
            } else if (port.built_in == spv::BuiltInPointSize) {
                if (!stage.words_of(port)[0].is_constant(0)) point_size = stage.words_of(port)[0];
            } else if (port.built_in) {
                stage.refuse_if_set(port);
            }
        }
        if (clip_y_is_down(source_.conventions)) position[1] = -position[1];
        if (clip_z_is_signed(source_.conventions)) position[2] = (position[2] + position[3]) * 0.5f;
        if (source_.flips_depth) position[2] = position[3] - position[2];
        for (const Varying& varying : varyings_) position.push_back(output_for(stage, varying));
        if (point_size && interface_.varying_count < max_varyings) {
            interface_.point_size_varying = interface_.varying_count++;
            position.push_back(*point_size);
        }
        for (uint32_t index = 0; index < position.size(); ++index)
            t.builder.output(Area::outputs, index, position[index]);
        interface_.flat_from_last_vertex = t.is_opengl() && interface_.flat_varyings.any();
        interface_.vertex_writes_memory = stage.finish();
        describe_attributes(stage);
    }

    /// Ports are joined by their locations if both have one, and otherwise by their names.
    Word output_for(StageTranslator& stage, const Varying& wanted) const {
        const Port& input = wanted.port;
        const auto fail = [&](const std::string& cause) {
            return Error({source_.fragment->file}, fmt::format(R"(it reads the input "{}", {})", input.name, cause));
        };
        for (const Port& output : stage.outputs) {
            const bool by_location = input.location && output.location;
            const uint32_t index = by_location ? input.component + wanted.index - output.component : wanted.index;
            if (output.built_in ||
                (by_location ? input.location != output.location || index >= output.size : input.name != output.name))
                continue;
            if (output.type != input.type || (!by_location && output.size != input.size))
                throw fail(
                    fmt::format(R"(but the output "{}" of {} has another type)", output.name, source_.vertex->file));
            const Word word = stage.words_of(output)[index];
            return input.is_flat && input.type == NumberType::real ? stage.t.builder.stable_bits(word) : word;
        }
        // OpenGL's old built-in varyings need not be written.
        if (input.name.starts_with("gl_")) return stage.t.builder.bits(0);
        throw fail(fmt::format("which is no output of {}", source_.vertex->file));
    }

    void describe_attributes(StageTranslator& stage) {
        std::vector<std::string> keys;
        interface_.ids_offset = 0;
        interface_.input_count = vertex_id_count;
        for (const StageTranslator::Input& input : stage.inputs) {
            const Port& port = input.port;
            keys.push_back(port.name);
            if (port.location) keys.push_back(std::to_string(*port.location));
            if (!stage.is_read(input)) continue;
            interface_.attributes.push_back(
                {stream_of(port, source_), port.type, static_cast<int>(port.size), interface_.input_count});
            for (const Word word : input.words) stage.place(word, interface_.input_count++);
        }
        if (interface_.input_count > max_vertex_inputs)
            throw Error(fmt::format("it reads over {} numbers of attributes", max_vertex_inputs - vertex_id_count));
        for (const auto& [key, stream] : source_.inputs) {
            if (std::ranges::count(keys, key) == 0) throw Error(unknown_name("vertex input", key, keys));
        }
    }

    const SpirvSource& source_;
    Uniforms& uniforms_;
    ProgramInterface& interface_;
    std::vector<Varying> varyings_;  ///< That the fragment stage reads, in their order.
    std::vector<std::string> specialization_keys_;
};

}  // namespace

TranslatedStages translate_stages(const SpirvSource& source, Uniforms& uniforms, ProgramInterface& interface) {
    return ProgramTranslator(source, uniforms, interface).run();
}

}  // namespace tessera::spirv
