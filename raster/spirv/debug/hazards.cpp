#include "raster/spirv/debug/hazards.h"

#include <cstddef>

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <tessera/raster/shader_resources.h>

#include "raster/spirv/debug/domains.h"
#include "raster/spirv/translate/instrument.h"
#include "raster/spirv/translate/variable_paths.h"

namespace tessera::spirv {
namespace {

using Use = Hazard::Use;

/// Vulkan lets a sine be off by 2^-11. Times this, that is half of all that `fract` can give.
constexpr float least_magnification = 1024;

std::string quoted_name(const std::string& name) { return name.empty() ? "a variable" : '"' + name + '"'; }

/// Without its indices and members, so that one access is one cause.
std::string quoted_array(const VariablePath& path) { return quoted_name(path.name.substr(0, path.name.find('['))); }

bool is_atomic(const Instruction& in) { return in.opcode >= spv::OpAtomicLoad && in.opcode <= spv::OpAtomicXor; }

class HazardProbes : public Instrument {
public:
    HazardProbes(Translation& t, std::vector<Hazard>& hazards)
        : t_(t), builder_(t.builder), hazards_(hazards), paths_(t), killed_(builder_.variable(builder_.bits(0))) {}

    void begin() override {
        // A branch that no lane takes must still taint what it would have set.
        builder_.code().never_skips = true;
        const auto [a, b, c] = invocation_id(t_);
        builder_.probe(add({Use::identify}), a, b, c);
        if (t_.model == spv::ExecutionModelGLCompute) {
            builder_.probe(add({Use::number}),
                           builder_.input(Area::built_ins, offsetof(Invocation, index) / sizeof(Float)));
        }
        for (const Instruction& global : t_.module.globals()) {
            if (!t_.globals.objects.contains(global.result)) continue;
            if (global.opcode == spv::OpUndef) taint_undefined_value(global);
            if (global.opcode != spv::OpVariable) continue;
            const bool is_output = global[0] == spv::StorageClassOutput && must_be_written(global);
            if (is_output) outputs_.push_back(global.result);
            if (is_output || global[0] == spv::StorageClassPrivate) start_unset(global);
        }
    }

    void end() override {
        if (last_return_ == nullptr || t_.model == spv::ExecutionModelGeometry) return;
        if (t_.model != spv::ExecutionModelTessellationControl) return hand_on_outputs(*last_return_);
        // What follows gathers the patch from shared memory.
        const Cause cause =
            cause_at(*last_return_, UndefinedKind::uninitialised_read, "an output is put out before it has a value");
        builder_.probe(add({Use::access, cause}), t_.mask, builder_.bits(0));
    }

    void before(const Instruction& in) override {
        switch (in.opcode) {
            case spv::OpLoad:
            case spv::OpStore: return note_memory_access(in, in[0]);
            case spv::OpCopyMemory: return note_memory_access(in, in[1]);
            case spv::OpControlBarrier: return builder_.probe(add({Use::synchronize}), t_.mask);
            case spv::OpEmitVertex:
            case spv::OpEmitStreamVertex: return hand_on_outputs(in);
            case spv::OpReturn: last_return_ = &in; return;
            case spv::OpKill:
            case spv::OpTerminateInvocation:
                // After HLSL's discard, a pixel still helps with derivatives.
                if (!t_.module.is_from_hlsl()) builder_.assign(killed_, builder_.read(killed_) | t_.mask);
                return;
            default: break;
        }
        if (is_atomic(in)) note_memory_access(in, in[0]);
        if (in.opcode >= spv::OpImageSampleImplicitLod && in.opcode <= spv::OpImageQuerySamples &&
            in.opcode != spv::OpImage)
            note_image_access(in);
    }

