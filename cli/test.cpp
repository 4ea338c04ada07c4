#include <iostream>

#include <fmt/format.h>

#include <tessera/golden/test_run.h>

#include "commands.h"

namespace tessera::cli {
namespace {

using Outcome = TestResult::Outcome;

void print_result(const TestResult& result) {
    constexpr const char *words[] = {"ok", "FAILED", "updated"}, *indent = "\n        ";
    std::string text = fmt::format("{:<8}{}", words[static_cast<int>(result.outcome)], result.name);
    if (!result.detail.empty()) text += indent;
    for (const char letter : result.detail) text += letter == '\n' ? indent : std::string(1, letter);
    for (const FailedImage& image : result.failed_images) {
        if (!image.actual.empty()) text += fmt::format("{}actual: {}", indent, image.actual.string());
        if (!image.diff.empty()) text += fmt::format("{}diff:   {}", indent, image.diff.string());
    }
    std::cout << text << std::endl;
}

void print_ending(const TestRun& run, std::vector<std::string> command, const TestArguments& arguments) {
    const bool updating = arguments.update;
    for (const std::string& orphan : run.orphans) std::cout << "orphan  " << orphan << ": this golden has no scene\n";
    std::cout << fmt::format("{} passed, {} failed", run.count(Outcome::passed), run.count(Outcome::failed))
              << (updating ? fmt::format(", {} updated\n", run.count(Outcome::updated)) : "\n");
    if (run.results.empty() && !run.passed()) std::cerr << "error: no scenes were selected\n";

    std::vector<FailedImage> failed;
    for (const TestResult& result : run.results)
        failed.insert(failed.end(), result.failed_images.begin(), result.failed_images.end());
    if (failed.empty() || updating) return;
    constexpr size_t most_named = 8;
    if (failed.size() > most_named) {
        failed.clear();
        for (const std::string& pattern : arguments.filters) command.push_back("--filter=" + pattern);
        if (!arguments.shard.empty()) command.push_back("--shard=" + arguments.shard);
    }
    std::cout << "If the new images are right, accept them with\n    " << accept_command(command, failed) << '\n';
}

}  // namespace

int test(const Engine& engine, const TestArguments& arguments) {
    const std::filesystem::path report_folder = arguments.report_folder;
    const Vec2i shard =
        arguments.shard.empty() ? Vec2i{1, 1} : parse_pair("--shard", arguments.shard, "/", "I/N, such as 1/4");
    const TestOptions options{.inputs = {arguments.inputs.begin(), arguments.inputs.end()},
                              .golden_folder = arguments.golden_folder,
                              .update = arguments.update,
                              .filters = arguments.filters,
                              .excludes = arguments.excludes,
                              .shard = shard.x,
                              .shard_count = shard.y,
                              .failure_folder = report_folder.empty() ? "tessera-failures" : report_folder,
                              .device = {engine.tile_size},
                              .max_memory = engine.max_memory,
                              .warn = warn};
    const TestRun run = run_golden_tests(engine.registry, options, print_result);

    std::vector<std::string> command{arguments.program, "test"};
    command.insert(command.end(), arguments.inputs.begin(), arguments.inputs.end());
    command.insert(command.end(), {"--golden", arguments.golden_folder});
    command.insert(command.end(), arguments.engine_flags.begin(), arguments.engine_flags.end());
    for (const std::string& pattern : arguments.excludes) command.push_back("--exclude=" + pattern);
    if (!arguments.junit_file.empty()) write_junit(run, arguments.junit_file);
    if (!report_folder.empty()) {
        write_report(run, command, report_folder / "index.html");
        std::cout << "report  " << (report_folder / "index.html").string() << '\n';
    }
    print_ending(run, command, arguments);
    return run.passed() ? exit_success : exit_different;
}

}  // namespace tessera::cli
