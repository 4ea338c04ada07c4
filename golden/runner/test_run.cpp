#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include <tessera/golden/test_run.h>

#include "core/parallel/parallel.h"
#include "golden/runner/scene_test.h"

namespace tessera {
namespace {

/// By scene: all its goldens, or none if that is not known.
using KnownGoldens = std::map<std::string, std::set<std::string>>;

std::vector<std::string> find_orphans(const TestOptions& options, const SceneFiles& scenes, const Selection& selection,
                                      const KnownGoldens& known) {
    const auto is_folder = [](const std::filesystem::path& input) { return std::filesystem::is_directory(input); };
    if (!std::ranges::all_of(options.inputs, is_folder)) return {};
    std::vector<std::string> orphans = find_goldens(options.golden_folder);
    std::erase_if(orphans, [&](const std::string& golden) {
        const std::string stem = golden.substr(0, golden.rfind('.'));
        bool has_scene = false;
        // Its scene's name ends before an @, or before the extension.
        for (size_t end = 0; end != std::string::npos;) {
            end = stem.find('@', end + 1);
            const std::string scene = stem.substr(0, end);
            if (!scenes.contains(scene)) continue;
            has_scene = true;
            const auto goldens = known.find(scene);
            if (goldens == known.end() || goldens->second.empty() || goldens->second.contains(golden)) return true;
        }
        return !selection.takes(stem, golden) || (!has_scene && !selection.is_in_shard(stem));
    });
    return orphans;
}

std::string shell_word(const std::string& word) {
    constexpr const char* harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/@=:";
    if (!word.empty() && word.find_first_not_of(harmless) == std::string::npos) return word;
    std::string quoted = "'";
    for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
    return quoted + "'";
}

}  // namespace

size_t TestRun::count(TestResult::Outcome outcome) const {
    return std::ranges::count(results, outcome, &TestResult::outcome);
}

bool TestRun::passed() const {
    return count(TestResult::Outcome::failed) == 0 && results.size() + scenes_in_other_shards > 0;
}

TestRun run_golden_tests(const Registry& registry, const TestOptions& options,
                         const std::function<void(const TestResult&)>& report) {
    const SceneFiles scenes = find_scenes(options.inputs);
    const Selection selection(options, scenes);
    TestRun run;
    std::vector<std::string> names;
    for (const auto& [name, file] : scenes) {
        if (!selection.may_take(name)) continue;
        selection.is_in_shard(name) ? names.push_back(name) : static_cast<void>(++run.scenes_in_other_shards);
    }

    std::vector<Renderer> renderers;
    while (std::ssize(renderers) < worker_count()) renderers.emplace_back(options.device);
    std::mutex reporting;
    std::map<size_t, SceneOutcome> waiting;
    KnownGoldens known;
    const auto test_and_report = [&](size_t index, int worker) {
        SceneOutcome outcome =
            test_scene(names[index], scenes.at(names[index]), registry, renderers[worker], options, selection);
        const std::scoped_lock lock(reporting);
        waiting.emplace(index, std::move(outcome));
        while (waiting.contains(known.size())) {
            SceneOutcome next = std::move(waiting.extract(known.size()).mapped());
            known.emplace(names[known.size()], std::move(next.goldens));
            std::ranges::for_each(next.warnings, options.warn);
            if (!next.result) continue;
            if (report) report(*next.result);
            run.results.push_back(std::move(*next.result));
        }
    };
    parallel_for(names.size(), test_and_report, TaskOrder::ascending);
    run.orphans = find_orphans(options, scenes, selection, known);
    return run;
}

std::string accept_command(std::vector<std::string> command, std::span<const FailedImage> images) {
    command.emplace_back("--update");
    for (const FailedImage& image : images) {
        std::string pattern;
        for (const char letter : image.name)
            pattern +=
                (std::string_view("*?[\\").find(letter) != std::string_view::npos ? "\\" : "") + std::string(1, letter);
        command.push_back("--filter=" + pattern);
    }
    std::ranges::transform(command, command.begin(), shell_word);
    return fmt::format("{}", fmt::join(command, " "));
}

}  // namespace tessera
