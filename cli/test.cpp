#include <iostream>

#include <fmt/format.h>

#include <tessera/golden/test_run.h>

#include "commands.h"

namespace tessera::cli {
namespace {

using Outcome = TestResult::Outcome;

void print_result(const TestResult& result) {
    for (const std::string& warning : result.warnings) warn(warning);
    constexpr const char *words[] = {"ok", "FAILED", "updated"}, *indent = "\n        ";
    std::string text = fmt::format("{:<8}{}", words[static_cast<int>(result.outcome)], result.name);
    if (!result.detail.empty()) text += indent;
    for (const char letter : result.detail) text += letter == '\n' ? indent : std::string(1, letter);
    for (const Mismatch& mismatch : result.mismatches) {
        if (!mismatch.actual.empty()) text += fmt::format("{}actual: {}", indent, mismatch.actual.string());
        if (!mismatch.diff.empty()) text += fmt::format("{}diff:   {}", indent, mismatch.diff.string());
    }
    std::cout << text << std::endl;
}

void print_totals(const TestRun& run, bool updating) {
    for (const std::string& orphan : run.orphans)
        std::cout << "orphan  " << orphan << ": no test asks for this golden\n";
    for (const std::filesystem::path& file : run.untested)
        std::cout << "unused  " << file.string()
                  << ": no scene uses it; a tessera.json beside it would make it a test\n";
    std::cout << fmt::format("{} passed, {} failed", run.count(Outcome::passed), run.count(Outcome::failed))
              << (updating ? fmt::format(", {} updated\n", run.count(Outcome::updated)) : "\n");
    for (const std::string& fault : run.selection_faults) std::cerr << "error: " << fault << '\n';
    if (!run.error.empty()) std::cerr << "error: " << run.error << '\n';
}

void print_advice(const TestRun& run, std::vector<std::string> command, const TestArguments& arguments) {
    std::vector<Mismatch> acceptable;
    bool any_refused = false;
    for (const TestResult& result : run.results) {
        for (const Mismatch& mismatch : result.mismatches) {
            if (mismatch.refusal.empty()) {
                acceptable.push_back(mismatch);
            } else {
                std::cout << mismatch.name << " cannot be accepted: " << mismatch.refusal << '\n';
                any_refused = true;
            }
        }
    }
    if (acceptable.empty()) return;
    constexpr size_t most_named = 8;
    if (acceptable.size() > most_named && !any_refused) {
        acceptable.clear();
        for (const std::string& pattern : arguments.filters) command.push_back("--filter=" + pattern);
        if (!arguments.shard.empty()) command.push_back("--shard=" + arguments.shard);
    }
    std::cout << "If the new images are right, accept them with\n    " << accept_command(command, acceptable) << '\n';
}

/// The words that run these scenes again, but for the filters and the shard.
std::vector<std::string> command_of(const TestArguments& arguments) {
    std::vector<std::string> command{arguments.program, "test"};
    command.insert(command.end(), arguments.inputs.begin(), arguments.inputs.end());
    command.insert(command.end(), {"--golden", arguments.golden_folder});
    command.insert(command.end(), arguments.engine_flags.begin(), arguments.engine_flags.end());
    if (arguments.precision)
        command.emplace_back(arguments.precision == Precision::half ? "--precision=half" : "--precision=full");
    if (arguments.undefined) command.emplace_back("--undefined");
    if (arguments.accept_flat) command.emplace_back("--accept-flat");
    if (!arguments.size.empty()) command.push_back("--size=" + arguments.size);
    for (const std::string& view : arguments.views) command.push_back("--view=" + view);
    for (const std::string& time : arguments.times) command.push_back("--time=" + time);
    if (!arguments.environment.empty()) command.push_back("--environment=" + arguments.environment);
    if (!arguments.tolerance.empty()) command.push_back("--tolerance=" + arguments.tolerance);
    for (const std::string& pattern : arguments.excludes) command.push_back("--exclude=" + pattern);
    return command;
}

TestOutputs outputs_of(const TestArguments& arguments) {
    const bool report = !arguments.report_folder.empty();
    return {report ? arguments.report_folder : "tessera-failures", report, arguments.junit_file};
}

Vec2i shard_of(const TestArguments& arguments) {
    return arguments.shard.empty() ? Vec2i{1, 1} : parse_pair("--shard", arguments.shard, "/", "I/N, such as 1/4");
}

AssetOptions asset_options_of(const TestArguments& arguments) {
    AssetOptions options{.environment = arguments.environment};
    if (!arguments.size.empty()) options.size = parse_size(arguments.size);
    for (const std::string& view : arguments.views) options.views.push_back(parse_view(view));
    for (const std::string& time : arguments.times) options.times.push_back(parse_number("--time", time));
    if (!arguments.tolerance.empty()) {
        options.tolerance = parse_number("--tolerance", arguments.tolerance);
        if (options.tolerance < 0) throw Error({{}, "--tolerance"}, "it must not be negative");
    }
    return options;
}

int print_names(const TestOptions& options) {
    const std::vector<std::string> names = list_golden_tests(options);
    for (const std::string& name : names) std::cout << name << '\n';
    if (!names.empty() || options.shard_count > 1) return exit_success;
    std::cerr << "error: no scenes were selected\n";
    return exit_different;
}

}  // namespace

void withdraw_results(const TestArguments& arguments, const std::string& error) {
    if (arguments.list) return;
    Vec2i shard;
    try {
        shard = shard_of(arguments);
    } catch (const Error&) {
        shard = {1, 1};  // It is not known which part of the report is this run's, so all of it goes.
    }
    tessera::withdraw_results({.shard = shard.x, .shard_count = shard.y, .outputs = outputs_of(arguments)}, error);
}

int test(const Engine& engine, const TestArguments& arguments, RunFiles& files) {
    const Vec2i shard = shard_of(arguments);
    const TestOptions options{.inputs = {arguments.inputs.begin(), arguments.inputs.end()},
                              .golden_folder = arguments.golden_folder,
                              .update = arguments.update,
                              .filters = arguments.filters,
                              .excludes = arguments.excludes,
                              .shard = shard.x,
                              .shard_count = shard.y,
                              .outputs = outputs_of(arguments),
                              .device = {engine.tile_size},
                              .max_memory = engine.max_memory,
                              .precision = arguments.precision,
                              .forbids_undefined = arguments.undefined,
                              .describe = describe,
                              .assets = asset_options_of(arguments),
                              .accepts_flat = arguments.accept_flat};
    if (arguments.list) return print_names(options);
    const TestRun run = run_golden_tests(engine.registry, options, files, print_result);
    write_results(run, options, command_of(arguments));
    if (options.outputs.report) std::cout << "report  " << options.outputs.report_file().string() << '\n';
    print_totals(run, arguments.update);
    if (!arguments.update) print_advice(run, command_of(arguments), arguments);
    return !run.error.empty() ? exit_bad_input : run.passed() ? exit_success : exit_different;
}

}  // namespace tessera::cli
