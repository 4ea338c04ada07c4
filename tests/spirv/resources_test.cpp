// Uniforms, buffers, workgroups and the order of writes.
#include <numeric>

#include "spirv/shaders.h"

namespace tessera::test {
namespace {

Value numbers(std::vector<double> list) { return Value(std::move(list)); }

TEST_CASE("uniforms have the source's own names, types and initialisers") {
    const SpirvSource source = screen_source(R"(
        struct Lamp { vec3 color; bool on; };
        uniform Lamp lamps[2];
        uniform float gain = 3.0, unused, unset;
        uniform uvec2 large;
        layout(std140, row_major) uniform Block { float pad; mat2x3 turn; float weights[3]; } block;
        out vec4 color;
        void main() {
            int i = int(gl_FragCoord.x);
            color = vec4(lamps[i].on ? lamps[i].color.y * gain : -1.0, block.turn[1].z, block.weights[i + 2], float(large.y - 4000000000u) + unset);
        })",
                                             Conventions::opengl);
    const Pixels image = shaded(source, {3, 1},
                                {{"lamps[1].color", Vec3f{1, 2, 3}},
                                 {"lamps[1].on", true},
                                 {"unused", 1},
                                 {"large", numbers({0, 4000000001})},
                                 {"turn", numbers({1, 2, 3, 4, 5, 6})},
                                 {"Block.weights", numbers({7, 8, 9})}});
    CHECK(image(0, 0) == Vec4f{-1, 6, 9, 1});
    CHECK(image(1, 0) == Vec4f{6, 6, 0, 1});   // Out of range it reads 0,
    CHECK(image(2, 0) == Vec4f{-1, 6, 0, 1});  // and so false.

    const auto program = program_of(source);
    CHECK(find_property(program->properties, "unset").lacks_default);
    CHECK(!find_property(program->properties, "gain").lacks_default);
    CHECK(!find_property(program->properties, "unused").lacks_default);
    CHECK_ERROR(CommandList().add(program, {{"turn", numbers({1, 2})}}), "takes 6 numbers, not 2");

