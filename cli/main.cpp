// The command line. This is the only file that includes CLI11.
#include <cmath>
#include <csignal>
#include <iostream>
#include <span>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include <tessera/core/threads.h>
#include <tessera/core/version.h>
#include <tessera/effects/effects.h>
#include <tessera/scenes/load_shaders.h>
#include <tessera/scenes/scene_file.h>

#include "commands.h"

namespace tessera::cli {
namespace {

struct EngineArguments {
    std::vector<std::string> shader_files;
    int threads = 0, tile_size = 64;
    uint64_t max_memory = default_max_memory;
};

/// Rewrites it in plain digits. CLI11 alone would read 010 as eight, and refuse 16.0 and 1e3.
std::string tidy_whole_number(std::string& text) {
    double number = -1;
    if (!CLI::detail::lexical_cast(text, number) || !(number >= 0 && number < 1e18) || number != std::floor(number))
        return fmt::format(R"(expected a whole number from 0 up, but found "{}")", text);
    text = std::to_string(static_cast<uint64_t>(number));
    return {};
}

const CLI::Validator whole_number(tidy_whole_number, "");

/// It starts with a plain whole number. CLI11 alone would take -1 for the largest size, and 010 for eight.
std::string check_size(const std::string& text) {
    const bool is_plain = text.find_first_of("123456789") == 0 && text.find_first_of(".,") == std::string::npos;
    return is_plain ? "" : fmt::format(R"(expected a size such as 16GiB or 1500MiB, but found "{}")", text);
}

/// An empty value is most likely a shell variable that was never set, so it must not pass for a default.
void refuse_empty_values(CLI::App& command) {
    const auto check = [](const std::string& text) { return text.empty() ? "its value is empty" : ""; };
    for (CLI::Option* option : command.get_options()) {
        if (option->get_expected_min() > 0) option->transform(CLI::Validator(check, ""));  // These run first.
    }
}

/// After `--flag=`, CLI11 would take the next argument for the value.
void refuse_bare_equals(std::span<char*> arguments) {
    for (const std::string_view argument : arguments) {
        if (argument.starts_with("--") && argument.find('=') == argument.size() - 1)
            throw CLI::ValidationError(std::string(argument.substr(0, argument.size() - 1)), "its value is empty");
    }
}

CLI::Option* add_repeatable(CLI::App& command, const char* flag, std::vector<std::string>& values, const char* type,
                            const char* help) {
    return command.add_option(flag, values, std::string(help) + "; may be repeated")
        ->type_name(type)
        ->allow_extra_args(false);
}

CLI::Option* add_text(CLI::App& command, const char* flag, std::string& value, const char* type, const char* help) {
    return command.add_option(flag, value, help)->type_name(type);
}

void add_shader_option(CLI::App& command, EngineArguments& engine) {
    add_repeatable(command, "--shaders", engine.shader_files, "FILE",
                   "Load your own shaders and features from a C++ source or a shared library, and so run its code");
}

void add_engine_options(CLI::App& command, EngineArguments& engine) {
    add_shader_option(command, engine);
    command.add_option("--threads", engine.threads, "How many threads to use (default: one for each core)")
        ->transform(whole_number)
        ->check(CLI::Range(1, max_threads));
    command.add_option("--tile-size", engine.tile_size, "A tile's height in pixels; it changes no result")
        ->transform(whole_number)
        ->check(CLI::IsMember({32, 64, 128, 256}))
        ->capture_default_str();
    command
        .add_option("--max-memory", engine.max_memory,
                    "For a scene's textures, meshes, particles, buffers and targets (default: 8GiB)")
        ->transform(CLI::AsSizeValue(false).description(""))
        ->transform(CLI::Validator(check_size, ""))
        ->type_name("SIZE");
}

void add_scene_options(CLI::App& command, SceneArguments& scene) {
    command.add_option("INPUT", scene.input, "A .json scene, or a .gltf, .glb or .obj model")->required();
    add_text(command, "--size", scene.size, "WxH", "Replaces the scene's size");
    command.add_option("--time", scene.time, "The moment to render or, with --frames, that of frame 0")
        ->type_name("SECONDS");
    command.add_option("--fps", scene.fps, "Frames a second")->capture_default_str();
    add_repeatable(command, "--set", scene.overrides, "/json/pointer=VALUE", "Change or add a value in the scene");
    add_text(command, "--camera", scene.camera, "CAMERA",
             "Use one of the model's own cameras, by number from 0 or by name");
    add_text(command, "--target", scene.target, "NAME", "Take this target instead of the final image");
}

CLI::App& add_render(CLI::App& app, RenderArguments& arguments) {
    CLI::App& command = *app.add_subcommand("render", "Render a scene or a model to an image");
    add_text(command, "-o,--output", arguments.output, "FILE", "A .png, .exr or .pfm file")->required();
    add_scene_options(command, arguments.scene);
    add_text(command, "--frames", arguments.frames, "FIRST:LAST",
             "Render these frames; a run of # in FILE takes their numbers");
    command.add_flag("--stats", arguments.stats, "Print the time, draws, triangles, fragments and bytes of each pass");
    return command;
}

CLI::App& add_inspect(CLI::App& app, InspectArguments& arguments) {
    CLI::App& command = *app.add_subcommand("inspect", "Show a frame command by command");
    add_scene_options(command, arguments.scene);
    command.add_flag("--json", arguments.json, "Print JSON instead of text");
    add_text(command, "--until", arguments.until, "EVENT",
             "Stop after this event, stage, command buffer or command number");
    add_text(command, "--pixel", arguments.pixel, "X,Y", "Give the history of this pixel");
    add_text(command, "--dump", arguments.dump_folder, "DIR",
             "Write every target after each pass, and the frame's inputs");
    add_text(command, "--html", arguments.html_file, "FILE", "Write a page to step through the frame");
    add_text(command, "--overdraw", arguments.overdraw, "FILE",
             "Write each pixel's count of fragments; a .png shows it in colours");
    add_text(command, "-o,--output", arguments.output, "FILE", "Write the target of the last command that ran");
    return command;
}

CLI::App& add_test(CLI::App& app, TestArguments& arguments) {
    CLI::App& command = *app.add_subcommand("test", "Render scenes, and compare each with its golden images");
    command.add_option("SCENE_OR_FOLDER", arguments.inputs, "Folders are searched for .json files")->required();
    add_text(command, "--golden", arguments.golden_folder, "DIR", "The folder of golden images")->required();
    command.add_flag("--update", arguments.update, "Accept the images that are new or have changed");
    add_repeatable(command, "--filter", arguments.filters, "GLOB", "Take only these scenes or goldens");
    add_repeatable(command, "--exclude", arguments.excludes, "GLOB", "Leave these out");
    add_text(command, "--shard", arguments.shard, "I/N", "Take one of N parts of the scenes, counted from 1");
    add_text(command, "--report", arguments.report_folder, "DIR",
             "Write index.html here, and the failed images (else in tessera-failures/)");
    add_text(command, "--junit", arguments.junit_file, "FILE", "Write the results as JUnit XML");
    return command;
}

CLI::App& add_compare(CLI::App& app, CompareArguments& arguments) {
    CLI::App& command = *app.add_subcommand("compare", "Compare two images or two dump folders; by default exactly");
    command.add_option("EXPECTED", arguments.expected)->required();
    command.add_option("ACTUAL", arguments.actual)->required();
    const auto add_limit = [&](const char* flag, auto& limit, const char* help) {
        command.add_option(flag, limit, help)->type_name("N")->check([](const std::string& text) {
            return text.starts_with('-') || !CLI::NonNegativeNumber(text).empty()
                       ? "it must be a number, and not negative"
                       : "";
        });
    };
    CompareOptions& options = arguments.options;
    add_limit("--tolerance", options.tolerance, "How far a channel may be off, in steps of 1/255");
    add_limit("--relative-tolerance", options.relative_tolerance, "This share of the expected value is added to that");
    command.add_option("--max-pixels", options.max_pixels, "How many pixels may be further off")
        ->type_name("N")
        ->transform(whole_number);
    add_limit("--max-diff", options.max_diff, "No pixel may be further off than this");
    command.add_flag("--forgive-edges", options.forgive_edges, "Forgive what an edge that moved by one pixel explains");
    add_text(command, "--mask", arguments.mask, "FILE", "Leave out the pixels that are black or transparent in here");
    command.add_flag("--flip", options.measure_flip, "Measure LDR FLIP");
    add_limit("--max-flip-mean", options.max_flip_mean, "A limit on FLIP's mean");
    add_limit("--max-flip", options.max_flip, "A limit on FLIP's largest value");
    add_text(command, "--diff", arguments.diff, "FILE", "Write a picture of the differences");
    command.add_flag("--json", arguments.json, "Print JSON instead of text");
    return command;
}

Engine start_engine(const EngineArguments& arguments) {
    Engine engine{built_in_registry(), arguments.tile_size, arguments.max_memory};
    for (const std::string& file : arguments.shader_files) load_shaders(engine.registry, file);
    return engine;
}

std::vector<std::string> flags_of(const EngineArguments& engine) {
    std::vector<std::string> flags;
    for (const std::string& file : engine.shader_files) flags.insert(flags.end(), {"--shaders", file});
    if (engine.max_memory != default_max_memory) flags.push_back("--max-memory=" + std::to_string(engine.max_memory));
    return flags;
}

int run(int argc, char** argv) {
    CLI::App app("A software rasterizer that gives the same bits on every machine", "tessera");
    app.set_version_flag("--version",
                         "tessera " + std::string(version()) + " (" + std::string(instruction_set()) + ")");
    app.require_subcommand(0, 1);
    app.failure_message([](const CLI::App* failed, const CLI::Error& error) {
        const std::vector<std::string> unknown = failed->remaining(true);
        const std::string command =
            failed->get_subcommands().empty() ? "" : failed->get_subcommands()[0]->get_name() + " ";
        return "error: " + (unknown.empty() ? error.what() : '"' + unknown[0] + "\" is not expected here") +
               "; see tessera " + command + "--help\n";
    });

    RenderArguments render_arguments;
    InspectArguments inspect_arguments;
    TestArguments test_arguments;
    CompareArguments compare_arguments;
    EngineArguments engine_arguments;
    std::string shader_name;
    CLI::App& render_command = add_render(app, render_arguments);
    CLI::App& test_command = add_test(app, test_arguments);
    const CLI::App& compare_command = add_compare(app, compare_arguments);
    CLI::App& inspect_command = add_inspect(app, inspect_arguments);
    CLI::App& shaders_command =
        *app.add_subcommand("shaders", "List shaders, features and generators, with their properties");
    shaders_command.add_option("NAME", shader_name, "Show only this one");
    CLI::App& schema_command = *app.add_subcommand("schema", "Print the JSON Schema of a scene, for editors");
    for (CLI::App* command : {&render_command, &test_command, &inspect_command})
        add_engine_options(*command, engine_arguments);
    for (CLI::App* command : {&shaders_command, &schema_command}) add_shader_option(*command, engine_arguments);
    for (CLI::App* command : app.get_subcommands({})) refuse_empty_values(*command);

    try {
        refuse_bare_equals({argv, argv + argc});
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_success : exit_bad_input;
    }
    if (app.get_subcommands().empty()) {
        std::cerr << app.help();
        return exit_bad_input;
    }
    if (compare_command) return compare(compare_arguments);

    const Engine engine = start_engine(engine_arguments);
    test_arguments.program = argv[0];
    test_arguments.engine_flags = flags_of(engine_arguments);
    int status = exit_success;
    with_threads(engine_arguments.threads, [&] {
        if (render_command) status = render(engine, render_arguments);
        if (test_command) status = test(engine, test_arguments);
        if (inspect_command) status = inspect(engine, inspect_arguments);
        if (shaders_command) std::cout << engine.registry.describe(shader_name);
        if (schema_command) std::cout << scene_schema(engine.registry);
    });
    return status;
}

}  // namespace
}  // namespace tessera::cli

int main(int argc, char** argv) {
    // A closed pipe or a limit on file sizes is then an error like any other, which leaves no half-written file.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    try {
        const int status = tessera::cli::run(argc, argv);
        if (!std::cout.flush()) throw tessera::Error("the standard output cannot be written");
        return status;
    } catch (const std::bad_alloc&) {
        std::cerr << "error: there is not enough memory\n";
    } catch (const tessera::Error& error) {
        const bool needs_memory = error.remedy() == tessera::Remedy::raise_memory_limit;
        std::cerr << "error: " << error.what() << (needs_memory ? "; --max-memory raises it\n" : "\n");
    } catch (const std::exception& error) {
        std::cerr << "error: " << error.what() << '\n';
    }
    return tessera::cli::exit_bad_input;
}
