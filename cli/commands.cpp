#include "commands.h"

#include <algorithm>
#include <iostream>

#include <fmt/core.h>

#include <tessera/core/image_file.h>
#include <tessera/core/threads.h>
#include <tessera/effects/effects.h>
#include <tessera/golden/test_run.h>

namespace tessera::cli {

void warn(const std::string& message) { std::cerr << "warning: " << message << '\n'; }

int test(const TestArguments& arguments) {
    using Outcome = TestResult::Outcome;
    const TestOptions options{.inputs = {arguments.inputs.begin(), arguments.inputs.end()},
                              .golden_folder = arguments.golden_folder,
                              .update = arguments.update,
                              .device = {.tile_size = arguments.device.tile_size},
                              .warn = warn};
    const auto print = [](const TestResult& result) {
        constexpr const char* words[] = {"ok", "FAILED", "updated"};
        std::cout << fmt::format("{:<8}{}{}{}", words[static_cast<int>(result.outcome)], result.name,
                                 result.detail.empty() ? "" : ": ", result.detail)
                  << std::endl;
    };
    std::vector<TestResult> results;
    with_threads(arguments.device.threads, [&] { results = run_golden_tests(built_in_registry(), options, print); });

    const auto count = [&](Outcome outcome) { return std::ranges::count(results, outcome, &TestResult::outcome); };
    if (results.empty()) std::cerr << "error: no scenes were found\n";
    std::cout << fmt::format("{} passed, {} failed", count(Outcome::passed), count(Outcome::failed))
              << (arguments.update ? fmt::format(", {} updated\n", count(Outcome::updated)) : "\n");
    return results.empty() || count(Outcome::failed) > 0 ? exit_different : exit_success;
}

int compare(const CompareArguments& arguments) {
    const Image expected = load_image(arguments.expected);
    const Comparison comparison = compare_images(expected, load_image(arguments.actual), arguments.options);
    std::cout << (comparison.matches ? "match: " : "DIFFERENT: ") << comparison.summary() << '\n';
    return comparison.matches ? exit_success : exit_different;
}

int describe_shaders(const std::string& name) {
    std::cout << built_in_registry().describe(name);
    return exit_success;
}

}  // namespace tessera::cli
