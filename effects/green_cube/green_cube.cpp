// The smallest use of a command buffer: draw an object once more, in a plain colour.
#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/standard_shaders.h>

namespace tessera {
namespace {

struct GreenCube : Feature {
    std::string object = "cube";
    Vec4f color{0, 1, 0, 1};

    static void declare(Properties<GreenCube>& properties) {
        properties.add("object", &GreenCube::object, "The name of the object");
        properties.add("color", &GreenCube::color, "What it is painted").color();
    }

    // The second draw has the very same depths as the first, and the default depth test lets an equal depth win.
    void add_passes(FeatureContext& frame) const override {
        frame.add_commands(Event::after_forward_opaque, "Green cube")
            .add(op::DrawObject{object, make_material(unlit_shader(), {{"color", color}})});
    }
};

}  // namespace

void add_green_cube(Registry& registry) {
    registry.add_feature<GreenCube>("green_cube", "Draws an object again, unlit, after the opaque pass");
}

}  // namespace tessera