    void after(const Instruction& in) override {
        paths_.note(in);
        if (in.opcode == spv::OpVariable) return start_unset(in);
        if (in.opcode == spv::OpUndef) return taint_undefined_value(in);
        if (in.opcode == spv::OpLoad) return after_load(in);
        if (in.opcode == spv::OpStore || is_atomic(in)) return after_store(in);
        if ((in.opcode == spv::OpCopyObject || in.opcode == spv::OpSampledImage) && names_.contains(in[0]))
            names_[in.result] = names_[in[0]];
        if (in.opcode >= spv::OpDPdx && in.opcode <= spv::OpFwidthCoarse) {
            taint_result(in, {UndefinedKind::divergent_derivative,
                              "a derivative where the pixels of a quad have parted",
                              {parted_lanes()}});
        }
        for (const DomainGap& gap : domain_gaps(t_, in)) taint_result(in, gap);
        follow_sines(in);
    }

    /// Control depends on a branch only until its sides meet again.
    void rejoin(Word whole, std::span<const Edge> elsewhere) override {
        if (t_.mask.is(whole)) return;
        for (const Edge& edge : elsewhere) whole = whole & ~edge.mask;
        t_.mask = builder_.tag(add({Use::rejoined}), t_.mask, whole);
    }

private:
    uint32_t add(Hazard hazard) {
        hazards_.push_back(std::move(hazard));
        return static_cast<uint32_t>(hazards_.size() - 1);
    }

    Cause cause_at(const Instruction& in, UndefinedKind kind, std::string what, bool is_finite = false) const {
        return {line_of(t_.module, in), kind, std::move(what), t_.model, is_finite};
    }

    void taint(Words& words, const Words& where, Cause cause) {
        if (std::ranges::all_of(where, [](Word lanes) { return lanes.is_constant(0); })) return;
        const uint32_t hazard = add({Use::undefined_if, std::move(cause)});
        for (size_t i = 0; i < words.size(); ++i) {
            const Word lanes = where[where.size() == words.size() ? i : 0];
            if (!lanes.is_constant(0)) words[i] = builder_.tag(hazard, words[i], lanes, t_.mask);
        }
    }

    void taint_result(const Instruction& in, const DomainGap& gap) {
        Object result = t_[in.result];
        if (result.type->has_handles || result.pointer) return;
        taint(result.words, gap.where, cause_at(in, gap.kind, gap.what, gap.is_finite));
        t_.define(in, std::move(result.words));
    }

    void taint_undefined_value(const Instruction& in) {
        taint_result(in, {UndefinedKind::uninitialised_read,
                          "an undefined value, as of a function that returns none",
                          {builder_.bits(all_bits)}});
    }

    // Variables that have no value yet.

    /// The other built-in outputs have defaults, and a control stage's are shared.
    bool must_be_written(const Instruction& output) const {
        if (t_.model == spv::ExecutionModelTessellationControl) return false;
        const Type& type = *t_.types[output.type].element;
        const std::optional<uint32_t> built_in = t_.module.decoration({output.result}, spv::DecorationBuiltIn);
        return built_in ? built_in == spv::BuiltInFragDepth || built_in == spv::BuiltInPosition
                        : !t_.module.decoration({type.id, 0}, spv::DecorationBuiltIn);
    }

    void start_unset(const Instruction& variable) {
        const Pointer& pointer = *t_[variable.result].pointer;
        const Type& type = *pointer.layout->type;
        if (variable.size() > 1 || type.has_handles) return;
        if (pointer.variable) {
            t_.variables[*pointer.variable] =
                std::make_shared<const Words>(type.size(), builder_.tag(add({Use::unset}), builder_.bits(0)));
        } else {
            builder_.probe(add({Use::forget, {}, pointer.offset, 4 * type.size() * lane_count}), t_.mask);
        }
    }

