#include <iostream>

#include <tessera/core/image_file.h>
#include <tessera/golden/dump.h>

#include "commands.h"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

/// Writes the diff that was asked for, and finds the hints.
std::vector<std::string> look_closer(const Image& expected, const Image& actual, const Comparison& comparison,
                                     const CompareOptions& options, const std::string& diff) {
    if (comparison.expected_size != comparison.actual_size) {
        if (!diff.empty()) warn(diff + " is not written, since the sizes differ");
        return {};
    }
    if (!diff.empty()) save_image(diff_image(expected, actual, options), diff);
    return comparison.matches ? std::vector<std::string>() : likely_causes(expected, actual, options);
}

template <class Result>
int print_verdict(const Result& result, bool matches, const std::vector<std::string>& hints, bool as_json) {
    if (as_json) {
        std::cout << result.json(hints) << '\n';
    } else {
        std::cout << (matches ? "match: " : "DIFFERENT: ") << result.summary() << '\n';
        for (const std::string& hint : hints) std::cout << "hint: " << hint << '\n';
    }
    return matches ? exit_success : exit_different;
}

int compare_folders(const CompareArguments& arguments, const CompareOptions& options) {
    const DumpComparison result = compare_dumps(arguments.expected, arguments.actual, options);
    std::vector<std::string> hints;
    if (!result.first_different.empty()) {
        const Image expected = load_image(fs::path(arguments.expected) / result.first_different);
        hints = look_closer(expected, load_image(fs::path(arguments.actual) / result.first_different),
                            result.comparison, options_for(expected, options), arguments.diff);
    }
    return print_verdict(result, result.matches(), hints, arguments.json);
}

}  // namespace

int compare(const CompareArguments& arguments) {
    if (!arguments.diff.empty()) check_image_extension(arguments.diff);
    CompareOptions options = arguments.options;
    if (!arguments.mask.empty()) options.mask = std::make_shared<const Image>(load_image(arguments.mask));
    std::error_code ignored;
    if (fs::is_directory(arguments.expected, ignored)) return compare_folders(arguments, options);

    const Image expected = load_image(arguments.expected), actual = load_image(arguments.actual);
    const Comparison result = at_place({arguments.mask}, [&] { return compare_images(expected, actual, options); });
    return print_verdict(result, result.matches, look_closer(expected, actual, result, options, arguments.diff),
                         arguments.json);
}

}  // namespace tessera::cli
