#include <iostream>

#include <fmt/format.h>

#include <tessera/core/image_file.h>
#include <tessera/golden/capture.h>
#include <tessera/golden/dump.h>

#include "commands.h"

namespace tessera::cli {
namespace {

namespace fs = std::filesystem;

/// Writes the diff that was asked for, and finds the hints.
Diagnosis look_closer(const Image& expected, const Image& actual, const Comparison& comparison,
                      const CompareOptions& options, const std::string& diff) {
    if (comparison.expected_size != comparison.actual_size) {
        if (!diff.empty()) warn(diff + " is not written, since the sizes differ");
        return {};
    }
    if (!diff.empty()) save_image(diff_image(expected, actual, options), diff);
    return comparison.matches ? Diagnosis() : diagnose(expected, actual, options);
}

/// `values` leaves it to the file to say what it holds.
Image load_as(Content content, const fs::path& file) {
    Image image = load_image(file);
    if (content != Content::values) image.set_meaning({content});
    return image;
}

/// The same for the files of two folders, as they were compared.
Diagnosis look_closer(const fs::path& expected, const fs::path& actual, const Comparison& comparison,
                      const std::vector<std::string>& undone, const CompareOptions& options, const std::string& diff) {
    Image wanted = load_as(comparison.content, expected), found = load_image(actual);
    undo_faults(wanted, found, undone);
    return look_closer(wanted, found, comparison, options_for(wanted, options), diff);
}

const char* verdict_word(bool matches) { return matches ? "match: " : "DIFFERENT: "; }

template <class Result>
int print_verdict(const Result& result, bool matches, const Diagnosis& diagnosis, const CompareArguments& arguments) {
    if (arguments.json) {
        std::cout << result.json(diagnosis.hints) << '\n';
    } else {
        std::cout << verdict_word(matches) << result.summary() << '\n';
        for (const std::string& hint : diagnosis.hints) std::cout << "hint: " << hint << '\n';
        // A fault that is left after its own undoing is one that this image does not have.
        const auto was_undone = [&](const std::string& it) { return std::ranges::count(arguments.undo, it) > 0; };
        if (!diagnosis.faults.empty() && std::ranges::none_of(diagnosis.faults, was_undone))
            std::cout << fmt::format("to see what else differs, add --undo {}\n", fmt::join(diagnosis.faults, ","));
    }
    return matches ? exit_success : exit_different;
}

/// Whoever allows for a GPU's noise in a dump's colours would not have its buffers' last bits stop the comparison.
double default_buffer_tolerance(const CompareOptions& options) {
    const bool is_lenient =
        options.tolerance > 0 || options.relative_tolerance > 0 || options.max_flip || options.max_flip_mean;
    return is_lenient ? 0.001 : 0;
}

int compare_dump_folders(const CompareArguments& arguments, CompareOptions options, RunFiles& files) {
    options.buffer_tolerance = arguments.buffer_tolerance.value_or(default_buffer_tolerance(options));
    const fs::path expected_folder = arguments.expected, actual_folder = arguments.actual;
    // The comparison stops at the first difference, and so does not read them all.
    for (const fs::path& folder : {expected_folder, actual_folder}) {
        for (const std::string& name : files_of_dump(folder)) files.add_input(folder / name);
    }
    files.claim_output(arguments.diff);
    const DumpComparison result = compare_dumps(expected_folder, actual_folder, options, arguments.undo);
    Diagnosis diagnosis;
    if (result.buffer_comparison) {
        if (!arguments.diff.empty()) warn(arguments.diff + " is not written, since it is a buffer that differs");
    } else if (!result.first_different.empty()) {
        diagnosis = look_closer(expected_folder / result.first_different, actual_folder / result.first_different,
                                result.comparison, result.undone, options, arguments.diff);
    }
    return print_verdict(result, result.matches(), diagnosis, arguments);
}

int compare_image_folders(const CompareArguments& arguments, const CompareOptions& options, bool is_capture,
                          RunFiles& files) {
    const fs::path expected = arguments.expected, actual = arguments.actual;
    const FolderOptions all{options, arguments.undo,
                            arguments.map.empty() ? CaptureMap() : load_capture_map(arguments.map)};
    for (const fs::path& folder : {expected, actual}) {
        for (const std::string& name : images_in(folder)) files.add_input(folder / name);
    }
    files.claim_output(arguments.diff);
    const FolderComparison result =
        is_capture ? compare_capture(expected, actual, all) : compare_folders(expected, actual, all);
    Diagnosis diagnosis;
    if (const FolderComparison::Pair* const first = result.first_different()) {
        diagnosis = look_closer(expected / first->expected, actual / first->actual, first->comparison, first->undone,
                                options, arguments.diff);
    }
    for (const std::string& fault : result.assumed) {
        std::erase(diagnosis.faults, fault);
        diagnosis.hints.emplace_back(fault == "flip-y"
                                         ? "the capture is flipped vertically from its start; row 0 is the top"
                                         : "the capture has reversed depth from its start");
    }
    return print_verdict(result, result.matches(), diagnosis, arguments);
}

int compare_buffer_files(const CompareArguments& arguments) {
    if (!is_buffer_file(arguments.expected) || !is_buffer_file(arguments.actual))
        throw Error("a buffer compares only with another, and both names must end in .bin");
    if (!arguments.diff.empty()) throw Error({{}, "--diff"}, "there is no picture of buffers");
    if (!arguments.undo.empty()) throw Error({{}, "--undo"}, "it is for images, and not for buffers");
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
    at_place({{}, "--undo"}, [&] { check_faults(arguments.undo); });
    const bool is_capture = arguments.capture || !arguments.map.empty();
    if (fs::is_directory(arguments.expected, ignored)) {
        if (arguments.content != Content::values) throw Error({{}, "--as"}, "it is for two images, and not for dumps");
        if (is_capture || !is_dump(arguments.expected))
            return compare_image_folders(arguments, options, is_capture, files);
        if (files_of_dump(arguments.actual).empty() && !images_in(arguments.actual).empty())
            throw Error({arguments.actual}, "this is no dump; with --capture, its images may have any names");
        return compare_dump_folders(arguments, options, files);
    }
    if (is_capture) throw Error({arguments.expected}, "a capture is compared with a folder, and this is none");
    if (is_buffer_file(arguments.expected) || is_buffer_file(arguments.actual)) return compare_buffer_files(arguments);

    Image expected = load_as(arguments.content, arguments.expected), actual = load_image(arguments.actual);
    undo_faults(expected, actual, arguments.undo);
    files.claim_output(arguments.diff);
    const Comparison result = at_place({arguments.mask}, [&] { return compare_images(expected, actual, options); });
    return print_verdict(result, result.matches, look_closer(expected, actual, result, options, arguments.diff),
                         arguments);
}

}  // namespace tessera::cli
