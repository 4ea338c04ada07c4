#include <fmt/core.h>

#include "spirv/shaders.h"

namespace tessera::test {
namespace {

const std::string with_data =
    "layout(local_size_x = 1) in; layout(std430, binding = 0) buffer Data { float data[]; };\n";

TEST_CASE("an endless loop ends the frame, with its line") {
    const auto program = program_of(
        kernel_source(with_data + "void main() {\n float x = 0.0;\n while (x != data[0]) x += 2.0;\n data[1] = x; }"));
    CHECK_ERROR(run_kernel(program, {1, 1, 1}, {{"Data", std::make_shared<Buffer>(std::vector{1.0f, 0.0f})}}),
                "test.comp: line 5", "does not end");
    // The lanes that only fill up a batch read 0 here, and would never get there.
    const auto data = std::make_shared<Buffer>(std::vector{2000.0f});
    run_kernel(
        program_of(kernel_source(
            with_data +
            "void main() { float x = 1.0; while (x != data[gl_GlobalInvocationID.x]) x += 1.0; data[0] = -x; }")),
        {1, 1, 1}, {{"Data", data}});
    CHECK(elements_of<float>(*data)[0] == -2000);
}

TEST_CASE("what is too large is refused") {
    std::string doubling = with_data + "float f0(float x) { return x * x + 1.0; }\n";
    for (int i = 1; i <= 40; ++i)
        doubling += fmt::format("float f{0}(float x) {{ return f{1}(f{1}(x)); }}\n", i, i - 1);
    CHECK_ERROR(program_of(kernel_source(doubling + "void main() { data[0] = f40(data[1]); }")), "test.comp: line",
                "too large");
    CHECK_ERROR(program_of(kernel_source(
                    with_data + "void main() { float a[300][300]; a[int(data[0])][1] = 1.0; data[0] = a[2][1]; }")),
                "test.comp", "65536 numbers");
    CHECK_ERROR(program_of(kernel_source(with_data + "shared float a[20000]; void main() { data[0] = a[1]; }")),
                "test.comp", "64 KiB");
}

TEST_CASE("what Tessera lacks is refused by name") {
    CHECK_ERROR(program_of(kernel_source(with_data + "void main() { data[0] = float(sqrt(double(data[1]))); }")),
                "test.comp", "doubles");
}

TEST_CASE("stages that do not fit together are refused") {
    const auto joined = [](const char* vertex, const char* fragment) {
        return program_of(draw_source(vertex, std::string("out vec4 color;") + fragment, Conventions::opengl));
    };
    CHECK_ERROR(joined("out vec2 uv; void main() {}", "in vec2 st; void main() { color = st.xyxy; }"), "test.frag",
                "\"st\"", "no output of test.vert");
    CHECK_ERROR(joined("out vec3 uv; void main() {}", "in vec2 uv; void main() { color = uv.xyxy; }"), "test.frag",
                "\"uv\"", "another type");
    CHECK_ERROR(
        joined("uniform vec3 k; void main() { gl_Position = k.xyzz; }", "uniform vec4 k; void main() { color = k; }"),
        "\"k\"", "another type");
}

TEST_CASE("a damaged module is refused or runs, and a whole one is read in either byte order") {
    SpirvSource source = kernel_source(
        with_data + "void main() { for (int i = 0; i < 3; ++i) if (data[i] > 0.0) data[i] = sin(data[i + 1]); }");
    std::vector<uint32_t> words = source.compute->words;
    const auto load = [&](const std::vector<uint32_t>& given, size_t bytes) {
        source.compute = spirv_module("kernel.spv", std::as_bytes(std::span(given)).first(bytes));
        return make_program(source);
    };
    CHECK_ERROR(load(words, 0), "kernel.spv", "no SPIR-V");
    CHECK_ERROR(load(words, 4 * words.size() - 2), "kernel.spv", "cut off");
    CHECK_ERROR(load(words, 4 * words.size() - 4), "kernel.spv", "not valid SPIR-V");

    Random random(8);
    int refused = 0;
    for (int attempt = 0; attempt < 300; ++attempt) {
        std::vector<uint32_t> damaged = words;
        damaged[random.below(static_cast<int>(words.size()))] ^= 1U << random.below(20);
        const std::string error = error_of([&] { load(damaged, 4 * words.size()); });
        refused += error != "no error" ? 1 : 0;
        CHECK((error == "no error" || error.starts_with("kernel.spv") || error.find("line") != std::string::npos));
    }
    CHECK(refused > 150);

    for (uint32_t& word : words) word = __builtin_bswap32(word);
    CHECK(load(words, 4 * words.size())->is_kernel());
}

}  // namespace
}  // namespace tessera::test
