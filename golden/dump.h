// Dump folders: every target and buffer after each pass. A port that runs a CommandList can write one too, and compare
// the two.
#pragma once

#include <filesystem>
#include <functional>

#include <tessera/golden/buffers.h>
#include <tessera/golden/compare.h>
#include <tessera/golden/run_files.h>
#include <tessera/raster/command_list.h>

namespace tessera {

/// A run of clears and draws with the same targets within one sample, or a single copy, resolve or dispatch.
struct FramePass {
    /// Counts the passes that write images. One that writes only buffers has the number of the next that does.
    size_t number = 0;
    size_t first = 0, last = 0;  ///< The numbers of its commands.
    std::string name{};          ///< The samples that it lies in, joined by " / ", or else what it does.
    std::vector<Attachment> written{};
    std::vector<Handle<Buffer>> written_buffers{};
    size_t turn = 1;  ///< Among the passes of its number, from 1.
};

TESSERA_API std::vector<FramePass> passes_of(const CommandList& list);

/// Gives one part of an image as it now stands: flat, in its own format with any stencil, and resolved.
using ReadTarget = std::function<Image(const Image& target, Subresource part)>;
/// Gives a buffer as it now stands.
using ReadBuffer = std::function<Buffer(const Buffer& buffer)>;

/// The names of a pass's files, which start with its number.
TESSERA_API std::vector<std::string> dump_names(const CommandList& list, const FramePass& pass);

/// Makes the folder, and takes an earlier dump out of it. Throws, before it changes anything, if a file that Tessera
/// did not write has one of the `names` that are to be written, or if the run reads a file that would go.
TESSERA_API void begin_dump(const std::filesystem::path& folder, const std::vector<std::string>& names = {},
                            const RunFiles& run_files = {});
/// Writes what the pass has written, and returns the files' names. Without `read_buffer`, buffers are left out.
TESSERA_API std::vector<std::string> dump_pass(const CommandList& list, const FramePass& pass,
                                               const std::filesystem::path& folder, const ReadTarget& read,
                                               const ReadBuffer& read_buffer = {});

struct DumpComparison {
    size_t files_compared = 0;
    /// The first file that does not match, in the order of the frame; and the first that only one folder has.
    std::string first_different{}, first_missing{};
    bool missing_from_actual = true;
    /// Of `first_different`, if that is an image; or else of that buffer.
    Comparison comparison{};
    std::optional<BufferComparison> buffer_comparison{};
    /// One dump has buffers, but the other was written by something that leaves them out.
    bool buffers_left_out = false;
    std::vector<std::string> undone{};  ///< The faults that were taken out of `first_different`.

    bool matches() const { return first_different.empty() && first_missing.empty(); }
    TESSERA_API std::string summary() const;
    TESSERA_API std::string json(const std::vector<std::string>& hints = {}) const;
};

/// The names of the passes' files that a folder holds, in the order of the frame.
TESSERA_API std::vector<std::string> files_of_dump(const std::filesystem::path& folder);

/// The mask is used for the images of its size, and `undo` is as for `undo_faults`. Throws if a folder holds no pass.
TESSERA_API DumpComparison compare_dumps(const std::filesystem::path& expected, const std::filesystem::path& actual,
                                         const CompareOptions& options = {}, const std::vector<std::string>& undo = {});

}  // namespace tessera
