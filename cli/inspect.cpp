#include <iostream>

#include <tessera/core/image_file.h>
#include <tessera/golden/inspect.h>

#include "commands.h"

namespace tessera::cli {

int inspect(const Engine& engine, const InspectArguments& arguments) {
    for (const std::string& file : {arguments.output, arguments.overdraw}) {
        if (!file.empty()) check_image_extension(file);
    }
    const SceneArguments& given = arguments.scene;
    InspectOptions options{arguments.until,
                           {},
                           arguments.dump_folder,
                           arguments.html_file,
                           std::filesystem::path(given.input).filename(),
                           {engine.tile_size}};
    if (!arguments.pixel.empty()) options.pixel = parse_pair("--pixel", arguments.pixel, ",", "X,Y, such as 120,45");
    const Scene scene = load(engine, given);
    const Inspection inspection = at_place({given.input}, [&] {
        return inspect_frame(Renderer().record(scene, {given.time, given.fps, given.target}), options);
    });

    if (!arguments.output.empty()) {
        if (!inspection.last_target) throw Error({{}, "--output"}, "the frame stops where no image was written");
        save_image(*inspection.last_target, arguments.output);
    }
    if (!arguments.overdraw.empty()) {
        const bool as_picture = arguments.overdraw.ends_with(".png") || arguments.overdraw.ends_with(".PNG");
        save_image(as_picture ? *inspection.overdraw_picture : *inspection.overdraw, arguments.overdraw);
    }
    std::cout << (arguments.json ? inspection.json : inspection.text);
    return exit_success;
}

}  // namespace tessera::cli
