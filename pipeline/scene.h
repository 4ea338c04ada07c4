// What a frame is made from: objects, lights, cameras and settings. All are plain values.
#pragma once

#include <tessera/pipeline/feature.h>
#include <tessera/pipeline/object.h>

namespace tessera {

enum class LightType : uint8_t { directional, point, spot };

enum class Shadows : uint8_t { none, hard, soft };
/// How a light fades towards its range: as in Unity's built-in pipeline, or as in glTF.
enum class Falloff : uint8_t { relative, inverse_square };

/// How many different cookies a scene's lights may have: flat ones, and cube maps.
inline constexpr int max_flat_cookies = 8, max_cube_cookies = 4;

struct Light {
    std::string name{};
    LightType type = LightType::directional;
    Animated<Vec3f> position{0, 0, 0};
    Animated<Vec3f> direction{0, -1, 0};  ///< The way its light travels.
    Animated<Vec3f> color{1, 1, 1};
    Animated<float> intensity = 1;
    float range = 10;
    Falloff falloff = Falloff::relative;
    float angle = 30;                    ///< A spot's full opening.
    std::optional<float> inner_angle{};  ///< If set, a spot without a cookie fades from here outwards, as in glTF.

    /// Its alpha multiplies the light. A point light takes a cube map, which turns with its parent.
    TextureBinding cookie{};
    float cookie_size = 10;  ///< A directional light's cookie repeats after this distance.

    Shadows shadows = Shadows::none;
    float shadow_strength = 1;
    /// How far a point is moved before its shadow is looked up, in shadow texels: to the light, and along its normal.
    float shadow_bias = 0.5f, shadow_normal_bias = 0.5f;

    std::optional<size_t> parent{};  ///< An index into the scene's objects.
    Place place{};                   ///< For errors.

    /// Each that is set replaces the member of that name.
    struct Keys {
        std::optional<Keyframes> range{}, angle{}, inner_angle{};
    } keys{};
};

/// What a camera starts from.
enum class CameraClear : uint8_t {
    all,      ///< The background, or the sky.
    depth,    ///< The colour that earlier cameras left.
    nothing,  ///< Their depth too.
};

struct WorldPlane {
    Vec3f point{0, 0, 0}, normal{0, 1, 0};
    std::optional<size_t> parent{};  ///< An index into the scene's objects. If set, the two are in its space.
};

struct TESSERA_API Camera {
    std::string name{};
    Animated<Vec3f> position{0, 0, 0};
    AnimatedRotation rotation{};
    std::optional<Animated<Vec3f>> look_at{};  ///< If set, it replaces `rotation`.
    Vec3f up{0, 1, 0};
    std::optional<size_t> parent{};  ///< An index into the scene's objects. Its scale is ignored.

    Animated<float> fov = 60;                  ///< Vertical.
    std::optional<float> orthographic_size{};  ///< Half the height that it sees. If set, it replaces `fov`.
    float near = 0.3f, far = 1000;             ///< A perspective camera's `far` may be infinite.

    Vec4f background{0, 0, 0, 1};  ///< With straight alpha.
    CameraClear clear = CameraClear::all;
    uint32_t layers = UINT32_MAX;  ///< One bit for each layer that it sees.
    Vec4f viewport{0, 0, 1, 1};    ///< x, y, width and height, as fractions of its destination.
    std::string target{};          ///< One of the scene's targets or, if empty, the image.

    /// A command buffer at an event, or a feature.
    struct Extension {
        std::shared_ptr<const CommandBuffer> commands{};
        Event event{};
        std::shared_ptr<const Feature> feature{};
        Place place{};  ///< For errors.
    };
    /// At any one event they run in this order.
    std::vector<Extension> extensions{};
    Place place{};

    /// From the world to view space, which looks down -z. It may mirror, but not scale. It replaces the pose.
    std::optional<Mat4f> view{};
    /// From view to clip space, with z from 0 at the near plane to w at the far one. It replaces the lens, but with an
    /// oblique near plane `near` and `far` still say how far shadows and effects take the camera to see.
    std::optional<Mat4f> projection{};
    /// It then shows what a mirror there would show it, with the near plane on the mirror.
    std::optional<WorldPlane> mirror{};
    /// Becomes the near plane, so that all on the viewer's side of it is cut away.
    std::optional<WorldPlane> clip_plane{};

    /// The width of its own frame: over the height or, for an orthographic camera, half of it in the world. In an image
    /// that is too narrow for that, the view grows until all of the frame fits.
    std::optional<Animated<float>> frame_width{};
    /// Each that is set replaces the member of that name.
    struct Keys {
        std::optional<Keyframes> near{}, far{}, orthographic_size{};
    } keys{};

    void add_command_buffer(Event event, std::shared_ptr<const CommandBuffer> commands) {
        extensions.push_back({.commands = std::move(commands), .event = event});
    }
    void add_feature(std::shared_ptr<const Feature> feature) { extensions.push_back({.feature = std::move(feature)}); }
    void remove_command_buffer(Event event, const std::shared_ptr<const CommandBuffer>& commands);
    void remove_feature(const std::shared_ptr<const Feature>& feature);
};

enum class FogMode : uint8_t { none, linear, exponential, exponential_squared };

struct Fog {
    FogMode mode = FogMode::none;
    Vec3f color{0.5f, 0.5f, 0.5f};
    float start = 0, end = 300;
    float density = 0.01f;
};

inline constexpr uint64_t default_max_memory = uint64_t{8} << 30;

/// Of what source shaders declare as `half`, `fixed`, `mediump` or `lowp`.
enum class Precision : uint8_t {
    full,  ///< 32 bits, as on a desktop.
    half,  ///< 16 bits, as on a phone.
};

struct Scene {
    Vec2i size{960, 540};
    PipelineSettings pipeline{};
    /// They draw in order. Without any, the image is the target that `output` names.
    std::vector<Camera> cameras{};
    std::vector<Object> objects{};
    std::vector<Light> lights{};
    Vec3f ambient{0, 0, 0};
    Fog fog{};
    std::shared_ptr<const Material> sky{};
    /// The sky that lights metallic-roughness surfaces, on top of `ambient`. It need not be the one that is seen.
    std::shared_ptr<const Material> environment{};

    /// Each starts every frame as zeros, unless it is persistent.
    std::map<std::string, TargetDesc, std::less<>> targets{};
    /// Textures that commands can name.
    std::map<std::string, TextureBinding, std::less<>> textures{};
    /// Buffers that properties and FrameOptions::target can name. A frame writes to copies, never to these.
    std::map<std::string, std::shared_ptr<Buffer>, std::less<>> buffers{};
    PropertyValues globals{};
    /// They run before the first camera.
    CommandBuffer commands{};
    std::string output{};
    Precision precision = Precision::full;

    /// A frame whose targets, particles, deformed meshes and written buffers would take more bytes than this is
    /// refused.
    uint64_t max_memory = default_max_memory;

    /// Each of these starts frame 0 with its own contents, and every later frame with what the one before left in it.
    std::vector<std::shared_ptr<Buffer>> persistent_buffers{};
    bool left_handed = false;  ///< As in Unity: a camera looks down its +z, and front faces are clockwise.
    /// Where its origin lies in the coordinates of its files. Only `bounds_of` adds this.
    Vector<double, 3> origin{};
};

/// Each object's local-to-world matrix. Throws if a parent is missing, or the parents form a cycle.
TESSERA_API std::vector<Mat4f> world_matrices(const std::vector<Object>& objects, double time);

}  // namespace tessera
