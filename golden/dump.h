// Dump folders: every target after each pass. A port that runs a CommandList can write one too, and compare the two.
#pragma once

#include <filesystem>
#include <functional>

#include <tessera/golden/compare.h>
#include <tessera/raster/command_list.h>

namespace tessera {

/// A run of clears and draws with the same targets within one sample, or a single copy, resolve or dispatch.
struct FramePass {
    size_t number = 0;
    size_t first = 0, last = 0;  ///< The numbers of its commands.
    std::string name{};          ///< The samples that it lies in, joined by " / ", or else what it does.
    std::vector<Attachment> written{};
};

TESSERA_API std::vector<FramePass> passes_of(const CommandList& list);

/// Gives one part of an image as it now stands: flat, in its own format with any stencil, and resolved.
using ReadTarget = std::function<Image(const Image& target, Subresource part)>;

/// Makes the folder, and takes an earlier dump's passes out of it.
TESSERA_API void begin_dump(const std::filesystem::path& folder);
/// Writes what the pass has written. Returns the files' names, which start with its number.
TESSERA_API std::vector<std::string> dump_pass(const CommandList& list, const FramePass& pass,
                                               const std::filesystem::path& folder, const ReadTarget& read);

struct DumpComparison {
    size_t files_compared = 0;
    /// The first file that does not match, in the order of the frame; and the first that only one folder has.
    std::string first_different{}, first_missing{};
    bool missing_from_actual = true;
    Comparison comparison{};  ///< Of `first_different`.

    bool matches() const { return first_different.empty() && first_missing.empty(); }
    TESSERA_API std::string summary() const;
    TESSERA_API std::string json(const std::vector<std::string>& hints = {}) const;
};

/// The mask is used for the images of its size. Throws if a folder holds no pass.
TESSERA_API DumpComparison compare_dumps(const std::filesystem::path& expected, const std::filesystem::path& actual,
                                         const CompareOptions& options = {});

}  // namespace tessera
