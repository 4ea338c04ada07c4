// Buffers in dumps, and how a file reaches the disk.
#include <sys/syscall.h>
#include <unistd.h>

#include <tessera/core/image_file.h>
#include <tessera/golden/dump.h>
#include <tessera/golden/inspect.h>
#include <tessera/pipeline/shader_inputs.h>
#include <tessera/scenes/scene_file.h>

#include "support/support.h"

namespace {
std::function<void(int descriptor)> before_sync;
}

/// Takes the C library's place for Tessera.
extern "C" __attribute__((visibility("default"))) int fsync(int fd) {
    if (before_sync) before_sync(fd);
    return static_cast<int>(syscall(SYS_fsync, fd));
}

namespace tessera::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("a file's bytes are synced before it takes the old one's place") {
    const ScratchFolder folder;
    const fs::path file = folder.write("a.png", "old");
    std::string synced, in_place;
    before_sync = [&](int descriptor) {
        synced = contents_of("/proc/self/fd/" + std::to_string(descriptor));
        in_place = contents_of(file);
    };
    save_image(Image({.format = Format::rgba8}), file);
    before_sync = nullptr;
    CHECK(in_place == "old");
    CHECK(synced == contents_of(file));
}

struct Multiples {
    static constexpr Vec3i group_size{4, 1, 1};
    int factor = 0;
    OutputBuffer<int> products;

    static void declare(Properties<Multiples>& properties) {
        properties.add("factor", &Multiples::factor, "");
        properties.add("products", &Multiples::products, "");
    }

    void kernel(const Invocation& at) const { products.store(at, at.index * Int(factor)); }
};

/// Writes its buffer twice, between two passes that write images.
Frame frame_with_factor(int factor, const std::string& target = {}) {
    Registry kernels;
    kernels.add(make_shader(make_program<Multiples>("multiples"), ""));
    const auto dispatch = [](int by) {
        return R"({"op": "dispatch_compute", "groups": [1, 1], "material": {"shader": "multiples"},
                   "properties": {"products": "table", "factor": )" +
               std::to_string(by) + "}},";
    };
    const std::string clear =
        R"({"op": "set_render_target", "colors": ["out"]}, {"op": "clear", "color": [1, 0, 0, 1]})";
    return Renderer().record(parse_scene(R"({"size": [2, 2], "targets": {"out": {}}, "output": "out",
        "buffers": {"table": {"bytes": 16}}, "commands": [)" +
                                             clear + "," + dispatch(factor) + dispatch(5) + clear + "]}",
                                         "scene.json", kernels),
                             {.target = target});
}

TEST_CASE("a dump holds what each kernel wrote, and two dumps part there") {
    const ScratchFolder folder;
    inspect_frame(frame_with_factor(2), {.dump_folder = folder / "a"});
    const std::string first = "001-1_dispatch_table.bin", second = "001-2_dispatch_table.bin";
    CHECK((files_of_dump(folder / "a") ==
           std::vector<std::string>{"000_clear_out.png", first, second, "001_clear_out.png"}));
    CHECK(compare_buffers(Buffer(std::vector{0, 2, 4, 6}), load_buffer(folder / "a" / first)).matches);
    CHECK(compare_buffers(Buffer(std::vector{0, 5, 10, 15}), load_buffer(folder / "a" / second)).matches);

    inspect_frame(frame_with_factor(3), {.dump_folder = folder / "b"});
    const DumpComparison parted = compare_dumps(folder / "a", folder / "b", {.tolerance = 255, .max_pixels = 100});
    CHECK(parted.first_different == first);
    CHECK_MESSAGE(parted.summary().find("3 of 4 words differ; the first is at byte 4") != std::string::npos,
                  parted.summary());

    // A dump of Tessera's lacks them, while one without a manifest may be of a port that never reads buffers back.
    for (const std::string& name : {first, second}) fs::remove(folder / "b" / name);
    CHECK(compare_dumps(folder / "a", folder / "b").first_missing == first);
    fs::remove(folder / "b/manifest.json");
    const DumpComparison without = compare_dumps(folder / "a", folder / "b");
    CHECK((without.matches() && without.buffers_left_out));
}

TEST_CASE("a frame whose result is a buffer can be inspected") {
    const Frame frame = frame_with_factor(2, "table");
    CHECK(inspect_frame(frame).text.find("buffers: {name table, ") != std::string::npos);
    CHECK(compare_buffers(Buffer(std::vector{0, 5, 10, 15}), *frame.buffer).matches);
}

TEST_CASE("a buffer's tolerance is for floats, and leaves integers and sizes exact") {
    const auto matches = [](const auto& expected, const auto& actual) {
        return compare_buffers(Buffer(expected), Buffer(actual), {.buffer_tolerance = 0.01}).matches;
    };
    CHECK(matches(std::vector{0.0f, 1000.0f}, std::vector{0.009f, 1009.0f}));
    CHECK_FALSE(matches(std::vector{1000.0f}, std::vector{1011.0f}));
    CHECK_FALSE(matches(std::vector{1.0f}, std::vector{NAN}));
    CHECK_FALSE(matches(std::vector{0}, std::vector{1}));
    CHECK_FALSE(matches(std::vector{-2}, std::vector{-3}));
    CHECK_FALSE(matches(std::vector{1.0f}, std::vector{1.0f, 0.0f}));
    CHECK_FALSE(matches(std::vector<char>{1, 2, 3, 4, 5}, std::vector<char>{1, 2, 3, 4, 6}));
}

}  // namespace
}  // namespace tessera::test
