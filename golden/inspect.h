// The frame debugger. It runs a frame's commands to the same bits as a Device does, and looks on.
#pragma once

#include <filesystem>

#include <tessera/golden/run_files.h>
#include <tessera/pipeline/renderer.h>
#include <tessera/scenes/bounds.h>

namespace tessera {

struct InspectOptions {
    /// Stops after the last event, stage or command buffer of this name, or after the command of this number.
    std::string until{};
    /// Traces every fragment at this pixel, in the targets that have the image's size.
    std::optional<Vec2i> pixel{};
    /// If set, it gets every target and buffer after each pass, the frame's inputs, and manifest.json.
    std::filesystem::path dump_folder{};
    /// If set, it becomes a page to step through the frame.
    std::filesystem::path html_file{};
    std::string title{};  ///< Of that page.
    DeviceOptions device{};

    /// Lists what the source shaders do that the APIs leave open.
    bool finds_undefined = false;
    /// Gives the lines that a source shader ran for each fragment at `pixel`, with their variables.
    bool traces_lines = false;
    /// The same for a vertex and its instance, a patch or primitive in the stages that take those, and a kernel's
    /// global invocation.
    std::optional<Vec2i> vertex{};
    std::optional<int> primitive{};
    std::optional<Vec3i> invocation{};
    ColorSpace color_space = ColorSpace::linear;  ///< The scene's, to say which colours are encoded.
    /// The words that inspect this frame. The page adds the flags that trace a pixel.
    std::vector<std::string> command{"tessera", "inspect", "SCENE"};
    std::optional<SceneBounds> bounds{};  ///< For the JSON to pass on.
};

struct Inspection {
    /// The frame as a tree, the first NaN or infinity, and the pixel's history: for people, and for scripts.
    std::string text, json;
    /// The first target that the last command wrote to, as it was left. It is null if nothing was written.
    std::shared_ptr<Image> last_target;
    /// The same for the first buffer that the last command wrote.
    std::shared_ptr<Buffer> last_buffer;
    /// How many fragments each pixel got, as r32f; and the same as a picture, from black through blue and red to white.
    std::shared_ptr<Image> overdraw, overdraw_picture;
    size_t undefined_count = 0;  ///< Of the entries in that list, if it was asked for.
};

/// The dump spares what `run_files` knows of.
TESSERA_API Inspection inspect_frame(const Frame& frame, const InspectOptions& options = {},
                                     const RunFiles& run_files = {});

}  // namespace tessera
