// The SPIR-V reader, and whatever it lets through: both back ends must then write the same bytes, and no others.
#include <tessera/raster/device.h>
#include <tessera/scenes/glsl.h>

#include "support/stored_bytes.h"

namespace {

using namespace tessera;

/// Everything that the program writes, when each resource is small and has some contents.
std::vector<std::byte> results_of(const std::shared_ptr<const Program>& program) {
    CommandList list;
    const Handle<Constants> constants = list.add(program);
    std::vector<std::shared_ptr<Image>> images{std::make_shared<Image>(ImageDesc{Format::rgba32f, 9, 3})};
    for (const PropertyInfo& property : program->properties) {
        if (is_buffer(property.type))
            list.set(constants, property, std::make_shared<Buffer>(std::vector<float>{1, 0, -2, 3e-45f, 5, 0.5f, 7}));
        if (is_image(property.type) && is_written(property.type))
            list.set(constants, property, images.emplace_back(std::make_shared<Image>(ImageDesc{Format::r32ui, 3, 2})));
    }
    if (program->is_kernel()) {
        list.record(command::Dispatch{constants, {2, 1, 1}});
    } else {
        list.record(command::SetTargets{{{{list.add(images[0])}}}});
        list.record(
            command::Draw{.constants = constants, .state = list.add(RenderState{.cull = Cull::none}), .range = {3}});
    }
    Device().run(list);
    std::vector<std::byte> results;
    for (const auto& image : images) std::ranges::copy(test::bytes_of(*image), std::back_inserter(results));
    for (const auto& buffer : list.buffers()) std::ranges::copy(buffer->bytes(), std::back_inserter(results));
    return results;
}

/// What a module for one of the stages in the middle is tried between. Its first input and output are a vec2.
const SpirvSource& surrounding_stages() {
    const auto stage = [](const std::string& code) {
        return std::vector<GlslSource>{{"around", "#version 450\n" + code}};
    };
    static const SpirvSource stages = compile_glsl(
        {.vertex = stage("layout(location = 0) out vec2 p; void main() { p = vec2(gl_VertexID & 1, gl_VertexID / 2); "
                         "gl_Position = vec4(4 * p - 1, 0, 1); }"),
         .tess_evaluation =
             stage("layout(triangles) in; layout(location = 0) in vec2 p[]; layout(location = 0) out vec2 q; void "
                   "main() { q = p[2]; gl_Position = vec4(4 * gl_TessCoord.xy - 1, 0, 1); }"),
         .fragment = stage("layout(location = 0) in vec2 q; out vec4 color; void main() { color = vec4(q, 0, 1); }")});
    return stages;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
    SpirvModule module = spirv_module("fuzzed.spv", std::as_bytes(std::span(data, size / 4 * 4)));
    // Few changes get past the validator, so some modules go round it, to try the reader's own checks.
    module.is_trusted = size % 4 != 0;
    for (const auto stage : {&SpirvSource::compute, &SpirvSource::vertex, &SpirvSource::tess_control,
                             &SpirvSource::tess_evaluation, &SpirvSource::geometry, &SpirvSource::fragment}) {
        try {
            SpirvSource source;
            if (stage == &SpirvSource::fragment) source.vertex = covering_vertex_stage(module, source.conventions);
            if (stage == &SpirvSource::tess_control || stage == &SpirvSource::tess_evaluation ||
                stage == &SpirvSource::geometry)
                source = surrounding_stages();
            source.*stage = module;
            const std::vector<std::byte> quickest = results_of(make_program(source));
            source.back_end = BackEnd::interpreter;
            if (!module.is_trusted && quickest != results_of(make_program(source))) std::abort();
        } catch (const Error&) {
            // Refusing it is right.
        }
    }
    return 0;
}
