// Golden tests: each scene is rendered, and compared with the images and buffers that were accepted for it.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include <tessera/golden/compare.h>
#include <tessera/golden/run_files.h>
#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/scene.h>
#include <tessera/raster/device.h>

namespace tessera {

/// Where a run's results go. Nothing is written where a path is empty.
struct TestOutputs {
    /// For what fails, and the diffs.
    std::filesystem::path failure_folder{};
    /// Whether that folder also gets index.html. Shards that share the folder share the page.
    bool report = false;
    std::filesystem::path junit_file{};

    std::filesystem::path report_file() const { return report ? failure_folder / "index.html" : ""; }
};

/// For models and shaders that are tested by themselves. What is set replaces what their tessera.json says.
struct AssetOptions {
    std::optional<Vec2i> size{};
    /// More goldens, beside the usual view at time 0. A view is a yaw and a pitch, and only models have views.
    std::vector<Vec2f> views{};
    std::vector<double> times{};
    std::filesystem::path environment{};  ///< A panorama.
    std::optional<double> tolerance{};

    bool empty() const { return !size && views.empty() && times.empty() && environment.empty() && !tolerance; }
};

struct TestOptions {
    /// Scenes, models and shaders, and folders that are searched for them.
    std::vector<std::filesystem::path> inputs{};
    /// The golden of a/b.json, found under one of those folders, is a/b.png in here. That of a/b.glb is a/b.glb.png.
    std::filesystem::path golden_folder{};
    /// Writes the goldens that are missing or differ, and no others.
    bool update = false;
    /// Shell patterns for a scene ("a/b", "a/b.json") or for one of its goldens ("a/b.png"). Without filters, all run.
    std::vector<std::string> filters{}, excludes{};
    /// Counts from 1. A scene's shard follows from its name alone.
    int shard = 1, shard_count = 1;
    TestOutputs outputs{};
    DeviceOptions device{};
    uint64_t max_memory = default_max_memory;
    std::optional<Precision> precision{};  ///< Replaces each scene's own.
    bool forbids_undefined = false;        ///< As if each scene's `test` did.
    /// Words what is wrong with a scene. A program can add how its users apply the remedy.
    std::function<std::string(const Error&)> describe = [](const Error& error) { return error.what(); };
    AssetOptions assets{};
    bool accepts_flat = false;  ///< As if each scene's `test` did.
};

/// An image, a buffer or a box of bounds that is not its golden.
struct Mismatch {
    std::string name;  ///< Of the golden, such as "a/b.png".
    std::string detail;
    /// A path is empty where there is no such file.
    std::filesystem::path expected{}, actual{}, diff{};
    std::optional<Vec2i> worst_pixel{};
    /// Why an update would not accept it. It is empty if one would.
    std::string refusal{};
};

struct TestResult {
    enum class Outcome : uint8_t { passed, failed, updated };

    std::string name;  ///< Such as "a/b".
    Outcome outcome = Outcome::passed;
    std::string detail{};
    std::vector<Mismatch> mismatches{};
    /// All of them, whether the scene accepts them or not.
    std::vector<std::string> warnings{};
    double seconds = 0;
};

struct TestRun {
    std::vector<TestResult> results{};  ///< In the order of their names.
    /// Goldens that no scene asks for. They are looked for only if every input is a folder.
    std::vector<std::string> orphans{};
    /// These fail the run: a filter that matches nothing, or no scene at all. A shard that gets none is no fault.
    std::vector<std::string> selection_faults{};
    /// What kept the run from doing its job, such as a golden that could not be written.
    std::string error{};
    /// Models and shaders among the scenes that no test reads. They are looked for only if every test ran and passed.
    std::vector<std::filesystem::path> untested{};

    TESSERA_API bool passed() const;
    TESSERA_API size_t count(TestResult::Outcome outcome) const;
};

/// The names of the scenes, models and shaders that a run would take, in order. It loads none of them.
TESSERA_API std::vector<std::string> list_golden_tests(const TestOptions& options);

/// Renders scenes side by side, and tells `report` of each result in order. One bad scene fails, and the rest still
/// run. `files` is best made before the registry's shaders are loaded. Throws, before it writes anything, if an input
/// does not exist, two scenes would share a golden, or the run would replace an input or a file that is not Tessera's.
TESSERA_API TestRun run_golden_tests(const Registry& registry, const TestOptions& options, RunFiles& files,
                                     const std::function<void(const TestResult&)>& report = {});

/// Writes the JUnit file and the report. `command` is the words that ran the tests.
TESSERA_API void write_results(const TestRun& run, const TestOptions& options, const std::vector<std::string>& command);
/// Puts this error in place of an earlier run's JUnit file and report, if there are any, lest they pass for this one's.
TESSERA_API void withdraw_results(const TestOptions& options, const std::string& error);

/// `command` with what makes it accept these goldens alone. It is quoted for a shell.
TESSERA_API std::string accept_command(std::vector<std::string> command, std::span<const Mismatch> mismatches);

}  // namespace tessera
