#include "golden/runner/selection.h"

#include <algorithm>

#include <fmt/format.h>
#include <fnmatch.h>
#include <xxhash.h>

#include "core/support/file.h"
#include "golden/output/file_names.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;

using VisitFile = std::function<void(const fs::path& file, const fs::path& name)>;

/// Visits each folder once. Links to folders wait until the end, so that a folder goes by its own name if it has one.
class FolderWalk {
public:
    FolderWalk(const fs::path& top, VisitFile visit) : visit_(std::move(visit)) {
        // A link upwards would take in all that lies beside the folder.
        for (fs::path above = fs::canonical(top); above.has_relative_path();) seen_.insert(above = above.parent_path());
        walk(top, {});
        while (!links_by_name_.empty()) {
            const auto link = links_by_name_.extract(links_by_name_.begin());
            walk(link.mapped(), link.key());
        }
    }

private:
    void walk(const fs::path& folder, const fs::path& folder_name) {
        if (!seen_.insert(fs::canonical(folder)).second) return;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
            const fs::path name = folder_name / entry.path().filename();
            if (name.filename().native().starts_with('.')) continue;  // An editor's files, or those that macOS adds.
            if (!entry.is_directory()) {
                visit_(entry, name);
            } else if (entry.is_symlink()) {
                links_by_name_.emplace(name, entry);
            } else {
                walk(entry, name);
            }
        }
    }

    VisitFile visit_;
    std::set<fs::path> seen_;
    std::map<fs::path, fs::path> links_by_name_;
};

/// A file's name is its path within the folder.
void for_each_file(const fs::path& folder, const VisitFile& visit) {
    try {
        const FolderWalk walk(folder, visit);
    } catch (const fs::filesystem_error& error) {
        throw Error({error.path1().string()}, "cannot be read: " + error.code().message());
    }
}

bool fits(const std::string& pattern, const std::string& text) {
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}
bool names_scene(const std::string& pattern, const std::string& scene) {
    return fits(pattern, scene) || fits(pattern, scene + ".json");
}

bool names_golden(const std::string& pattern, const std::string& scene, const std::string& golden) {
    return names_scene(pattern, scene) || fits(pattern, golden) || fits(pattern, golden.substr(0, golden.rfind('.')));
}

bool may_name_golden_of(const std::string& pattern, const std::string& scene) {
    for (size_t at = pattern.find('@'); at != std::string::npos; at = pattern.find('@', at + 1)) {
        if (fits(pattern.substr(0, at), scene)) return true;
    }
    return names_scene(pattern, scene) || fits(pattern, scene + ".png") || fits(pattern, scene + ".exr") ||
           fits(pattern, scene + ".bin");
}

/// A pattern that fits no scene from the top stands for scenes in any folder.
std::vector<std::string> anchored(std::vector<std::string> patterns, const SceneFiles& scenes) {
    for (std::string& pattern : patterns) {
        const auto is_named = [&](const auto& scene) { return may_name_golden_of(pattern, scene.first); };
        if (std::ranges::none_of(scenes, is_named)) pattern.insert(0, "*/");
    }
    return patterns;
}

}  // namespace

SceneFiles find_scenes(const std::vector<fs::path>& inputs) {
    SceneFiles scenes;
    std::error_code ignored;
    const auto add = [&](const fs::path& file, fs::path name) {
        const auto [known, is_new] = scenes.emplace(name.replace_extension().generic_string(), file);
        if (is_new || fs::equivalent(known->second, file, ignored)) return;
        throw Error({file.string()}, fmt::format("it would have the same golden as {}", known->second.string()));
    };
    for (const fs::path& input : inputs) {
        if (!fs::exists(input, ignored)) throw Error({input.string()}, "there is no such scene or folder");
        if (!fs::is_directory(input, ignored)) {
            add(input, input.filename());
            continue;
        }
        for_each_file(input, [&](const fs::path& file, const fs::path& name) {
            if (extension_of(file) == ".json") add(file, name);
        });
    }
    return scenes;
}

std::vector<std::string> find_goldens(const fs::path& folder) {
    std::vector<std::string> names;
    std::error_code ignored;
    if (!fs::is_directory(folder, ignored)) return names;
    for_each_file(folder, [&](const fs::path& file, const fs::path& name) {
        if (has_golden_extension(file)) names.push_back(name.generic_string());
    });
    std::ranges::sort(names);
    return names;
}

Selection::Selection(const TestOptions& options, const SceneFiles& scenes)
    : scenes_(scenes),
      given_filters_(options.filters),
      filters_(anchored(options.filters, scenes)),
      excludes_(anchored(options.excludes, scenes)),
      shard_(options.shard),
      shard_count_(options.shard_count) {
    if (shard_ < 1 || shard_ > shard_count_)
        throw Error(fmt::format("there is no shard {} of {}; they count from 1", shard_, shard_count_));
    if (filters_.empty()) filters_.emplace_back("*");
}

bool Selection::is_in_shard(const std::string& scene) const {
    return XXH3_64bits(scene.data(), scene.size()) % shard_count_ == static_cast<uint64_t>(shard_ - 1);
}

bool Selection::may_take(const std::string& scene) const {
    return std::ranges::any_of(filters_,
                               [&](const std::string& pattern) { return may_name_golden_of(pattern, scene); }) &&
           std::ranges::none_of(excludes_, [&](const std::string& pattern) { return names_scene(pattern, scene); });
}

bool Selection::takes(const std::string& scene, const std::string& golden) const {
    const auto names_it = [&](const std::string& pattern) { return names_golden(pattern, scene, golden); };
    return std::ranges::any_of(filters_, names_it) && std::ranges::none_of(excludes_, names_it);
}

std::vector<std::string> Selection::idle_filters(const KnownGoldens& known) const {
    std::vector<std::string> idle;
    for (size_t i = 0; i < given_filters_.size(); ++i) {
        const std::string& pattern = filters_[i];
        const auto is_matched = [&](const auto& scene) {
            const std::string& name = scene.first;
            const auto goldens = known.find(name);
            if (goldens == known.end() || goldens->second.empty()) return may_name_golden_of(pattern, name);
            return std::ranges::any_of(goldens->second,
                                       [&](const std::string& golden) { return names_golden(pattern, name, golden); });
        };
        if (std::ranges::none_of(scenes_, is_matched)) idle.push_back(given_filters_[i]);
    }
    return idle;
}

}  // namespace tessera
