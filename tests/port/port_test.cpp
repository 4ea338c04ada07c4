// llvmpipe, running GLSL that shares no code with the C++, is an independent answer for whole frames.
#include <tessera/golden/compare.h>
#include <tessera/scenes/scene_file.h>

#include "bench/workloads.h"
#include "port/runner.h"
#include "support/support.h"

namespace tessera::test {
namespace {

void check_agreement(const std::string& name, const Scene& scene, int tolerance) {
    const Frame frame = Renderer().record(scene);
    port::Runner peer(frame.commands);
    peer.run();
    Device().run(frame.commands);
    const auto one_percent = static_cast<uint64_t>(frame.image->width() * frame.image->height() / 100);
    const Comparison result =
        compare_images(peer.read_back(*frame.image), *frame.image, {static_cast<double>(tolerance), one_percent});
    CHECK_MESSAGE(result.matches, name, ": ", result.summary());
    CHECK(Pixels(*frame.image).count(Pixels(*frame.image)(0, 0)) < one_percent * 90);
}

TEST_CASE("the OpenGL port draws what the device draws") {
    const port::Context context(port::Context::Driver::software);
    for (const bench::Workload& workload : bench::workloads())
        check_agreement(workload.name, workload.build(registry(), {960, 540}), 4);
    for (const std::string name : {"blend_factors", "coverage_culling", "coverage_viewport_scissor", "depth_bias",
                                   "msaa_4", "stencil_ops", "texture_discard"}) {
        check_agreement(name, load_scene(source_path("tests/conformance/scenes/" + name + ".json"), registry()), 2);
    }
    check_agreement("a camera", scene_of(R"({
        "size": [160, 90], "pipeline": {"samples": 4}, "fog": {"mode": "exponential", "density": 0.2},
        "camera": {"position": [1, 1, 2], "look_at": [0, 0, 0], "background": [0.1, 0.2, 0.3, 0.5]},
        "objects": [{"mesh": "cube", "scale": [-1, 1, 1], "material": {"shader": "unlit", "properties": {"color": "#e08040"}}}]})"),
                    2);
}

}  // namespace
}  // namespace tessera::test