    /// Most words are plainly set, and need no tag when they are read.
    bool may_be_unset(Word word) {
        const std::vector<Operation>& operations = builder_.code().operations;
        while (may_be_unset_.size() < operations.size()) {
            const Operation& it = operations[may_be_unset_.size()];
            const bool hands_on = it.op == Op::select || it.op == Op::bit_and || it.op == Op::bit_and_not ||
                                  it.op == Op::bit_or ||
                                  (it.op == Op::tag && hazards_[it.immediate].use == Use::undefined_if);
            may_be_unset_.push_back(
                it.op == Op::read || (it.op == Op::tag && hazards_[it.immediate].use == Use::unset) ||
                (it.op == Op::load && (it.region == region::own || it.region == region::shared)) ||
                (hands_on && std::ranges::any_of(it.operands, [&](Ref ref) { return may_be_unset_[ref]; })));
        }
        return may_be_unset_[word.ref];
    }

    void tag_unset(Words& words, const VariablePath& path, const Instruction& in, const char* what) {
        for (uint32_t i = 0; i < words.size(); ++i) {
            if (!may_be_unset(words[i])) continue;
            const std::string name = quoted_name(paths_.leaf_of(path, i).name);
            words[i] =
                builder_.tag(add({Use::read, cause_at(in, UndefinedKind::uninitialised_read, name + what)}), words[i]);
        }
    }

    void hand_on_outputs(const Instruction& in) {
        for (const Id output : outputs_) {
            const std::optional<uint32_t> variable = t_[output].pointer->variable;
            if (!variable) continue;
            Words words = *t_.variables[*variable];
            tag_unset(words, paths_.of(output), in, " is put out before all of it has a value");
            t_.variables[*variable] = std::make_shared<const Words>(std::move(words));
        }
    }

    // Memory and images.

    void note_memory_access(const Instruction& in, Id id) {
        const Pointer* const pointer = t_[id].pointer.get();
        if (pointer == nullptr || pointer->variable || pointer->never_changes) return;
        const std::string name = paths_.of(pointer->texel != nullptr ? (*pointer->texel)[0] : id).name;
        builder_.probe(add({.use = Use::access,
                            .cause = cause_at(in, {}, quoted_name(name)),
                            .may_race = in.opcode != spv::OpAtomicLoad}),
                       t_.mask, builder_.bits(0));
    }

    void note_image_access(const Instruction& in) {
        const std::string& name = names_[in[0]];
        // OpenGL promises zeros for a load outside a storage image.
        const bool checks_texel = in.opcode == spv::OpImageFetch || (in.opcode == spv::OpImageRead && !t_.is_opengl());
        builder_.probe(add({.use = Use::access,
                            .cause = cause_at(in, {}, name.empty() ? "an image" : quoted_name(name)),
                            .checks_texel = checks_texel,
                            .may_race = true}),
                       t_.mask, t_.has_derivatives ? parted_lanes() : builder_.bits(0));
    }

    Word parted_lanes() { return apply(Function::any_in_quad, ~t_.mask | builder_.read(killed_)); }

    Word out_of_range(const Object& object) {
        const Pointer& pointer = *object.pointer;
        Word outside = ~object.words[Pointer::in_range];
        if (pointer.texel != nullptr || pointer.variable) return outside;
        // An array that goes to its buffer's end is as long as that buffer allows.
        uint32_t end = 0;
        pointer.layout->for_each_word(pointer.offset, [&](uint32_t at, NumberType) { end = std::max(end, at + 4); });
        for (uint32_t index = 0; index < pointer.regions.size(); ++index) {
            const Word is_this = same_bits(object.words[Pointer::block], index);
            if (pointer.regions[index] < region::first_slot || is_this.is_constant(0)) continue;
            const Word size =
                builder_.call({.kind = Call::Kind::memory_size, .region = pointer.regions[index]}, {}, 1)[0];
            outside = outside | (is_this & less_unsigned(size, plus(object.words[Pointer::moved], end)));
        }
        return outside;
    }

