#pragma once

#include <tessera/golden/run_files.h>

#include "golden/port/draw_state.h"
#include "golden/port/source_programs.h"

namespace tessera::port {

/// Runs a command list through OpenGL. Everything is uploaded and compiled up front, so that `run` only draws.
/// It needs a current Context, and the list must outlive it. Throws for what it has no counterpart of.
class Runner {
public:
    /// `glsl_folder` has the GLSL of users' functors, and may replace the built-in files.
    explicit Runner(const CommandList& list, const std::filesystem::path& glsl_folder = {});

    /// Returns when the driver has finished.
    void run() const;
    /// Runs it, and writes the folder that `tessera compare` holds against that of `tessera inspect --dump`.
    void run_and_dump(const std::filesystem::path& folder, const RunFiles& run_files = {});
    Image read_back(const Image& image) { return resources_.read_back(image, {}); }
    Buffer read_back(const Buffer& buffer) { return resources_.read_back(buffer); }

private:
    void prepare(const command::SetTargets& targets);
    void prepare(const command::SetViewport& set);
    void prepare(const command::SetScissor& set);
    void prepare(const command::Clear& clear);
    void prepare(const command::Draw& draw);
    void prepare(const command::Dispatch& dispatch);
    void prepare(const command::Copy& copy);
    void prepare(const command::Resolve& resolve);
    void prepare(const command::GenerateMips& generate);
    void prepare(const command::CopyBuffer& copy);

    /// Returns the vertex array. `afterwards` is for `finish_writes`.
    GLuint bind_program(const SourcePrograms::Use& use, Vec2i target_size, Steps& afterwards);
    /// Makes what a draw or dispatch has written to buffers and images visible to all that follows.
    void finish_writes(Handle<Constants> constants, const Steps& afterwards);
    void note_targets_changed();

    const CommandList& list_;
    Resources resources_;
    TextureCopies copies_;
    Programs programs_;
    SourcePrograms sources_;
    Steps steps_;
    std::vector<size_t> steps_after_;  ///< How many there are after each command.

    command::SetTargets targets_;
    GLuint framebuffer_ = 0;
    Vec2i target_size_;
    std::optional<RenderState> state_;  ///< As the steps so far leave it, so that none is set twice.
    std::optional<Assembly> assembly_;
    float bias_steps_ = 0;  ///< Is measured when it is first needed.
};

}  // namespace tessera::port
