// The lines that single invocations of a source shader run, with their variables.
#pragma once

#include <mutex>

#include "raster/spirv/debug/whereabouts.h"

namespace tessera::spirv {

/// A number, a vector or a matrix.
struct TracedVariable {
    std::string name;
    NumberType type{};
    uint32_t rows = 1;
    bool is_written = false;
    std::vector<uint32_t> words{};
};

struct TracedLine {
    SourceLine line;
    std::string function;
    std::vector<TracedVariable> variables{};  ///< In the order in which it first read them, or wrote them.
    bool discards = false;
};

struct LineTrace {
    static constexpr size_t most_lines = 10'000;

    spv::ExecutionModel stage{};
    InvocationId id{};
    std::vector<TracedLine> lines{};
    bool is_cut_short = false;
};

class LineTracer {
public:
    using Wanted = std::function<bool(const InvocationId&)>;

    /// The tracer must outlive it.
    std::shared_ptr<Observer> observer(spv::ExecutionModel stage, Wanted wanted);

    /// Any thread may call this.
    void add(LineTrace trace);
    /// Those since the last call, in the order of the stages and their ids. An invocation that ran twice comes once.
    std::vector<LineTrace> take();

private:
    std::mutex mutex_;
    std::vector<LineTrace> traces_;
};

}  // namespace tessera::spirv
