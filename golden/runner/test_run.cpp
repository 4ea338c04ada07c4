#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include <tessera/golden/test_run.h>

#include "core/parallel/parallel.h"
#include "golden/output/shell_words.h"
#include "golden/runner/junit.h"
#include "golden/runner/precautions.h"
#include "golden/runner/report.h"
#include "scenes/json/asset_cache.h"

namespace tessera {
namespace {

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

/// Tests the scenes side by side, and adds their results to the run in order.
KnownGoldens test_scenes(const TestContext& context, const std::vector<std::string>& names, TestRun& run,
                         const std::function<void(const TestResult&)>& report) {
    std::vector<Renderer> renderers;
    while (std::ssize(renderers) < worker_count()) renderers.emplace_back(context.options.device);
    std::mutex reporting;
    std::map<size_t, SceneOutcome> waiting;
    KnownGoldens known;
    const auto test_and_report = [&](size_t index, int worker) {
        SceneOutcome outcome = test_scene(context, names[index], renderers[worker]);
        const std::scoped_lock lock(reporting);
        waiting.emplace(index, std::move(outcome));
        while (waiting.contains(known.size())) {
            SceneOutcome next = std::move(waiting.extract(known.size()).mapped());
            known.emplace(names[known.size()], std::move(next.goldens));
            if (run.error.empty()) run.error = next.write_error;
            if (!next.result) continue;
            if (report) report(*next.result);
            run.results.push_back(std::move(*next.result));
        }
    };
    parallel_for(names.size(), test_and_report, TaskOrder::ascending);
    return known;
}

/// Only now that every scene is read is it known which goldens are also some scene's input.
void note_refusals(const TestFiles& files, std::vector<TestResult>& results) {
    for (TestResult& result : results) {
        for (Mismatch& mismatch : result.mismatches) {
            try {
                files.check_golden(result.name, mismatch.name);
            } catch (const Error& error) {
                mismatch.refusal = error.what();
            }
        }
    }
}

}  // namespace

size_t TestRun::count(TestResult::Outcome outcome) const {
    return std::ranges::count(results, outcome, &TestResult::outcome);
}

bool TestRun::passed() const {
    return count(TestResult::Outcome::failed) == 0 && selection_faults.empty() && error.empty();
}

std::vector<std::string> list_golden_tests(const TestOptions& options) {
    const SceneFiles scenes = find_inputs(options).scenes;
    const Selection selection(options, scenes);
    std::vector<std::string> names;
    for (const auto& [name, input] : scenes) {
        if (selection.may_take(name) && selection.is_in_shard(name)) names.push_back(name);
    }
    return names;
}

TestRun run_golden_tests(const Registry& registry, const TestOptions& options, RunFiles& files,
                         const std::function<void(const TestResult&)>& report) {
    const FoundInputs found = find_inputs(options);
    const SceneFiles& scenes = found.scenes;
    RunFiles read_by_tests;  // `files` also holds what the search looked into.
    const Selection selection(options, scenes);
    std::vector<std::string> names;
    bool other_shards_have_scenes = false;
    for (const auto& [name, input] : scenes) {
        if (!selection.may_take(name)) continue;
        if (selection.is_in_shard(name)) {
            names.push_back(name);
        } else {
            other_shards_have_scenes = true;
        }
    }
    TestFiles test_files(options, scenes, files);
    AssetCache assets(options.max_memory);
    const TestContext context{registry, options, scenes, selection, test_files, assets};
    refuse_losses(context, names, files);

    TestRun run;
    test_files.open();
    const KnownGoldens known = test_scenes(context, names, run, report);
    test_files.close();
    note_refusals(test_files, run.results);
    run.orphans = find_orphans(options, scenes, selection, known);
    for (const std::string& filter : selection.idle_filters(known))
        run.selection_faults.push_back(fmt::format(R"(the filter "{}" matches no scene or golden)", filter));
    if (run.results.empty() && !other_shards_have_scenes) run.selection_faults.emplace_back("no scenes were selected");
    // Only scenes that have loaded whole show what they use.
    if (run.passed() && run.results.size() == scenes.size()) {
        std::ranges::remove_copy_if(found.parts, std::back_inserter(run.untested),
                                    [&](const std::filesystem::path& file) { return read_by_tests.has_read(file); });
    }
    return run;
}

void write_results(const TestRun& run, const TestOptions& options, const std::vector<std::string>& command) {
    // One file that cannot be written must not leave the other out of date.
    std::exception_ptr failure;
    try {
        if (!options.outputs.junit_file.empty()) write_junit(run, options);
    } catch (const Error&) {
        failure = std::current_exception();
    }
    if (options.outputs.report) write_report(run, options, command);
    if (failure) std::rethrow_exception(failure);
}

void withdraw_results(const TestOptions& options, const std::string& error) {
    TestOptions earlier = options;
    if (!is_earlier_junit(options.outputs.junit_file)) earlier.outputs.junit_file.clear();
    earlier.outputs.report = is_earlier_report(options.outputs.report_file());
    write_results({.error = error}, earlier, {});
}

std::string accept_command(std::vector<std::string> command, std::span<const Mismatch> mismatches) {
    command.emplace_back("--update");
    for (const Mismatch& mismatch : mismatches) {
        std::string pattern;
        for (const char letter : mismatch.name)
            pattern +=
                (std::string_view("*?[\\").find(letter) != std::string_view::npos ? "\\" : "") + std::string(1, letter);
        command.push_back("--filter=" + pattern);
    }
    return shell_command(command);
}

}  // namespace tessera
