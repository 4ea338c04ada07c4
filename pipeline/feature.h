// Extending the frame: its events, and renderer features, which add passes at them.
#pragma once

#include <tessera/pipeline/command_buffer.h>
#include <tessera/pipeline/lens.h>
#include <tessera/pipeline/object.h>
#include <tessera/pipeline/settings.h>

namespace tessera {

enum class RenderPath : uint8_t { forward, deferred };

/// In `gamma` nothing is decoded or encoded, and the maths runs on stored values.
enum class ColorSpace : uint8_t { linear, gamma };

enum class DepthTexture : uint8_t {
    none,    ///< Unless a feature asks for it: then it is drawn.
    drawn,   ///< Before the opaque pass, from the opaque objects that have a `shadow_caster` pass.
    copied,  ///< From the depth buffer, after the opaque pass.
};

struct PipelineSettings {
    RenderPath path = RenderPath::forward;
    bool hdr = false;
    int samples = 1;
    ColorSpace color_space = ColorSpace::linear;
    DepthTexture depth_texture = DepthTexture::none;  ///< The global `camera_depth_texture`.
    bool depth_normals_texture = false;               ///< The global `camera_depth_normals_texture`.
    bool motion_vectors = false;                      ///< The global `motion_vectors_texture`.

    float shadow_distance = 50;  ///< An eye depth. Shadows fade out over the last fifth of it.
    int shadow_cascades = 4;     ///< 1, 2 or 4.
    int shadow_resolution = 1024;

    /// Draws the deferred path's lights, in place of `deferred_light`. See gbuffer.h.
    std::shared_ptr<const Material> light_shader{};
    /// Without them every deferred light covers the screen, which gives the same pixels more slowly.
    bool light_volumes = true;

    /// Stores 1 for the near plane and 0 for the far one, in all but shadow maps. Projections, clears, depth tests and
    /// biases are still written for 0 near and 1 far, and the pipeline turns them. Shaders see what is stored.
    bool reversed_z = false;
    Format depth_format = Format::d32f_s8;  ///< Of the cameras' depth. The deferred path needs one with stencil.

    /// Throws if these settings make no frame.
    TESSERA_API void validate() const;
};

/// The first four are the forward path's alone, and those from `before_gbuffer` to `after_final_pass` the deferred
/// path's. Each path fires its own in this order, even when a stage is empty.
enum class Event : uint8_t {
    before_depth_texture,
    after_depth_texture,
    before_depth_normals_texture,
    after_depth_normals_texture,
    before_shadows,
    after_shadows,
    before_gbuffer,
    after_gbuffer,
    before_lighting,
    after_lighting,
    before_final_pass,
    after_final_pass,
    before_forward_opaque,
    after_forward_opaque,
    before_skybox,
    after_skybox,
    before_motion_vectors,
    after_motion_vectors,
    before_image_effects_opaque,
    after_image_effects_opaque,
    before_forward_alpha,
    after_forward_alpha,
    before_image_effects,
    after_motion_blur,
    after_image_effects,
    after_everything,
};

/// In the order of `Event`.
TESSERA_API const std::vector<std::string>& event_names();

/// The steps of the `image_effects` stage, in their order. `after_motion_blur` fires between the second and third.
enum class ImageEffect : uint8_t { temporal_anti_aliasing, motion_blur, tone_mapping, anti_aliasing };

/// One camera at one moment.
struct CameraView {
    Vec2i size{};
    double time = 0;
    double fps = 60;                                ///< The frame before is 1 / fps earlier.
    Mat4f camera_to_world{}, view{}, projection{};  ///< Its depth is never reversed here.
    float near = 0, far = 0;
    bool orthographic = false;
    bool has_own_projection = false;  ///< Then it may be off-centre, skewed or oblique.
    bool mirrors = false;             ///< Then front faces are wound the other way on the screen.
};

/// What a feature sees of the frame, and how it adds to it.
class TESSERA_API FeatureContext {
public:
    virtual ~FeatureContext();

    virtual const CameraView& view() const = 0;
    virtual const PipelineSettings& settings() const = 0;

    /// A new command buffer that runs at the event. Throws if the path in use lacks that.
    virtual CommandBuffer& add_commands(Event event, std::string name) = 0;
    virtual CommandBuffer& add_commands(ImageEffect step, std::string name) = 0;
    /// An object that this camera alone sees, in this frame alone.
    virtual void add_object(Object object) = 0;
    /// Makes sure that the global `camera_depth_texture` is there after the opaque pass.
    virtual void require_depth_texture() = 0;
    /// The same for `camera_depth_normals_texture`. Throws on the deferred path, whose normals are in `gbuffer2`.
    virtual void require_depth_normals_texture() = 0;
    /// Makes sure that the global `motion_vectors_texture` is there from `after_motion_vectors` on.
    virtual void require_motion_vectors() = 0;
    /// Shifts everything that the camera draws, right and down. `view()` and the motion vectors stay as they are.
    virtual void set_jitter(Vec2f pixels) = 0;
    /// How many earlier frames have gone into the global `camera_history`. With none there is no such global.
    virtual int history_length() const = 0;
};

/// A renderer feature. Like a shader it declares its properties, and it keeps no state between frames.
class TESSERA_API Feature {
public:
    virtual ~Feature();

    /// Is called for each camera that has the feature, each time a frame is recorded.
    virtual void add_passes(FeatureContext& frame) const = 0;

    /// That many earlier frames are drawn before each frame, so that it depends on nothing but its time. Each hands the
    /// next its colour, as it is after ImageEffect::temporal_anti_aliasing, in the global `camera_history`.
    /// With persistent state they are drawn before frame 0 alone, and from there on the history is carried on.
    virtual int earlier_frames() const { return 0; }
};

/// Records a pass of `material` over the camera's colour, which it reads as `main_tex`.
TESSERA_API void filter_camera_color(CommandBuffer& commands, std::shared_ptr<const Material> material);

}  // namespace tessera
