// tessera render own_shader.json --shaders own_shader.cpp -o own_shader.png
#include <tessera/pipeline/extension.h>

using namespace tessera;

struct Stripes {
    Vec3f color{1, 0.4f, 0.1f}, rim_color{0.3f, 0.6f, 1};
    float frequency = 6;
    CameraInputs camera;
    ObjectInputs object;

    static void declare(Properties<Stripes>& properties) {
        properties.add("color", &Stripes::color, "Of every other stripe").color();
        properties.add("rim_color", &Stripes::rim_color, "Glows where the surface turns away").color();
        properties.add("frequency", &Stripes::frequency, "Stripes in each unit of height").range(0, 100);
        properties.include(&Stripes::camera);
        properties.include(&Stripes::object);
    }

    struct Varyings {
        Vec3 position, normal;
    };

    Projected<Varyings> vertex(const Vertex& in) const {
        const WorldVertex world = object.to_world(in);
        return {camera.to_clip(world.position), {world.position, world.normal}};
    }

    // It runs 16 pixels at once, so a Float is 16 numbers, and select() takes the place of if.
    Vec4 fragment(const Fragment& /*at*/, const Varyings& in) const {
        const Vec3 normal = normalize(in.normal);
        const Float wave = sin(in.position.y * frequency * 2 * pi + 2 * sin(in.position.x * 5));
        const Vec3 albedo = mix(Vec3f(0.9f), color, smoothstep(-1, 1, wave / fwidth(wave)));
        const Float facing = dot(normal, normalize(Vec3f{-1, 2, 2}));
        const Float rim = pow(1 - saturate(dot(normal, camera.towards_eye(in.position))), 3);
        return {albedo * select(facing > 0, 0.08f + 0.9f * facing, 0.08f) + rim_color * rim, 1};
    }
};

TESSERA_EXTENSION(registry) {
    registry.add(make_shader(make_program<Stripes>("my/stripes"), "Wavy stripes, with a rim"));
}
