#pragma once

#include <fmt/core.h>

#include "support/support.h"

namespace tessera::test {

inline constexpr const char* both_conventions[] = {"unity", "unity_opengl"};

inline const std::string core_package = "Packages/com.unity.render-pipelines.core/ShaderLibrary/",
                         urp_package = "Packages/com.unity.render-pipelines.universal/ShaderLibrary/";

/// A .shader file with one SubShader, in a folder of its own.
class ShaderFile {
public:
    explicit ShaderFile(std::string_view sub_shader, std::string_view properties = "")
        : path_(folder_.write(
              "Test.shader", fmt::format("Shader \"Test\" {{ Properties {{ {} }} SubShader {{\n{}\n}} }}\n", properties,
                                         sub_shader))) {}

    const std::filesystem::path& path() const { return path_; }

    /// The JSON that names it.
    std::string json(std::string_view conventions = "unity") const {
        return fmt::format(R"({{"file": "{}", "conventions": "{}"}})", path_.string(), conventions);
    }

private:
    ScratchFolder folder_;
    std::filesystem::path path_;
};

/// The share of the pixels that are further apart than `tolerance`.
inline double share_apart(const Pixels& a, const Pixels& b, double tolerance) {
    const int apart = a.count([&](int x, int y) { return !(distance(a(x, y), b(x, y)) <= tolerance); });
    return static_cast<double>(apart) / static_cast<double>(a.values.size());
}

}  // namespace tessera::test
