#pragma once

#include <tessera/pipeline/scene.h>
#include <tessera/raster/device.h>

namespace tessera {

struct FrameOptions {
    double time = 0;  ///< In seconds.
    double fps = 60;  ///< The frame before is 1 / fps earlier.
    /// If set, the result is this target, temporary or global texture as it was last left, unconverted. It may also
    /// name one of the scene's buffers, or a global buffer.
    std::string target{};
};

/// A frame that is recorded but not yet drawn. Once a device has run the commands, `image` holds the picture.
struct Frame {
    CommandList commands;
    std::shared_ptr<Image> image;
    std::shared_ptr<Buffer> buffer{};  ///< In place of the image, if the target names a buffer.
};

struct Rendering {
    /// With a camera it is 8-bit sRGB with straight alpha. It stays as it is for as long as anyone holds it.
    std::shared_ptr<Image> image;
    std::vector<PassStatistics> statistics;
    std::shared_ptr<Buffer> buffer{};  ///< In place of the image, if the target names a buffer.
};

/// Renders scenes. It keeps nothing between frames but memory to use again, so a frame depends on nothing before it.
class TESSERA_API Renderer {
public:
    explicit Renderer(DeviceOptions options = {});
    ~Renderer();
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;

    /// Both throw an Error, with its place, for a scene that makes no frame, and the renderer stays usable. One
    /// renderer serves one thread at a time, while any number may share a scene. `record` keeps the meshes and
    /// buffers of all the earlier frames that a feature such as TAA asks for, and `render` those of one at a time.
    Frame record(const Scene& scene, const FrameOptions& options = {});
    Rendering render(const Scene& scene, const FrameOptions& options = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace tessera
