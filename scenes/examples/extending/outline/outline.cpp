// Ink lines where depth jumps or the surface folds, found in the depth-normals texture.
#include <tessera/pipeline/extension.h>

using namespace tessera;

struct Ink : FullScreenShader {
    Texture main_tex, depth_normals;
    Vec4f color;
    int width = 1;

    static void declare(Properties<Ink>& properties) {
        properties.add("main_tex", &Ink::main_tex, "The camera's colour");
        properties.add("camera_depth_normals_texture", &Ink::depth_normals, "The normal, and the eye depth in w");
        properties.add("color", &Ink::color, "Of the lines");
        properties.add("width", &Ink::width, "In pixels");
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const auto beside = [&](Vec2f pixels) { return depth_normals.sample(at, pixels * depth_normals.texel_size()); };
        const Vec4 own = beside({0, 0});
        Float edge = 0;
        for (const Vec2f way : {Vec2f{1, 0}, Vec2f{0, 1}}) {
            const Vec4 before = beside(-way * width), after = beside(way * width);
            // Across a plane, however slanted, the inverse of the depth changes evenly.
            const Float bend = abs(own.w / before.w + own.w / after.w - 2);
            edge = max(
                edge, max(smoothstep(0.01f, 0.03f, bend), smoothstep(0.5f, 0.9f, distance(before.xyz(), after.xyz()))));
        }
        const Vec4 scene = main_tex.sample(at);
        return mix(scene, Vec4f{color.rgb(), 1}, edge * color.w);
    }
};

struct Outline : Feature {
    Vec4f color{0, 0, 0, 1};
    int width = 1;

    static void declare(Properties<Outline>& properties) {
        properties.add("color", &Outline::color, "Of the lines").color();
        properties.add("width", &Outline::width, "To each side of an edge, in pixels").range(1, 8);
    }

    void add_passes(FeatureContext& frame) const override {
        frame.require_depth_normals_texture();
        filter_camera_color(frame.add_commands(Event::before_image_effects_opaque, "Outline"),
                            material_of<Ink>("my/ink", {{"color", color}, {"width", width}}));
    }
};

TESSERA_EXTENSION(registry) { registry.add_feature<Outline>("my/outline", "Draws lines along outlines and creases"); }
