#include <fmt/core.h>

#include <tessera/core/image_file.h>
#include <tessera/golden/compare.h>
#include <tessera/golden/test_run.h>
#include <tessera/pipeline/renderer.h>
#include <tessera/scenes/scene_file.h>

#include "core/file.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;
using Outcome = TestResult::Outcome;

std::map<std::string, fs::path> find_scenes(const std::vector<fs::path>& inputs) {
    std::map<std::string, fs::path> scenes;
    const auto add = [&](const fs::path& file, fs::path name) {
        const auto [known, is_new] = scenes.emplace(name.replace_extension().generic_string(), file);
        if (is_new || fs::equivalent(known->second, file)) return;
        throw Error({file.string()}, fmt::format("it would have the same golden as {}", known->second.string()));
    };
    for (const fs::path& input : inputs) {
        try {
            if (!fs::exists(input)) throw Error({input.string()}, "there is no such scene or folder");
            if (!fs::is_directory(input)) {
                add(input, input.filename());
                continue;
            }
            for (const fs::directory_entry& entry : fs::recursive_directory_iterator(input)) {
                if (!entry.is_directory() && extension_of(entry.path()) == ".json")
                    add(entry.path(), entry.path().lexically_relative(input));
            }
        } catch (const fs::filesystem_error& error) {
            throw Error({error.path1().string()}, "cannot be read: " + error.code().message());
        }
    }
    return scenes;
}

/// Why the image is not its golden, or nothing if it is.
std::optional<std::string> find_mismatch(const Image& image, const fs::path& golden) {
    std::error_code ignored;
    if (!fs::exists(golden, ignored)) return fmt::format("there is no golden {}", golden.string());
    try {
        const Comparison comparison = compare_images(load_image(golden), image);
        return comparison.matches ? std::nullopt : std::optional(comparison.summary());
    } catch (const Error& error) {
        return error.what();
    }
}

TestResult run_test(const std::string& name, const fs::path& file, Renderer& renderer, const Registry& registry,
                    const TestOptions& options) {
    std::shared_ptr<Image> image;
    try {
        image = at_place({file.string()},
                         [&] { return renderer.render(load_scene(file, registry, {.warn = options.warn})).image; });
    } catch (const Error& error) {
        return {name, Outcome::failed, error.what()};
    }
    const fs::path golden = options.golden_folder / (name + ".png");
    const std::optional<std::string> mismatch = find_mismatch(*image, golden);
    if (!mismatch) return {name, Outcome::passed};
    if (!options.update) return {name, Outcome::failed, *mismatch};

    std::error_code ignored;  // Writing then fails, and says why.
    fs::create_directories(golden.parent_path(), ignored);
    save_image(*image, golden);
    return {name, Outcome::updated, golden.string()};
}

}  // namespace

std::vector<TestResult> run_golden_tests(const Registry& registry, const TestOptions& options,
                                         const std::function<void(const TestResult&)>& report) {
    Renderer renderer(options.device);
    std::vector<TestResult> results;
    for (const auto& [name, file] : find_scenes(options.inputs)) {
        results.push_back(run_test(name, file, renderer, registry, options));
        if (report) report(results.back());
    }
    return results;
}

}  // namespace tessera
