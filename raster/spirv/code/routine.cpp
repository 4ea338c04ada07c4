#include "raster/spirv/code/routine.h"

#include <algorithm>
#include <cassert>

namespace tessera::spirv {
namespace {

bool makes_value(Op op) {
    return is_arithmetic(op) || op == Op::load || op == Op::load_once || op == Op::result || op == Op::variable ||
           op == Op::read || op == Op::tag;
}

class Placer {
public:
    explicit Placer(const WideCode& code)
        : code_(code), locations_(code.operations.size()), ends_(code.operations.size()) {}

    Routine run() {
        place_fixed_values();
        find_ends();
        std::vector<std::vector<Ref>> ending(in_batch_.size());
        for (const Ref ref : in_batch_) {
            if (makes_value(code_.operations[ref].op)) ending[ends_[ref]].push_back(ref);
        }
        std::vector<uint32_t> free_words;
        for (uint32_t position = 0; position < in_batch_.size(); ++position) {
            const Ref ref = in_batch_[position];
            if (makes_value(code_.operations[ref].op)) {
                if (free_words.empty()) free_words.push_back(routine_.frame_words++);
                locations_[ref] = {Area::frame, free_words.back()};
                free_words.pop_back();
            }
            routine_.for_each_batch.push_back(step_of(ref, position));
            for (const Ref ended : ending[position]) free_words.push_back(locations_[ended].index);
        }
        link_jumps();
        return std::move(routine_);
    }

private:
    void place_fixed_values() {
        for (const Ref ref : code_.order) {
            if (code_.operations[ref].op != Op::constant) continue;
            locations_[ref] = {Area::uniform, routine_.uniform_words++};
            routine_.constants.push_back(code_.operations[ref].immediate);
        }
        for (const Ref ref : code_.order) {
            const Operation& operation = code_.operations[ref];
            if (operation.op == Op::input) {
                locations_[ref] = {static_cast<Area>(operation.region), operation.immediate};
            } else if (!operation.is_uniform) {
                in_batch_.push_back(ref);
            } else if (operation.op != Op::constant) {
                locations_[ref] = {Area::uniform, routine_.uniform_words++};
                routine_.for_each_draw.push_back(step_of(ref, UINT32_MAX));
            }
        }
    }

    /// A value ends with its last use or, if that is in a loop which began after the value was made, with that loop.
    void find_ends() {
        std::vector<uint32_t> starts(code_.operations.size(), UINT32_MAX);
        struct OpenLoop {
            uint32_t start;
            std::vector<Ref> outer_values{};
        };
        std::vector<OpenLoop> loops;
        const auto use = [&](Ref ref, uint32_t position) {
            if (starts[ref] == UINT32_MAX) return;
            ends_[ref] = position;
            const auto outermost = std::ranges::upper_bound(loops, starts[ref], {}, &OpenLoop::start);
            if (outermost != loops.end()) outermost->outer_values.push_back(ref);
        };
        for (uint32_t position = 0; position < in_batch_.size(); ++position) {
            const Operation& operation = code_.operations[in_batch_[position]];
            starts[in_batch_[position]] = ends_[in_batch_[position]] = position;
            for (const Ref operand : operation.operands) use(operand, position);
            if (operation.op == Op::assign) use(operation.immediate, position);
            if (operation.op == Op::loop_begin) loops.push_back({position});
            if (operation.op != Op::loop_end) continue;
            for (const Ref ref : loops.back().outer_values) ends_[ref] = position;
            loops.pop_back();
        }
    }

    Step step_of(Ref ref, uint32_t position) const {
        const Operation& operation = code_.operations[ref];
        Step step{.op = operation.op,
                  .region = operation.region,
                  .immediate = operation.immediate,
                  .result = locations_[ref]};
        for (const Ref operand : operation.operands) {
            if (operand == 0) break;
            // What a loop's last step reads may be needed again in its next turn.
            const bool is_last_use = ends_[operand] == position && position != 0 && operation.op != Op::loop_end;
            if (is_last_use) step.last_uses |= 1 << step.operand_count;
            step.operands[step.operand_count++] = locations_[operand];
        }
        switch (operation.op) {
            case Op::output: step.result = {static_cast<Area>(operation.region), operation.immediate}; break;
            case Op::argument: step.result = {Area::frame, operation.immediate}; break;
            case Op::result: step.operands[step.operand_count++] = {Area::frame, operation.immediate}; break;
            case Op::assign: step.result = locations_[operation.immediate]; break;
            case Op::variable:
            case Op::read: break;
            default: return step;
        }
        step.op = Op::copy;
        return step;
    }

    void link_jumps() {
        std::vector<Step>& steps = routine_.for_each_batch;
        std::vector<uint32_t> open;
        for (uint32_t index = 0; index < steps.size(); ++index) {
            const Op op = steps[index].op;
            if (op == Op::skip_begin || op == Op::loop_begin) open.push_back(index);
            if (op == Op::skip_end) steps[open.back()].immediate = index;
            if (op == Op::loop_end) steps[index].immediate = open.back();
            if (op == Op::skip_end || op == Op::loop_end) open.pop_back();
        }
        assert(open.empty());
    }

    const WideCode& code_;
    std::vector<Location> locations_;
    std::vector<Ref> in_batch_;
    std::vector<uint32_t> ends_;  ///< Of each value, as a position in `in_batch_`.
    Routine routine_;
};

}  // namespace

Routine routine_of(const WideCode& code) {
    Routine routine = Placer(code).run();
    routine.calls = code.calls;
    routine.tables = code.tables;
    routine.places = code.places;
    routine.shared_bytes = code.shared_bytes;
    routine.own_bytes = code.own_bytes;
    routine.observer = code.observer;
    return routine;
}

}  // namespace tessera::spirv