    void after_load(const Instruction& in) {
        const VariablePath path = paths_.of(in[0]);
        if (path.type->has_handles) {
            names_[in.result] = path.name;
            return;
        }
        Words words = t_.words(in.result);
        tag_unset(words, path, in, " is read before it has a value");
        // Tessera's own includes count on the zeros of a buffer that is not there.
        const Word outside = path.name.starts_with("tessera_") ? builder_.bits(0) : out_of_range(t_[in[0]]);
        taint(words, {outside},
              cause_at(in, UndefinedKind::index_out_of_range, quoted_array(path) + " is read out of range"));
        t_.define(in, std::move(words));
    }

    /// On a GPU such a write may land anywhere.
    void after_store(const Instruction& in) {
        const Object object = t_[in[0]];
        const Word outside = out_of_range(object);
        if (outside.is_constant(0)) return;
        const VariablePath path = paths_.of(in[0]);
        Cause cause = cause_at(in, UndefinedKind::index_out_of_range, quoted_array(path) + " is written out of range");
        if (!object.pointer->variable) {
            builder_.probe(add({Use::output_if, std::move(cause)}), outside, t_.writing_lanes());
        } else if (!path.type->has_handles) {
            Words words = *t_.variables[*object.pointer->variable];
            taint(words, {outside}, std::move(cause));
            t_.variables[*object.pointer->variable] = std::make_shared<const Words>(std::move(words));
        }
    }

    // Noise of the kind fract(sin(x) * 43758.5453) keeps only those digits of a sine that no API promises.

    void follow_sines(const Instruction& in) {
        const bool is_function = in.opcode == spv::OpExtInst;
        if (is_function && (in[1] == GLSLstd450Sin || in[1] == GLSLstd450Cos)) {
            const Words sines = t_.words(in.result), angles = t_.words(in[2]);
            for (size_t i = 0; i < sines.size(); ++i) angles_[sines[i].ref] = angles[i];
            return;
        }
        const bool is_fract = is_function && in[1] == GLSLstd450Fract;
        if (!is_fract && in.opcode != spv::OpFMod && in.opcode != spv::OpFRem) return;
        const Words numbers = t_.words(in[is_fract ? 2 : 0]);
        const Words periods = is_fract ? Words(numbers.size(), builder_.number(1)) : t_.words(in[1]);
        taint_result(in,
                     {UndefinedKind::magnified_sine, "noise from the last digits of a sine",
                      each([&](Word x, Word period) { return magnifies(x, abs(period), 3); }, numbers, periods), true});
    }

    /// The lanes in which x is a large multiple of a sine, or a short sum with one. A large angle is its own cause.
    Word magnifies(Word x, Word period, int depth) {
        Word lanes = builder_.bits(0);
        const Op op = builder_[x].op;
        const bool is_sum = (op == Op::add || op == Op::subtract) && depth > 0;
        for (size_t side = 0; side < 2 && (is_sum || op == Op::multiply); ++side) {
            const Word operand = builder_.operand(x, side), factor = builder_.operand(x, 1 - side);
            if (is_sum) {
                lanes = lanes | magnifies(operand, period, depth - 1);
            } else if (const auto angle = angles_.find(operand.ref); angle != angles_.end()) {
                lanes = lanes | ((period * least_magnification <= abs(factor)) & (abs(angle->second) <= largest_angle));
            }
        }
        return lanes;
    }

    Translation& t_;
    Builder& builder_;
    std::vector<Hazard>& hazards_;
    VariablePaths paths_;
    Word killed_;  ///< A variable of the wide code.
    std::vector<Id> outputs_;
    const Instruction* last_return_ = nullptr;
    std::vector<bool> may_be_unset_{false};      ///< For each operation.
    std::unordered_map<Id, std::string> names_;  ///< Of the images that were loaded.
    std::unordered_map<Ref, Word> angles_;       ///< Of the sines.
};

}  // namespace

std::unique_ptr<Instrument> hazard_probes(Translation& translation, std::vector<Hazard>& hazards) {
    return std::make_unique<HazardProbes>(translation, hazards);
}

}  // namespace tessera::spirv
