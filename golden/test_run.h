// Golden-image tests: each scene is rendered, and compared with the images that were accepted for it.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include <tessera/golden/compare.h>
#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/scene.h>
#include <tessera/raster/device.h>

namespace tessera {

struct TestOptions {
    /// Scene files, and folders that are searched for .json files.
    std::vector<std::filesystem::path> inputs{};
    /// The golden of a/b.json, found under one of those folders, is a/b.png in here.
    std::filesystem::path golden_folder{};
    /// Writes the goldens that are missing or differ, and no others.
    bool update = false;
    /// Shell patterns for a scene ("a/b", "a/b.json") or for one of its goldens ("a/b.png"). Without filters, all run.
    std::vector<std::string> filters{}, excludes{};
    /// Counts from 1. A scene's shard follows from its name alone.
    int shard = 1, shard_count = 1;
    /// If set, the images that fail and their diffs are written here.
    std::filesystem::path failure_folder{};
    DeviceOptions device{};
    uint64_t max_memory = default_max_memory;
    WarningHandler warn = [](const std::string&) {};
};

/// An image that is not its golden.
struct FailedImage {
    std::string name;  ///< Of the golden, such as "a/b.png".
    std::string detail;
    /// A path is empty where there is no such file.
    std::filesystem::path expected{}, actual{}, diff{};
    std::optional<Vec2i> worst_pixel{};
};

struct TestResult {
    enum class Outcome : uint8_t { passed, failed, updated };

    std::string name;  ///< Such as "a/b".
    Outcome outcome = Outcome::passed;
    std::string detail{};
    std::vector<FailedImage> failed_images{};
    double seconds = 0;
};

struct TestRun {
    std::vector<TestResult> results{};  ///< In the order of their names.
    /// Goldens that no scene asks for. They are looked for only if every input is a folder.
    std::vector<std::string> orphans{};
    size_t scenes_in_other_shards = 0;

    /// A run that selects no scene fails. A shard that happens to get none does not.
    TESSERA_API bool passed() const;
    TESSERA_API size_t count(TestResult::Outcome outcome) const;
};

/// Renders scenes side by side, and tells `report` of each result in order. One bad scene fails, and the rest still
/// run. Throws if an input does not exist, two scenes would share a golden, or a file cannot be written.
TESSERA_API TestRun run_golden_tests(const Registry& registry, const TestOptions& options,
                                     const std::function<void(const TestResult&)>& report = {});

/// `command`, the words that ran the tests, with what makes it accept these images alone. It is quoted for a shell.
TESSERA_API std::string accept_command(std::vector<std::string> command, std::span<const FailedImage> images);

TESSERA_API void write_junit(const TestRun& run, const std::filesystem::path& file);
/// One page that needs no other file. It is made from the failure folder's images.
TESSERA_API void write_report(const TestRun& run, const std::vector<std::string>& command,
                              const std::filesystem::path& file);

}  // namespace tessera
