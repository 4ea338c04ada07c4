// Inlines functions, and turns their branches and loops into masks. Blocks are laid end to end, each after all that
// can lead to it. A block that fewer lanes come to is skipped if none do, and so is all that lies behind it.
#include <fmt/core.h>

#include "raster/spirv/run/observer.h"
#include "raster/spirv/translate/instrument.h"
#include "raster/spirv/translate/memory.h"

namespace tessera::spirv {
namespace {

constexpr uint32_t function_end = ControlFlow::none;

/// What all the inlined calls of one stage share.
struct Inlining {
    Translation& translation;
    Word loop_turns;  ///< A variable of the wide code, with each lane's count.
    Word killed;      ///< Another, with the lanes that go on after their end, for the sake of derivatives alone.
    bool has_killed = false;
    int depth = 0;
    std::vector<std::unique_ptr<Instrument>> instruments{};
};

class InlinedCall {
public:
    InlinedCall(Inlining& inlining, Id function)
        : inlining_(inlining),
          t_(inlining.translation),
          builder_(t_.builder),
          body_(t_.module.function(function)),
          flow_(t_.flows.of(function)) {}

    /// Returns the result's words. Afterwards the mask has the lanes that returned.
    Words run(const std::vector<Object>& arguments) {
        if (arguments.size() != body_.parameters.size()) throw Error("a call has the wrong number of arguments");
        Scope scope;
        for (size_t i = 0; i < arguments.size(); ++i) scope.objects[body_.parameters[i]] = arguments[i];
        Scope* const caller = std::exchange(t_.scope, &scope);
        result_ = t_.add_variable(t_.zeros(t_.types[body_.result_type]));
        for (const auto& [id, type] : flow_.kept) scope.kept[id] = t_.add_variable(t_.zeros(t_.types[type]));

        const Variables at_start = t_.variables;
        whole_ = t_.mask;
        edges_.push_back({0, t_.mask, t_.variables});
        translate_tree(0, t_.mask);
        if (!arrive_at(function_end)) {
            t_.mask = builder_.bits(0);
            t_.variables = at_start;
        }
        if (!edges_.empty()) throw Error("a function's branches are not structured");

        Words result = *t_.variables[result_];
        t_.variables.resize(result_);
        t_.scope = caller;
        return result;
    }

private:
    /// Takes the edges to a block out of those that wait.
    std::vector<Edge> take_edges(uint32_t target) {
        builder_.spend(edges_.size() / 16);
        const auto others = std::stable_partition(edges_.begin(), edges_.end(),
                                                  [&](const Edge& edge) { return edge.target != target; });
        std::vector<Edge> taken(std::make_move_iterator(others), std::make_move_iterator(edges_.end()));
        edges_.erase(others, edges_.end());
        return taken;
    }

    /// Returns false if no lane can ever come to it.
    bool arrive_at(uint32_t block) {
        const std::vector<Edge> edges = take_edges(block);
        if (edges.empty()) return false;
        Edge all = merged(t_, edges);
        t_.mask = all.mask;
        t_.variables = std::move(all.variables);
        for (const auto& instrument : inlining_.instruments) {
            if (edges.size() > 1) instrument->rejoin(whole_, edges_);
        }
        return true;
    }

    /// Translates a block and its descendants. `outer_mask` has already been found not to be empty.
    void translate_tree(uint32_t block, Word outer_mask) {
        if (++inlining_.depth > deepest_nesting) throw Error("branches, loops and calls nest too deep");
        std::vector<Word> skips;
        // Each last child is taken in this loop, so that a long row of branches needs no deep recursion.
        while (block != ControlFlow::none && arrive_at(block)) {
            if (!t_.mask.is(outer_mask)) {
                outer_mask = skips.emplace_back(t_.mask);
                builder_.begin_skip(outer_mask);
            }
            const ControlFlow::Node& node = flow_.nodes[block];
            std::span children(node.children);
            const bool goes_on = !children.empty() && (!node.heads_loop || children.back() == node.merge);
            const uint32_t next = goes_on ? children.back() : ControlFlow::none;
            children = children.first(children.size() - (goes_on ? 1 : 0));
            if (node.heads_loop) {
                translate_loop(block, children);
            } else {
                translate_block(block);
                for (const uint32_t child : children) translate_tree(child, outer_mask);
            }
            block = next;
        }
        for (; !skips.empty(); skips.pop_back()) end_skip(skips.back());
        --inlining_.depth;
    }

    void end_skip(Word mask) {
        builder_.end_skip();
        builder_.spend(edges_.size() / 16);
        // A mask that was computed in there is no mask at all if that was skipped.
        for (Edge& edge : edges_) {
            if (!builder_.is_always_computed(edge.mask)) edge.mask = edge.mask & mask;
        }
    }

