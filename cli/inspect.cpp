#include <iostream>

#include <strings.h>

#include <tessera/core/image_file.h>
#include <tessera/golden/buffers.h>
#include <tessera/golden/inspect.h>

#include "commands.h"

namespace tessera::cli {
namespace {

bool holds_floats(const std::filesystem::path& image) {
    const auto is_named = [&](const char* extension) { return strcasecmp(image.extension().c_str(), extension) == 0; };
    return is_named(".exr") || is_named(".pfm") || is_named(".hdr");
}

}  // namespace

int inspect(const Engine& engine, const InspectArguments& arguments, RunFiles& files) {
    if (!arguments.output.empty()) check_output_extension(arguments.output);
    if (!arguments.overdraw.empty()) check_image_extension(arguments.overdraw);
    const SceneArguments& given = arguments.scene;
    InspectOptions options{arguments.until,
                           {},
                           arguments.dump_folder,
                           arguments.html_file,
                           std::filesystem::path(given.input).filename(),
                           {engine.tile_size}};
    if (!arguments.pixel.empty()) options.pixel = parse_pair("--pixel", arguments.pixel, ",", "X,Y, such as 120,45");
    const Scene scene = load(engine, given);
    for (const std::string& file : {arguments.output, arguments.overdraw, arguments.html_file})
        files.claim_output(file);
    const Frame frame = at_place({given.input}, [&] {
        return Renderer().simulate_and_record(scene, {given.time, given.fps, given.target});
    });
    const Inspection inspection = at_place({given.input}, [&] { return inspect_frame(frame, options, files); });

    if (is_buffer_file(arguments.output)) {
        const auto& buffer = frame.buffer && arguments.until.empty() ? frame.buffer : inspection.last_buffer;
        if (!buffer) throw Error({{}, "--output"}, "the frame stops where no kernel wrote a buffer");
        save_buffer(*buffer, arguments.output);
    } else if (!arguments.output.empty()) {
        if (!inspection.last_target) throw Error({{}, "--output"}, "the frame stops where no image was written");
        save_image(*inspection.last_target, arguments.output);
    }
    if (!arguments.overdraw.empty())
        save_image(holds_floats(arguments.overdraw) ? *inspection.overdraw : *inspection.overdraw_picture,
                   arguments.overdraw);
    std::cout << (arguments.json ? inspection.json : inspection.text);
    return exit_success;
}

}  // namespace tessera::cli
