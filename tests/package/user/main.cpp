// user SCENE SHADERS OUTPUT: two renderers draw at once, on the program's own threads, into its own memory.
#include <cstdio>
#include <future>

#include <tessera/core/image_file.h>
#include <tessera/effects/effects.h>
#include <tessera/pipeline/renderer.h>
#include <tessera/scenes/load_shaders.h>
#include <tessera/scenes/scene_file.h>

int main(int argc, char** argv) try {
    if (argc != 4) return 2;
    tessera::Registry registry = tessera::built_in_registry();
    tessera::load_shaders(registry, argv[2]);
    const tessera::Scene scene = tessera::load_scene(argv[1], registry);
    const auto draw = [&] {
        std::vector<std::byte> rgba(size_t{4} * scene.size.x * scene.size.y);
        tessera::Renderer().render(scene).image->copy_to(rgba);
        return rgba;
    };
    auto other = std::async(std::launch::async, draw);
    tessera::save_image(*tessera::Renderer().render(scene).image, argv[3]);
    return draw() == other.get() ? 0 : 1;
} catch (const std::exception& error) {
    std::puts(error.what());
    return 2;
}
