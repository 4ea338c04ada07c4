#include <algorithm>
#include <charconv>
#include <set>

#include <tessera/core/image_file.h>
#include <tessera/golden/dump.h>

#include "core/parallel/parallel.h"
#include "core/support/file.h"
#include "golden/inspector/passes.h"
#include "golden/output/file_names.h"
#include "golden/output/json_values.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;

/// A pass's number, and the name of one of its files.
using PassFiles = std::set<std::pair<size_t, std::string>>;

PassFiles pass_files_in(const fs::path& folder) {
    PassFiles files;
    std::error_code error;
    for (const fs::path& file : fs::directory_iterator(folder, error)) {
        const std::string name = file.filename(), extension = extension_of(file);
        size_t number = 0;
        const char* const end = std::from_chars(name.data(), name.data() + name.size(), number).ptr;
        if (end - name.data() >= 3 && *end == '_' && (extension == ".png" || extension == ".exr"))
            files.emplace(number, name);
    }
    if (error) throw Error({folder.string()}, "cannot be read: " + error.message());
    return files;
}

const char* const dump_mark = ".tessera-dump";

}  // namespace

void begin_dump(const fs::path& folder) {
    std::error_code ignored;
    if (fs::exists(folder / dump_mark, ignored)) {
        for (const auto& [number, name] : pass_files_in(folder)) fs::remove(folder / name, ignored);
    }
    write_file_and_folders(folder / dump_mark,
                           "The next dump into this folder removes the images whose names start with a number.\n");
}

std::vector<std::string> dump_pass(const CommandList& list, const FramePass& pass, const fs::path& folder,
                                   const ReadTarget& read) {
    std::vector<std::pair<std::string, Image>> files;
    const size_t innermost = pass.name.rfind(" / ");
    const std::string label = safe_file_name(pass.name.substr(innermost == std::string::npos ? 0 : innermost + 3));
    std::set<std::string> stems;
    for (const Attachment& target : pass.written) {
        std::string stem =
            fmt::format("{:03}_{}_{}", pass.number, label, safe_file_name(name_of_part(list, target, pass.last)));
        while (!stems.insert(stem).second) stem += '_';
        const Format format = list[target.image].format();
        files.emplace_back(stem + (fits_png(format) ? ".png" : ".exr"), read(list[target.image], target.part));
        if (has_stencil(format)) files.emplace_back(stem + "_stencil.png", stencil_of(files.back().second));
    }
    parallel_for(files.size(), [&](size_t i, int) { save_image(files[i].second, folder / files[i].first); });
    std::vector<std::string> names(files.size());
    std::ranges::transform(files, names.begin(), [](const auto& file) { return file.first; });
    return names;
}

DumpComparison compare_dumps(const fs::path& expected, const fs::path& actual, const CompareOptions& options) {
    const PassFiles expected_files = pass_files_in(expected), actual_files = pass_files_in(actual);
    if (expected_files.empty() || actual_files.empty()) {
        throw Error({(expected_files.empty() ? expected : actual).string()},
                    "this is no dump: it has no image such as 000_clear_color.png");
    }
    PassFiles all = expected_files;
    all.insert(actual_files.begin(), actual_files.end());

    DumpComparison result;
    for (const auto& file : all) {
        const std::string& name = file.second;
        if (expected_files.contains(file) && actual_files.contains(file)) {
            ++result.files_compared;
            const Image image = load_image(expected / name);
            result.comparison = compare_images(image, load_image(actual / name), options_for(image, options));
            if (result.comparison.matches) continue;
            result.first_different = name;
            break;
        }
        if (!result.first_missing.empty()) continue;
        result.first_missing = name;
        result.missing_from_actual = expected_files.contains(file);
    }
    return result;
}

std::string DumpComparison::summary() const {
    if (matches()) return fmt::format("all {} images of the two dumps agree", files_compared);
    std::vector<std::string> lines;
    if (!first_different.empty()) {
        lines.push_back(fmt::format("the first pass that departs is number {}, in {}: {}", std::stoul(first_different),
                                    first_different, comparison.summary()));
    }
    if (!first_missing.empty())
        lines.push_back(
            fmt::format("the {} dump lacks {}", missing_from_actual ? "actual" : "expected", first_missing));
    return fmt::format("{}", fmt::join(lines, "\n"));
}

std::string DumpComparison::json(const std::vector<std::string>& hints) const {
    OrderedJson result = first_different.empty() ? OrderedJson::object() : OrderedJson::parse(comparison.json(hints));
    result.update({{"matches", matches()}, {"files_compared", files_compared}, {"summary", summary()}});
    if (!first_different.empty())
        result.update({{"first_different", first_different}, {"pass", std::stoul(first_different)}});
    if (!first_missing.empty()) result["first_missing"] = first_missing;
    return json_text(result);
}

}  // namespace tessera
