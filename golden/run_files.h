// What keeps a run from overwriting its own inputs.
#pragma once

#include <filesystem>
#include <memory>

#include <tessera/core/export.h>

namespace tessera {

/// While it lives, it notes every input that Tessera reads in this process: scenes, models, their buffers, materials
/// and textures, masks, and shaders with their includes. Make one first, load, then claim each output, and only then
/// write. A file is the same by whichever path, link or hard link it is reached. Any thread may use it.
class TESSERA_API RunFiles {
public:
    RunFiles();
    ~RunFiles();
    RunFiles(const RunFiles&) = delete;
    RunFiles& operator=(const RunFiles&) = delete;

    /// For an input that Tessera has not read, or not yet.
    void add_input(const std::filesystem::path& file);
    bool has_read(const std::filesystem::path& file) const;

    /// Throws an Error that names the file if it is an input, is claimed already, or is read-only.
    void check_output(const std::filesystem::path& file) const;
    /// The same, and no other output may then be this file. An empty path stands for no output.
    void claim_output(const std::filesystem::path& file);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tessera