    /// The numbers of the variables that change within a loop.
    std::set<uint32_t> changed_in(uint32_t header) {
        std::set<uint32_t> changed;
        for (const Id id : flow_.nodes[header].changes) {
            if (t_.scope->kept.contains(id)) {
                changed.insert(t_.scope->kept[id]);
            } else if (t_.scope->objects.contains(id) || t_.globals.objects.contains(id)) {
                const std::shared_ptr<const Pointer> pointer = t_[id].pointer;
                if (pointer && pointer->variable) changed.insert(*pointer->variable);
            }
        }
        return changed;
    }

    void translate_loop(uint32_t header, std::span<const uint32_t> body) {
        const Word entering = t_.mask, looping = builder_.variable(entering);
        const int discards_before = t_.discards;
        std::vector<Edge> waiting = std::exchange(edges_, {});
        std::map<uint32_t, Words> carried;
        for (const uint32_t variable : changed_in(header))
            carried[variable] = each([&](Word initial) { return builder_.variable(initial); }, *t_.variables[variable]);

        builder_.begin_loop();
        const Word in_this_turn = t_.mask = builder_.read(looping);
        const Word around = std::exchange(whole_, in_this_turn);
        for (const auto& [variable, words] : carried)
            t_.variables[variable] =
                std::make_shared<const Words>(each([&](Word word) { return builder_.read(word); }, words));
        translate_block(header);
        for (const uint32_t child : body) translate_tree(child, in_this_turn);

        const std::vector<Edge> back = take_edges(header);
        std::vector<LoopExit> exits;
        while (!edges_.empty()) exits.emplace_back(t_, take_edges(edges_.front().target));
        Word going_on = builder_.bits(0);
        if (!back.empty()) {
            const Edge again = merged(t_, back);
            for (const auto& [variable, words] : carried) {
                for (size_t i = 0; i < words.size(); ++i) builder_.assign(words[i], (*again.variables[variable])[i]);
            }
            going_on = with_turn_counted(without_lone_helpers(again.mask));
            builder_.assign(looping, going_on);
        }
        builder_.end_loop(going_on);
        const std::vector<Instruction>& instructions = body_.blocks[header].instructions;
        builder_.fail(less_signed(uint32_t{max_loop_turns}, builder_.read(inlining_.loop_turns)),
                      t_.module.place_of(instructions.back()));

        whole_ = around;
        edges_ = std::move(waiting);
        for (const LoopExit& exit : exits) edges_.push_back(exit.after_loop());
        if (exits.size() == 1 && t_.discards == discards_before) edges_.back().mask = entering;
    }

    /// A killed lane may be in a loop that only its discard would have ended. It stays as long as it is of use.
    Word without_lone_helpers(Word lanes) {
        if (!inlining_.has_killed) return lanes;
        return lanes & apply(Function::any_in_quad, lanes & ~builder_.read(inlining_.killed));
    }

    Word with_turn_counted(Word lanes) {
        const Word turns = minus(builder_.read(inlining_.loop_turns), lanes);  // A lane of a mask is -1.
        builder_.assign(inlining_.loop_turns, turns);
        return lanes & ~less_signed(uint32_t{max_loop_turns}, turns);
    }

    void translate_block(uint32_t block) {
        const std::vector<Instruction>& instructions = body_.blocks[block].instructions;
        for (const Instruction& instruction : instructions) {
            t_.module.at(instruction, [&] {
                for (const auto& instrument : inlining_.instruments) instrument->before(instruction);
                if (&instruction == &instructions.back()) return leave(block, instruction);
                translate(block, instruction);
                for (const auto& instrument : inlining_.instruments) instrument->after(instruction);
            });
        }
    }

    void translate(uint32_t block, const Instruction& in) {
        switch (in.opcode) {
            case spv::OpSelectionMerge:
            case spv::OpLoopMerge:
            case spv::OpMemoryBarrier: break;  // Every write is seen at once.
            case spv::OpControlBarrier:
                if (t_.model == spv::ExecutionModelGLCompute || t_.model == spv::ExecutionModelTessellationControl)
                    builder_.barrier();
                break;
            case spv::OpEmitVertex:
            case spv::OpEmitStreamVertex: tell_sink(in, Call::Kind::emit); break;
            case spv::OpEndPrimitive:
            case spv::OpEndStreamPrimitive: tell_sink(in, Call::Kind::end_strip); break;
            case spv::OpPhi: t_.define(in, *t_.variables[t_.scope->kept.at(in.result)]); break;
            case spv::OpDemoteToHelperInvocation: discard(); break;
            case spv::OpIsHelperInvocationEXT:
                t_.define(in, {~builder_.input(Area::frame, exchange::live) | builder_.read(t_.discarded)});
                break;
            case spv::OpFunctionCall: {
                std::vector<Object> arguments;
                for (size_t i = 1; i < in.size(); ++i) arguments.push_back(t_[in[i]]);
                t_.define(in, InlinedCall(inlining_, in[0]).run(arguments));
                break;
            }
            case spv::OpExtInst: translate_glsl_function(t_, in); break;
            case spv::OpVariable:
                // Edges that already wait would lack it.
                if (block != 0) throw Error("a variable is declared after its function's first block");
                define_private(t_, in, flow_.partly_written.contains(in.result));
                break;
            default:
                if (translate_arithmetic(t_, in) || translate_composite(t_, in) || translate_memory(t_, in) ||
                    translate_image(t_, in))
                    break;
                throw Error(fmt::format("Tessera does not support SPIR-V's instruction with opcode {}", in.opcode));
        }
    }

