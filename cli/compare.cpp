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

/// `values` leaves it to the file to say what it holds.
Image load_as(Content content, const fs::path& file) {
    Image image = load_image(file);
    if (content != Content::values) image.set_meaning({content});
    return image;
}

const char* verdict_word(bool matches) { return matches ? "match: " : "DIFFERENT: "; }

template <class Result>
int print_verdict(const Result& result, bool matches, const std::vector<std::string>& hints, bool as_json) {
    if (as_json) {
        std::cout << result.json(hints) << '\n';
    } else {
        std::cout << verdict_word(matches) << result.summary() << '\n';
        for (const std::string& hint : hints) std::cout << "hint: " << hint << '\n';
    }
    return matches ? exit_success : exit_different;
}

/// Whoever allows for a GPU's noise in a dump's colours would not have its buffers' last bits stop the comparison.
double default_buffer_tolerance(const CompareOptions& options) {
    const bool is_lenient =
        options.tolerance > 0 || options.relative_tolerance > 0 || options.max_flip || options.max_flip_mean;
    return is_lenient ? 0.001 : 0;
}

int compare_folders(const CompareArguments& arguments, CompareOptions options, RunFiles& files) {
    options.buffer_tolerance = arguments.buffer_tolerance.value_or(default_buffer_tolerance(options));
    const fs::path expected_folder = arguments.expected, actual_folder = arguments.actual;
    // The comparison stops at the first difference, and so does not read them all.
    for (const fs::path& folder : {expected_folder, actual_folder}) {
        for (const std::string& name : files_of_dump(folder)) files.add_input(folder / name);
    }
    files.claim_output(arguments.diff);
    const DumpComparison result = compare_dumps(expected_folder, actual_folder, options);
    std::vector<std::string> hints;
    if (result.buffer_comparison) {
        if (!arguments.diff.empty()) warn(arguments.diff + " is not written, since it is a buffer that differs");
    } else if (!result.first_different.empty()) {
        const Image expected = load_as(result.comparison.content, expected_folder / result.first_different);
        hints = look_closer(expected, load_image(actual_folder / result.first_different), result.comparison,
                            options_for(expected, options), arguments.diff);
    }
    return print_verdict(result, result.matches(), hints, arguments.json);
}

int compare_buffer_files(const CompareArguments& arguments) {
    if (!is_buffer_file(arguments.expected) || !is_buffer_file(arguments.actual))
        throw Error("a buffer compares only with another, and both names must end in .bin");
    if (!arguments.diff.empty()) throw Error({{}, "--diff"}, "there is no picture of buffers");
    const BufferComparison result = compare_buffers(load_buffer(arguments.expected), load_buffer(arguments.actual),
                                                    {.buffer_tolerance = arguments.buffer_tolerance.value_or(0)});
    std::cout << (arguments.json ? result.json() : verdict_word(result.matches) + result.summary()) << '\n';
    return result.matches ? exit_success : exit_different;
}

}  // namespace

int compare(const CompareArguments& arguments, RunFiles& files) {
    if (!arguments.diff.empty()) check_image_extension(arguments.diff);
    CompareOptions options = arguments.options;
    if (!arguments.mask.empty()) options.mask = std::make_shared<const Image>(load_image(arguments.mask));
    std::error_code ignored;
    if (fs::is_directory(arguments.expected, ignored)) {
        if (arguments.content != Content::values) throw Error({{}, "--as"}, "it is for two images, and not for dumps");
        return compare_folders(arguments, options, files);
    }
    if (is_buffer_file(arguments.expected) || is_buffer_file(arguments.actual)) return compare_buffer_files(arguments);

    const Image expected = load_as(arguments.content, arguments.expected), actual = load_image(arguments.actual);
    files.claim_output(arguments.diff);
    const Comparison result = at_place({arguments.mask}, [&] { return compare_images(expected, actual, options); });
    return print_verdict(result, result.matches, look_closer(expected, actual, result, options, arguments.diff),
                         arguments.json);
}

}  // namespace tessera::cli
