#include <oneapi/tbb/task_group.h>

#include <tessera/core/image_file.h>
#include <tessera/core/threads.h>

#include "support/support.h"

namespace tessera::test {
namespace {

TEST_CASE("inside a cancelled oneTBB group, a picture is still drawn and written whole") {
    const ScratchFolder folder;
    const Scene scene = scene_of(
        R"({"size": [400, 400], "camera": {"position": [0, 0, 2]}, "ambient": [1, 1, 1], "objects": [{"mesh": "cube"}]})");
    with_threads(3, [&] {
        tbb::task_group group;
        group.run_and_wait([&] {
            group.cancel();
            save_image(*Renderer().render(scene).image, folder / "a.png");
        });
    });
    CHECK(Pixels(load_image(folder / "a.png")).differences(render(scene)) == 0);
}

}  // namespace
}  // namespace tessera::test
