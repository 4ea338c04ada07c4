// The port's GLSL shares no code with the functors, so running it on the device checks the whole way of a source
// shader.
#include "bench/glsl_twin.h"

#include <set>

#include <tessera/golden/compare.h>
#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace tessera::test {
namespace {

TEST_CASE("each built-in shader's GLSL, run by Tessera, draws what its functor draws") {
    std::set<std::string> compared;
    const auto compare = [&](const std::string& name, const Scene& scene) {
        // Two frames of their own, so that neither can inherit the other's image.
        const Frame functors = Renderer().record(scene), sources = Renderer().record(scene);
        Device().run(functors.commands);
        Device().run(bench::glsl_twin(sources.commands));
        const Image& image = *functors.image;
        const Comparison result = compare_images(
            image, *sources.image,
            {.tolerance = 1, .max_pixels = static_cast<uint64_t>(image.width()) * image.height() / 1000});
        CHECK_MESSAGE(result.matches, name, ": ", result.summary());
        for (const Command& command : functors.commands.commands()) {
            std::visit(
                [&](const auto& work) {
                    if constexpr (requires { work.constants; }) {
                        const std::string& program = functors.commands.program_of(work.constants).name;
                        compared.insert(program.substr(0, program.find('.')));
                    }
                },
                command);
        }
    };
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(source_path("tests/port/gpu"))) {
        if (file.extension() != ".png") continue;
        const std::filesystem::path scene = source_path("scenes/examples") / file.filename().replace_extension(".json");
        compare(file.stem(), load_scene(scene, registry(), {.size = Vec2i{320, 180}}));
    }
    for (const std::string name : {"texture_cube", "texture_trilinear", "texture_discard", "blend_factors", "msaa_4"})
        compare(name, load_scene(source_path("tests/conformance/scenes/" + name + ".json"), registry()));
    for (const auto& named : registry().shaders()) {
        const std::string& program = named.second->passes[0].program->name;
        CHECK_MESSAGE(compared.contains(program.substr(0, program.find('.'))), "no scene here uses ", named.first);
    }
}

}  // namespace
}  // namespace tessera::test
