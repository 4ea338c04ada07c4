// Draws a scene through OpenGL, on the first EGL device or, with `--driver llvmpipe`, in software.
#include <charconv>
#include <cstdio>

#include <fmt/format.h>

#include <tessera/core/image_file.h>
#include <tessera/effects/effects.h>
#include <tessera/pipeline/renderer.h>
#include <tessera/scenes/load_shaders.h>
#include <tessera/scenes/scene_file.h>

#include "golden/port/runner.h"

namespace tessera::port {
namespace {

template <class T>
T number_of(const char* flag, std::string_view text) {
    T number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || end != text.end())
        throw Error({{}, flag}, fmt::format(R"("{}" is not a number)", text));
    return number;
}

void draw_scene(const std::vector<std::string>& arguments) {
    std::map<std::string, std::string> flags{{"-o", ""},       {"--dump", ""}, {"--size", ""},   {"--time", "0"},
                                             {"--driver", ""}, {"--glsl", ""}, {"--shaders", ""}};
    bool understood = arguments.size() % 2 == 1 && !arguments[0].starts_with('-');
    for (size_t i = 1; understood && i < arguments.size(); i += 2)
        understood = !flags.insert_or_assign(arguments[i], arguments[i + 1]).second;
    const std::string& size = flags["--size"];
    if (!understood || (!flags["--driver"].empty() && flags["--driver"] != "llvmpipe") ||
        (!size.empty() && size.find('x') == std::string::npos))
        throw Error(
            "write tessera_port SCENE [-o FILE] [--dump DIR] [--size WxH] [--time SECONDS] [--driver llvmpipe] "
            "[--shaders FILE] [--glsl DIR]");

    LoadOptions options;
    if (!size.empty())
        options.size = Vec2i{number_of<int>("--size", size.substr(0, size.find('x'))),
                             number_of<int>("--size", size.substr(size.find('x') + 1))};
    RunFiles files;
    Registry registry = built_in_registry();
    if (!flags["--shaders"].empty()) load_shaders(registry, flags["--shaders"]);
    const Frame frame =
        Renderer().record(load_scene(arguments[0], registry, options), {number_of<double>("--time", flags["--time"])});
    const Context context(flags["--driver"] == "llvmpipe" ? Context::Driver::software : Context::Driver::any);
    fmt::print("{}\n", context.description());
    Runner runner(frame.commands, flags["--glsl"]);
    files.claim_output(flags["-o"]);
    flags["--dump"].empty() ? runner.run() : runner.run_and_dump(flags["--dump"], files);
    if (flags["-o"].empty()) return;
    if (!frame.image) throw Error({arguments[0]}, "its output is a buffer, which only --dump writes");
    save_image(runner.read_back(*frame.image), flags["-o"]);
}

}  // namespace
}  // namespace tessera::port

int main(int argc, char** argv) {
    try {
        tessera::port::draw_scene({argv + 1, argv + argc});
        return 0;
    } catch (const std::exception& error) {
        std::fputs((std::string("error: ") + error.what() + '\n').c_str(), stderr);
        return 2;
    }
}
