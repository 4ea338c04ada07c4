#pragma once

#include "raster/work/draw_constants.h"

namespace tessera {

/// What one stage of one draw or dispatch reads.
struct StageBindings {
    DrawConstants constants;
    const void* const* resources = nullptr;
};

/// A worker's memory for the stage that it is running.
struct StageMemory {
    struct alignas(64) Line {
        std::byte bytes[64];
    };

    std::vector<std::byte> uniforms;
    std::vector<Line> scratch;
};

/// One thread's calls of one stage, for the batches of one draw or dispatch.
class StageCall {
public:
    StageCall(const Program& program, const Stage& stage, const StageBindings& bindings, const LaunchFacts& launch,
              StageMemory& memory)
        : program_(program), run_(stage.run), module_(stage.module.get()) {
        const size_t lines = (stage.scratch_bytes + sizeof(StageMemory::Line) - 1) / sizeof(StageMemory::Line);
        if (memory.scratch.size() < lines) memory.scratch.resize(lines);
        context_ = {.uniforms = bindings.constants.assemble(memory.uniforms),
                    .resources = bindings.resources,
                    .scratch = reinterpret_cast<std::byte*>(memory.scratch.data()),
                    .launch = launch};
        if (stage.begin != nullptr) stage.begin(module_, context_);
    }

    TESSERA_INLINE void run(uint32_t live_lanes, void* built_ins, void* inputs = nullptr, void* outputs = nullptr) {
        context_.live_lanes = live_lanes;
        context_.built_ins = built_ins;
        context_.inputs = inputs;
        context_.outputs = outputs;
        try {
            run_(module_, context_);
        } catch (const Error& error) {
            rethrow_with_place(error);
        }
    }

private:
    [[noreturn, gnu::noinline, gnu::cold]] void rethrow_with_place(const Error& error) const {
        if (!error.place().empty()) throw;
        throw Error({{}, "the shader \"" + program_.name + '"'}, error.cause());
    }

    const Program& program_;
    Stage::Function run_;
    const void* module_;
    StageContext context_;
};

}  // namespace tessera
