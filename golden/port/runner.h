#pragma once

#include <tessera/golden/run_files.h>

#include "golden/port/programs.h"

namespace tessera::port {

/// Runs a command list through OpenGL. Everything is uploaded and compiled up front, so that `run` only draws.
/// It needs a current Context, and the list must outlive it. Throws for what it has no counterpart of.
class Runner {
public:
    /// `glsl_folder` is by default the one in the source tree.
    explicit Runner(const CommandList& list, const std::filesystem::path& glsl_folder = {});

    /// Returns when the driver has finished.
    void run() const;
    /// Runs it, and writes the folder that `tessera compare` holds against that of `tessera inspect --dump`.
    void run_and_dump(const std::filesystem::path& folder, const RunFiles& run_files = {});
    Image read_back(const Image& image) { return resources_.read_back(image, {}); }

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

    const CommandList& list_;
    Resources resources_;
    Programs programs_;
    Steps steps_;
    std::vector<size_t> steps_after_;  ///< How many there are after each command.

    command::SetTargets targets_;
    GLuint framebuffer_ = 0;
    Vec2i target_size_;
    std::optional<RenderState> state_;  ///< As the steps so far leave it, so that none is set twice.
};

}  // namespace tessera::port
