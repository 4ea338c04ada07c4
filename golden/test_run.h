// Golden-image tests: each scene is rendered, and compared exactly with the image that was accepted for it.
#pragma once

#include <filesystem>

#include <tessera/pipeline/registry.h>
#include <tessera/raster/device.h>

namespace tessera {

struct TestOptions {
    /// Scene files, and folders that are searched for .json files.
    std::vector<std::filesystem::path> inputs{};
    /// The golden of a/b.json, found under one of those folders, is a/b.png in here.
    std::filesystem::path golden_folder{};
    /// Writes the goldens that are missing or differ, and no others.
    bool update = false;
    DeviceOptions device{};
    WarningHandler warn = [](const std::string&) {};
};

struct TestResult {
    enum class Outcome : uint8_t { passed, failed, updated };

    std::string name;  ///< Such as "a/b".
    Outcome outcome = Outcome::failed;
    std::string detail{};
};

/// Tells `report` of each result as it comes, in the order of their names. One bad scene fails, and the rest still run.
/// Throws if an input does not exist, two scenes would share a golden, or a golden cannot be written.
TESSERA_API std::vector<TestResult> run_golden_tests(const Registry& registry, const TestOptions& options,
                                                     const std::function<void(const TestResult&)>& report = {});

}  // namespace tessera