    // In std140 the matrix's three rows start at 16, 32 and 48, and the weights at 64, 80 and 96.
    std::vector<float> bytes(28);
    std::iota(bytes.begin(), bytes.end(), 0.0f);
    CHECK(shaded(source, {1, 1}, {{"Block", std::make_shared<Buffer>(bytes)}})(0, 0).xyz() == Vec3f{-1, 13, 24});
}

TEST_CASE("specialization constants size arrays and workgroups") {
    SpirvSource source = kernel_source(R"(layout(local_size_x_id = 3) in;
        layout(constant_id = 0) const int count = 2;
        layout(constant_id = 1) const bool doubled = false;
        layout(push_constant) uniform Push { int base; };
        layout(std430, binding = 0) buffer Data { int data[]; };
        void main() {
            int parts[count + 1];
            data[gl_GlobalInvocationID.x] = base + parts.length() * (doubled ? 2 : 1);
        })");
    source.specialization = {{"count", 5}, {"1", 1}, {"3", 3}};
    const auto data = std::make_shared<Buffer>(16);
    run_kernel(program_of(source), {1, 1, 1}, {{"Data", data}, {"base", 100}});
    CHECK(elements_of<int>(*data) == std::vector{112, 112, 112, 0});
    source.specialization = {{"cuont", 5}};
    CHECK_ERROR(program_of(source), "cuont", "count");
}

TEST_CASE("a shader reaches nothing outside its buffers") {
    const SpirvSource source = kernel_source(R"(layout(local_size_x = 4) in;
        layout(std430) buffer Data { int head[2]; int tail[]; };
        layout(std430) buffer Found { int found[]; };
        void main() {
            int far = int[](-1, 2, 1 << 30, -2147483647)[gl_LocalInvocationIndex];
            found[gl_LocalInvocationIndex] = head[far] + tail[far] + atomicAdd(tail[far], 5) + tail.length();
            head[far] = tail[far] = 9;
        })");
    for (const BackEnd back_end : back_ends) {
        const auto data = std::make_shared<Buffer>(std::vector{1, 2, 3, 4}), found = std::make_shared<Buffer>(16);
        run_kernel(program_of(source, back_end), {1, 1, 1}, {{"Data", data}, {"Found", found}});
        CHECK(elements_of<int>(*data) == std::vector{1, 2, 3, 4});
        CHECK(elements_of<int>(*found) == std::vector{2, 2, 2, 2});
    }
}

TEST_CASE("a workgroup's prefix sum, through shared memory and barriers in a loop") {
    const SpirvSource source = kernel_source(R"(layout(local_size_x = 7, local_size_y = 6) in;
        layout(std430) buffer Data { uint data[]; };
        shared uint sums[42];
        void main() {
            uint own = gl_LocalInvocationIndex, place = gl_WorkGroupID.x * 42u + own;
            sums[own] = data[place];
            for (uint reach = 1u; reach < 42u; reach *= 2u) {
                barrier();
                uint before = own >= reach ? sums[own - reach] : 0u;
                barrier();
                sums[own] += before;
            }
            data[place] = sums[own];
        })");
    Random random(4);
    std::vector<uint32_t> inputs(size_t{42} * 9), expected(inputs.size());
    for (size_t i = 0; i < inputs.size(); ++i)
        expected[i] = (inputs[i] = random.below(100)) + (i % 42 != 0 ? expected[i - 1] : 0);
    for (const BackEnd back_end : back_ends) {
        const auto data = std::make_shared<Buffer>(inputs);
        run_kernel(program_of(source, back_end), {9, 1, 1}, {{"Data", data}});
        CHECK(elements_of<uint32_t>(*data) == expected);
    }
}

std::shared_ptr<const Program> kernel_with(const std::string& statements, BackEnd back_end = BackEnd::quickest) {
    return program_of(kernel_source(R"(layout(local_size_x = 32) in;
        layout(std430) buffer Data { uint data[]; };
        layout(r32f) uniform image2D picture;
        void main() { uint id = gl_GlobalInvocationID.x; )" +
                                    statements + "}"),
                      back_end);
}

TEST_CASE("only what provably cannot conflict is left to run in parallel") {
    const auto access_of = [](const std::string& statements) {
        return kernel_with(statements)->interface.resources.back().access;
    };
    CHECK(access_of("data[id] += 1u;") == Access::own_column);
    CHECK(access_of("data[2u * id + 1u] = data[2u * id];") == Access::own_column);
    CHECK(access_of("data[gl_WorkGroupID.x * 32u + gl_LocalInvocationID.x] = 1u;") == Access::own_column);
    CHECK(access_of("data[gl_WorkGroupID.x] = 1u;") == Access::own_group);
    CHECK(access_of("atomicAdd(data[id % 7u], 1u);") == Access::accumulates);
    CHECK(access_of("imageStore(picture, ivec2(gl_GlobalInvocationID.xy), vec4(data[5]));") == Access::own_pixel);

    CHECK(access_of("data[id] = data[id + 1u];") == Access::anywhere);
    CHECK(access_of("data[id / 2u] = 1u;") == Access::anywhere);
    CHECK(access_of("data[atomicAdd(data[0], 1u)] = id;") == Access::anywhere);
    CHECK(access_of("atomicAdd(data[0], 1u); atomicMax(data[id & 1u], id);") == Access::anywhere);
    CHECK(access_of("ivec2 p = ivec2(gl_GlobalInvocationID.xy); imageStore(picture, p, imageLoad(picture, p + 1));") ==
          Access::anywhere);
}

TEST_CASE("a racy kernel has one result, in which invocations take their turns by their ids") {
    constexpr uint32_t count = 32 * 300;
    std::vector<uint32_t> expected(2 + count);
    std::iota(expected.begin() + 2, expected.end(), 0);
    expected[0] = count;
    expected[1] = count - 1;
    for (const BackEnd back_end : back_ends) {
        for (const int threads : {1, 5}) {
            const auto data = std::make_shared<Buffer>(4 * expected.size());
            run_kernel(kernel_with("data[2u + atomicAdd(data[0], 1u)] = id; data[1] = id;", back_end), {300, 1, 1},
                       {{"Data", data}}, threads);
            CHECK(elements_of<uint32_t>(*data) == expected);

            // With several rows of groups, invocations with one x do meet.
            const auto rows = std::make_shared<Buffer>(4 * 32);
            run_kernel(kernel_with("data[id] += 1u;", back_end), {1, 900, 1}, {{"Data", rows}}, threads);
            CHECK(elements_of<uint32_t>(*rows) == std::vector<uint32_t>(32, 900));
        }
    }
}

TEST_CASE("a buffer that one stage writes is written for the whole program") {
    const std::string shared = "layout(std430, binding = 0) buffer Count { uint count; };";
    const auto program = program_of(
        draw_source(shared + "void main() {}", shared + "void main() { atomicAdd(count, 1u); }", Conventions::opengl));
    CHECK(find_property(program->properties, "Count").type == PropertyType::storage_buffer);
}

TEST_CASE("bits that only travel as a float arrive as they left") {
    const SpirvSource source = kernel_source(R"(layout(local_size_x = 2) in;
        layout(std430) buffer Data { float data[]; };
        void main() {
            uint id = gl_GlobalInvocationID.x;
            float packed_color = data[0];
            for (uint i = 0u; i < id; ++i) packed_color = data[1];
            data[2u + id] = packed_color;
            data[4u + id] = packed_color + 1.0;
        })");
    const auto data = std::make_shared<Buffer>(std::vector<uint32_t>{0xffc0'8040, 0x7f80'0001, 0, 0, 0, 0});
    run_kernel(program_of(source), {1, 1, 1}, {{"Data", data}});
    CHECK(elements_of<uint32_t>(*data) ==
          std::vector<uint32_t>{0xffc0'8040, 0x7f80'0001, 0xffc0'8040, 0x7f80'0001, 0x7fc0'0000, 0x7fc0'0000});
}

TEST_CASE("helper lanes and discarded fragments write nothing") {
    const SpirvSource source = screen_source(R"(layout(std430) buffer Count { uint count; };
        layout(location = 0) out vec4 color;
        void main() {
            color = vec4(dFdx(gl_FragCoord.x));
            atomicAdd(count, 1u);
            if (gl_FragCoord.x < 3.0) discard;
            atomicAdd(count, 1000u);
        })");
    const auto count = std::make_shared<Buffer>(4);
    Canvas canvas({7, 5});
    canvas.draw(full_screen(), two_sided(), program_of(source), {{"Count", count}});
    CHECK(canvas.run().count(white) == 4 * 5);
    CHECK(elements_of<int>(*count)[0] == 7 * 5 + 4 * 5 * 1000);
}

}  // namespace
}  // namespace tessera::test
