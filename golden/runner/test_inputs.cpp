#include "golden/runner/test_inputs.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <tessera/scenes/model.h>
#include <tessera/scenes/source_shader.h>

#include "golden/output/file_names.h"
#include "golden/output/folder_walk.h"
#include "golden/runner/file_roles.h"
#include "scenes/json/assets.h"

namespace tessera {
namespace {

namespace fs = std::filesystem;

constexpr const char* settings_name = "tessera.json";

TestInput::Kind kind_by_extension(const fs::path& file) {
    if (is_model_file(file)) return TestInput::Kind::model;
    return is_shader_file(file) || is_material_file(file) ? TestInput::Kind::shader : TestInput::Kind::scene;
}

/// All are paths within the folder.
struct FolderContents {
    std::set<fs::path> scenes, assets, settings;

    /// It is empty if there is none.
    fs::path settings_nearest_to(fs::path name) const {
        while (!name.empty()) {
            name = name.parent_path();
            if (settings.contains(name / settings_name)) return name / settings_name;
        }
        return {};
    }
};

FolderContents contents_of_folder(const fs::path& folder) {
    FolderContents contents;
    std::set<fs::path> documents, folders_over_assets;
    for_each_file(folder, [&](const fs::path& file, const fs::path& name) {
        if (extension_of(file) == ".json") documents.insert(name);
        if (!is_model_file(file) && !is_lone_shader(file)) return;
        contents.assets.insert(name);
        for (fs::path above = name; !above.empty();) folders_over_assets.insert(above = above.parent_path());
    });
    for (const fs::path& name : documents) {
        const bool is_over_assets = folders_over_assets.contains(name.parent_path());
        const JsonRole role = role_of_json(folder / name);
        // Faulty settings fail the assets that use them. Where there is no asset they fail as a scene, and so are seen.
        const bool may_be_settings =
            is_over_assets ? role != JsonRole::scene : role == JsonRole::other || role == JsonRole::empty;
        if (name.filename() == settings_name && may_be_settings) {
            contents.settings.insert(name);
        } else if (!is_over_assets || role != JsonRole::other) {
            contents.scenes.insert(name);
        }
    }
    return contents;
}

void add_test_input(SceneFiles& scenes, fs::path name, const TestInput& input) {
    if (!input.is_asset_from_folder()) name.replace_extension();
    const auto [known, is_new] = scenes.emplace(name.generic_string(), input);
    std::error_code ignored;
    if (is_new || fs::equivalent(known->second.file, input.file, ignored)) return;
    throw Error({input.file.string()}, fmt::format("it would have the same golden as {}", known->second.file.string()));
}

void add_test_folder(FoundInputs& found, const fs::path& folder, const fs::path& golden_folder) {
    const FolderContents contents = contents_of_folder(folder);
    for (const fs::path& name : contents.scenes)
        add_test_input(found.scenes, name, {.file = folder / name, .is_from_folder = true});
    for (const fs::path& name : contents.assets) {
        const fs::path settings = contents.settings_nearest_to(name);
        const auto has_golden = [&](const char* extension) {
            std::error_code ignored;
            return fs::exists(golden_folder / (name.string() + extension), ignored);
        };
        // Among scenes, an asset is taken for a part of them, unless something shows that it is a test of its own.
        if (!contents.scenes.empty() && settings.empty() && !has_golden(".png") && !has_golden(bounds_extension)) {
            found.parts.push_back(folder / name);
            continue;
        }
        add_test_input(found.scenes, name,
                       {folder / name, kind_by_extension(name), true, settings.empty() ? settings : folder / settings});
    }
}

void add_test_file(SceneFiles& scenes, const fs::path& file) {
    TestInput input{file, kind_by_extension(file)};
    const fs::path beside = file.parent_path() / settings_name;
    std::error_code ignored;
    if (input.is_asset() && fs::exists(fs::symlink_status(beside, ignored)) && role_of_json(beside) != JsonRole::scene)
        input.settings_file = beside;
    add_test_input(scenes, file.filename(), input);
}

}  // namespace

FoundInputs find_inputs(const TestOptions& options) {
    FoundInputs found;
    std::error_code ignored;
    for (const fs::path& input : options.inputs) {
        if (!fs::exists(input, ignored)) throw Error({input.string()}, "there is no such scene or folder");
        fs::is_directory(input, ignored) ? add_test_folder(found, input, options.golden_folder)
                                         : add_test_file(found.scenes, input);
    }
    const AssetOptions& assets = options.assets;
    if (!assets.environment.empty() && !fs::exists(assets.environment, ignored))
        throw Error({assets.environment.string()}, "there is no such panorama");
    if (!assets.empty() && std::ranges::none_of(found.scenes, [](const auto& it) { return it.second.is_asset(); })) {
        throw Error(
            "a size, views, times, an environment and a tolerance are for models and shaders that are tested by "
            "themselves, and there are none; a scene has its own. Among other .json files, a tessera.json selects the "
            "models and shaders at or below it");
    }
    return found;
}

}  // namespace tessera
