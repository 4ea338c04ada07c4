#include "scenes/shaders/unity/library/library.h"

#include <algorithm>
#include <string>

#include "core/support/spelling.h"

namespace tessera::unity {
namespace {

struct LibraryFile {
    std::string_view path, text;
};

constexpr LibraryFile library_files[] = {
#include "unity_library_files.inc"
};

struct Renaming {
    std::string_view from, to;
};

/// From the start of an include's name to a folder of the library. The first that fits is taken.
constexpr Renaming include_folders[] = {
    {"tessera/", "tessera/"},
    {"packages/com.unity.render-pipelines.core/shaderlibrary/", "core/"},
    {"packages/com.unity.render-pipelines.core/runtime/utilities/", "core/"},
    {"packages/com.unity.render-pipelines.universal/shaderlibrary/", "urp/"},
    {"packages/com.unity.render-pipelines.universal/shaders/", "urp/passes/"},
    {"packages/com.unity.render-pipelines.lightweight/shaderlibrary/", "urp/"},
    {"packages/com.unity.shadergraph/shadergraphlibrary/", "urp/"},
    {"packages/com.unity.render-pipelines.high-definition/runtime/", "hdrp/"},
    {"packages/com.unity.postprocessing/postprocessing/shaders/", "postprocessing/"},
    {"", "builtin/"}};

/// Includes whose names are all in another file here, or that have nothing to declare.
constexpr Renaming merged_includes[] = {
    {"builtin/unityinstancing.cginc", "tessera/instancing.hlsl"},
    {"builtin/unitystandardcoreforward.cginc", "builtin/unitystandardcore.cginc"},
    {"builtin/unitystandardmeta.cginc", "builtin/unitymetapass.cginc"},
    {"builtin/unityimagebasedlighting.cginc", "builtin/unityglobalillumination.cginc"},
    {"builtin/unitystandardconfig.cginc", "builtin/unityshadervariables.cginc"},
    {"core/unityinstancing.hlsl", "tessera/instancing.hlsl"},
    {"core/macros.hlsl", "core/common.hlsl"},
    {"core/version.hlsl", "core/common.hlsl"},
    {"core/random.hlsl", "core/common.hlsl"},
    {"core/texture.hlsl", "core/common.hlsl"},
    {"core/texturexr.hlsl", "core/common.hlsl"},
    {"core/texturestack.hlsl", "core/common.hlsl"},
    {"core/commonlighting.hlsl", "core/commonmaterial.hlsl"},
    {"core/imagebasedlighting.hlsl", "core/entitylighting.hlsl"},
    {"postprocessing/colors.hlsl", "core/color.hlsl"},
    {"urp/passes/litdepthnormalspass.hlsl", "urp/passes/depthnormalspass.hlsl"},
    {"urp/input.hlsl", "urp/core.hlsl"},
    {"urp/unityinput.hlsl", "urp/core.hlsl"},
    {"urp/shadervariablesfunctions.hlsl", "urp/core.hlsl"},
    {"urp/dots.hlsl", "tessera/platform.hlsl"},
    {"urp/renderinglayers.hlsl", "tessera/platform.hlsl"},
    {"urp/probevolumevariants.hlsl", "tessera/platform.hlsl"},
    {"core/foveatedrenderingkeywords.hlsl", "tessera/platform.hlsl"},
    {"urp/lodcrossfade.hlsl", "urp/core.hlsl"},
    {"urp/dbuffer.hlsl", "urp/core.hlsl"}};

}  // namespace

std::optional<std::string_view> library_file(std::string_view path) {
    const std::string wanted = lower_case(path);
    const auto* found = std::ranges::find_if(library_files, [&](const LibraryFile& file) {
        return file.path.size() == wanted.size() && lower_case(file.path) == wanted;
    });
    return found == std::end(library_files) ? std::nullopt : std::optional(found->text);
}

std::optional<std::string_view> library_include(std::string_view name) {
    std::string path = lower_case(name);
    std::ranges::replace(path, '\\', '/');
    const auto* folder =
        std::ranges::find_if(include_folders, [&](const Renaming& start) { return path.starts_with(start.from); });
    path.replace(0, folder->from.size(), folder->to);
    const auto* merged = std::ranges::find(merged_includes, path, &Renaming::from);
    return library_file(merged == std::end(merged_includes) ? path : merged->to);
}

}  // namespace tessera::unity