    /// Only the first stream reaches the rasterizer, and Tessera records none.
    void tell_sink(const Instruction& in, Call::Kind kind) {
        if (!t_.write_vertex) throw Error("only a geometry stage can emit vertices");
        if (in.size() > 0 && t_.constant(in[0]) != 0) return;
        if (kind == Call::Kind::emit) t_.write_vertex();
        builder_.call({.kind = kind}, std::array{Builder::Argument{exchange::lanes, t_.mask}}, 0);
    }

    void discard() {
        builder_.assign(t_.discarded, builder_.read(t_.discarded) | t_.mask);
        ++t_.discards;
    }

    void leave(uint32_t block, const Instruction& in) {
        switch (in.opcode) {
            case spv::OpBranch: return go(block, flow_.block_of(in[0]), t_.mask);
            case spv::OpBranchConditional:
                go(block, flow_.block_of(in[1]), t_.mask & t_.word(in[0]));
                return go(block, flow_.block_of(in[2]), t_.mask & ~t_.word(in[0]));
            case spv::OpSwitch: {
                Word left = t_.mask;
                for (size_t i = 2; i < in.size(); i += 2) {
                    const Word matches = same_bits(t_.word(in[0]), in[i]);
                    go(block, flow_.block_of(in[i + 1]), left & matches);
                    left = left & ~matches;
                }
                return go(block, flow_.block_of(in[1]), left);
            }
            case spv::OpKill:
            case spv::OpTerminateInvocation:
                discard();
                if (!t_.has_derivatives) return;
                // Their neighbours' derivatives need the lanes to go on, as if they had only left the branch.
                builder_.assign(inlining_.killed, builder_.read(inlining_.killed) | t_.mask);
                inlining_.has_killed = true;
                return go(block, flow_.nodes[block].way_out, t_.mask);
            case spv::OpReturnValue: set_variable(t_.variables, result_, t_.words(in[0])); [[fallthrough]];
            case spv::OpReturn:
            case spv::OpUnreachable: return go(block, function_end, t_.mask);
            default: throw Error("a block does not end with a branch");
        }
    }

    static void set_variable(Variables& variables, uint32_t variable, Words words) {
        if (words.size() != variables[variable]->size()) throw Error("a value has the wrong type");
        variables[variable] = std::make_shared<const Words>(std::move(words));
    }

    void go(uint32_t from, uint32_t target, Word mask) {
        if (mask.is_constant(0)) return;
        builder_.spend(1 + t_.variables.size() / 16);
        Edge edge{target, mask, t_.variables};
        for (size_t next = 0; target != function_end && next < body_.blocks[target].instructions.size(); ++next) {
            const Instruction& phi = body_.blocks[target].instructions[next];
            if (phi.opcode != spv::OpPhi) break;
            builder_.spend(phi.size() / 16);
            for (size_t i = 0; i < phi.size(); i += 2) {
                if (phi[i + 1] == body_.blocks[from].label)
                    set_variable(edge.variables, t_.scope->kept.at(phi.result), t_.words(phi[i]));
            }
        }
        edges_.push_back(std::move(edge));
    }

    Inlining& inlining_;
    Translation& t_;
    Builder& builder_;
    const FunctionBody& body_;
    const ControlFlow& flow_;
    uint32_t result_ = 0;      ///< The variable that holds it, which is the first of this call's.
    std::vector<Edge> edges_;  ///< That wait for their blocks.
    Word whole_;               ///< The lanes of this call or, in a loop, of this turn.
};

}  // namespace

void translate_entry_point(Translation& translation) {
    Builder& builder = translation.builder;
    Inlining inlining{translation, builder.variable(builder.bits(0)), builder.variable(builder.bits(0))};
    const SpirvModule& source = translation.module.source();
    if (source.rounds_to_half) inlining.instruments.push_back(half_precision(translation));
    if (source.observer) inlining.instruments.push_back(source.observer->instrument(translation));
    builder.code().observer = source.observer;

    for (const auto& instrument : inlining.instruments) instrument->begin();
    InlinedCall(inlining, translation.entry.function).run({});
    for (const auto& instrument : inlining.instruments) instrument->end();
}

}  // namespace tessera::spirv
