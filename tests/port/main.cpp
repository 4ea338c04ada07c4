// Draws a scene through OpenGL, on the first EGL device or, with `--driver llvmpipe`, in software.
//
//     tessera_port SCENE [-o FILE] [--dump DIR] [--size WxH] [--time SECONDS] [--driver llvmpipe] [--glsl DIR]
#include <cstdio>

#include <fmt/format.h>

#include <tessera/core/image_file.h>
#include <tessera/effects/effects.h>
#include <tessera/pipeline/renderer.h>
#include <tessera/scenes/scene_file.h>

#include "port/runner.h"

namespace tessera::port {
namespace {

void draw_scene(const std::vector<std::string>& arguments) {
    std::map<std::string, std::string> flags{{"-o", ""},      {"--dump", ""},   {"--size", ""},
                                             {"--time", "0"}, {"--driver", ""}, {"--glsl", ""}};
    bool understood = arguments.size() % 2 == 1;
    for (size_t i = 1; understood && i < arguments.size(); i += 2)
        understood = !flags.insert_or_assign(arguments[i], arguments[i + 1]).second;
    if (!understood)
        throw Error(
            "write tessera_port SCENE [-o FILE] [--dump DIR] [--size WxH] [--time SECONDS] [--driver llvmpipe] [--glsl "
            "DIR]");

    LoadOptions options;
    if (const std::string& size = flags["--size"]; !size.empty())
        options.size = Vec2i{std::stoi(size), std::stoi(size.substr(size.find('x') + 1))};
    const Frame frame =
        Renderer().record(load_scene(arguments[0], built_in_registry(), options), {std::stod(flags["--time"])});
    const Context context(flags["--driver"] == "llvmpipe" ? Context::Driver::software : Context::Driver::any);
    fmt::print("{}\n", context.description());
    Runner runner(frame.commands, flags["--glsl"]);
    flags["--dump"].empty() ? runner.run() : runner.run_and_dump(flags["--dump"]);
    if (!flags["-o"].empty()) save_image(runner.read_back(*frame.image), flags["-o"]);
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
