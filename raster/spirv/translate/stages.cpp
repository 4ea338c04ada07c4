// The stages are translated from the last to the first. Once one is optimised it is known which inputs it really reads,
// and the stage before it computes no others. In the end, the device fetches only the attributes that are still read.
#include "raster/spirv/translate/stages.h"

#include <fmt/core.h>

#include "core/support/spelling.h"
#include "raster/spirv/translate/primitive_stages.h"
#include "raster/spirv/translate/stage_inputs.h"

namespace tessera::spirv {
namespace {

class ProgramTranslator {
public:
    ProgramTranslator(const SpirvSource& source, Uniforms& uniforms, ProgramInterface& interface)
        : source_(source), uniforms_(uniforms), interface_(interface) {}

    TranslatedStages run() {
        TranslatedStages stages;
        interface_.derivatives = Derivatives::none;
        stages.compute = translate(start(source_.compute, spv::ExecutionModelGLCompute),
                                   [&](StageTranslator& stage) { translate_compute(stage); });
        stages.fragment = translate(start(source_.fragment, spv::ExecutionModelFragment),
                                    [&](StageTranslator& stage) { translate_fragment(stage); });
        stages.geometry = translate(start(source_.geometry, spv::ExecutionModelGeometry), [&](StageTranslator& stage) {
            wanted_ = translate_geometry(stage, wanted_, interface_);
        });
        if (source_.tess_evaluation) translate_tessellation(stages);
        stages.vertex = translate(start(source_.vertex, spv::ExecutionModelVertex),
                                  [&](StageTranslator& stage) { translate_vertex(stage); });
        for (const auto& [key, value] : source_.specialization) {
            if (std::ranges::count(specialization_keys_, key) == 0)
                throw Error(unknown_name("specialization constant", key, specialization_keys_));
        }
        return stages;
    }

private:
    /// Null without a module.
    std::unique_ptr<StageTranslator> start(const std::optional<SpirvModule>& module, spv::ExecutionModel model) {
        if (!module) return nullptr;
        return at_place({module->file},
                        [&] { return std::make_unique<StageTranslator>(*module, model, source_, uniforms_); });
    }

    WideCode translate(const std::unique_ptr<StageTranslator>& stage,
                       const std::function<void(StageTranslator&)>& work) {
        if (!stage) return {};
        at_place({stage->t.module.file()}, [&] { work(*stage); });
        std::ranges::copy(stage->specialization_keys, std::back_inserter(specialization_keys_));
        return std::move(stage->t.builder.code());
    }

    /// Either stage may say how patches are cut, so both are read before the first is translated.
    void translate_tessellation(TranslatedStages& stages) {
        const auto control = start(source_.tess_control, spv::ExecutionModelTessellationControl);
        const auto evaluation = start(source_.tess_evaluation, spv::ExecutionModelTessellationEvaluation);
        stages.tess_evaluation = translate(evaluation, [&](StageTranslator& stage) {
            wanted_ = translate_evaluation(stage, control.get(), wanted_, interface_);
            if (control) return;
            Builder builder;
            wanted_ = build_default_control(builder, stage, wanted_, interface_);
            stages.tess_control = std::move(builder.code());
        });
        if (!control) return;
        stages.control_invocations = static_cast<int>(*evaluation->given_vertices);
        stages.tess_control = translate(
            control, [&](StageTranslator& stage) { wanted_ = translate_control(stage, wanted_, interface_); });
    }

    void translate_compute(StageTranslator& stage) {
        stage.declare([](const Port&, Words&) { throw Error("a compute stage has no inputs but the built-in ones"); });
        stage.run();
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
        stage.declare([&](const Port& port, Words& words) {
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
        stage.run();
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

        wanted_.file = t.module.file();
        for (const auto& [port, words] : stage.inputs) {
            VaryingName named{port.name, interface_.varying_count, 0, port.type};
            std::string components;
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
                wanted_.numbers.push_back({port, index});
                components += "xyzw"[index];
            }
            named.count = static_cast<int>(components.size());
            if (components.size() < port.size) named.name += '.' + components;
            if (named.count > 0) interface_.varying_names.push_back(named);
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
                const Word one = port.type == NumberType::real ? builder.number(1) : builder.bits(1);
                Words& color = colors.try_emplace(location, Words{zero, zero, zero, one}).first->second;
                std::ranges::copy(stage.words_of(port), color.begin() + port.component);
                if (port.type != NumberType::real) interface_.integer_colors |= 1U << location;
                interface_.color_names[location] = port.name;
                goes_to_all = goes_to_all || port.name == "gl_FragColor";
            }
        }
        if (colors.empty()) return;
        // In Direct3D the second colour of a blend is the one for the second target.
        if (stage.t.module.is_from_hlsl() && colors.contains(1)) interface_.second_color_offset = 4;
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
        stage.declare([&](const Port& port, Words& words) {
            const bool is_uv = stream_of(port, source_) == "uv" || stream_of(port, source_) == "second_uv";
            if (is_uv && t.counts_upwards() && port.type == NumberType::real && words.size() > 1)
                words[1] = 1.0f - words[1];
        });
        translate_vertex_outputs(stage, wanted_, !interface_.tessellation && !interface_.geometry, interface_);
        describe_attributes(stage);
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
    WantedInputs wanted_;  ///< By the stage that was translated last.
    std::vector<std::string> specialization_keys_;
};

}  // namespace

TranslatedStages translate_stages(const SpirvSource& source, Uniforms& uniforms, ProgramInterface& interface) {
    return ProgramTranslator(source, uniforms, interface).run();
}

}  // namespace tessera::spirv
