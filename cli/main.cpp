// The command line. This is the only file that includes CLI11.
#include <iostream>

#include <CLI/CLI.hpp>

#include <tessera/core/error.h>
#include <tessera/core/threads.h>
#include <tessera/core/version.h>

#include "commands.h"

namespace tessera::cli {
namespace {

void add_device_options(CLI::App& command, DeviceArguments& device) {
    command.add_option("--threads", device.threads, "How many threads to use (default: one for each core)")
        ->check(CLI::Range(1, max_threads));
    command.add_option("--tile-size", device.tile_size, "In pixels; it changes no result")
        ->check(CLI::IsMember({32, 64, 128, 256}))
        ->capture_default_str();
}

CLI::App* add_render(CLI::App& app, RenderArguments& arguments) {
    CLI::App& command = *app.add_subcommand("render", "Render a scene or a model to an image");
    command.add_option("INPUT", arguments.input, "A .json scene, or a .gltf, .glb or .obj model")->required();
    command.add_option("-o,--output", arguments.output, "A .png, .exr or .pfm file")->type_name("FILE")->required();
    command.add_option("--size", arguments.size, "Replaces the scene's size")->type_name("WxH");
    command.add_option("--time", arguments.time, "The moment to render or, with --frames, that of frame 0")
        ->type_name("SECONDS");
    command.add_option("--fps", arguments.fps, "Frames a second")->capture_default_str();
    command.add_option("--frames", arguments.frames, "Render these frames; a run of # in FILE takes their numbers")
        ->type_name("FIRST:LAST");
    command.add_option("--set", arguments.overrides, "Change or add a value in the scene; may be repeated")
        ->type_name("/json/pointer=VALUE")
        ->allow_extra_args(false);
    command.add_option("--camera", arguments.camera, "Use one of the model's own cameras, by number from 0 or by name")
        ->type_name("CAMERA");
    command.add_option("--target", arguments.target, "Write this target instead of the final image")->type_name("NAME");
    command.add_flag("--stats", arguments.stats, "Print the time, draws, triangles, fragments and bytes of each pass");
    add_device_options(command, arguments.device);
    return &command;
}

CLI::App* add_test(CLI::App& app, TestArguments& arguments) {
    CLI::App& command = *app.add_subcommand("test", "Render scenes, and compare each with its golden image");
    command.add_option("SCENE_OR_FOLDER", arguments.inputs, "Folders are searched for .json files")->required();
    command.add_option("--golden", arguments.golden_folder, "The folder of golden images")
        ->type_name("DIR")
        ->required();
    command.add_flag("--update", arguments.update, "Accept the images that are new or have changed");
    add_device_options(command, arguments.device);
    return &command;
}

CLI::App* add_compare(CLI::App& app, CompareArguments& arguments) {
    CLI::App& command = *app.add_subcommand("compare", "Compare two images; by default exactly");
    command.add_option("EXPECTED", arguments.expected)->required();
    command.add_option("ACTUAL", arguments.actual)->required();
    command.add_option("--tolerance", arguments.options.tolerance, "How far a channel may be off, in steps of 1/255")
        ->check(CLI::NonNegativeNumber.description(""));
    command.add_option("--max-pixels", arguments.options.max_pixels, "How many pixels may be further off than that")
        ->check(CLI::NonNegativeNumber.description(""));
    return &command;
}

int run(int argc, char** argv) {
    CLI::App app("A software rasterizer that gives the same bits on every machine", "tessera");
    app.set_version_flag("--version",
                         "tessera " + std::string(version()) + " (" + std::string(instruction_set()) + ")");
    app.require_subcommand(0, 1);

    RenderArguments render_arguments;
    TestArguments test_arguments;
    CompareArguments compare_arguments;
    std::string shader_name;
    const CLI::App* render_command = add_render(app, render_arguments);
    const CLI::App* test_command = add_test(app, test_arguments);
    const CLI::App* compare_command = add_compare(app, compare_arguments);
    CLI::App* shaders_command =
        app.add_subcommand("shaders", "List shaders, features and generators, with their properties");
    shaders_command->add_option("NAME", shader_name, "Show only this one");

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_success : exit_bad_input;
    }
    if (*render_command) return render(render_arguments);
    if (*test_command) return test(test_arguments);
    if (*compare_command) return compare(compare_arguments);
    if (*shaders_command) return describe_shaders(shader_name);
    std::cerr << app.help();
    return exit_bad_input;
}

}  // namespace
}  // namespace tessera::cli

int main(int argc, char** argv) {
    try {
        const int status = tessera::cli::run(argc, argv);
        if (!std::cout.flush()) throw tessera::Error("the standard output cannot be written");
        return status;
    } catch (const std::bad_alloc&) {
        std::cerr << "error: there is not enough memory\n";
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
    }
    return tessera::cli::exit_bad_input;
}
