#include "raster/work/draw.h"

#include <fmt/core.h>

namespace tessera {
namespace {

bool writes_every_channel(Format format, uint8_t write_mask) {
    for (int channel = 0; channel < 4; ++channel) {
        if (info(format).channel_bits[channel] > 0 && (write_mask >> channel & 1) == 0) return false;
    }
    return true;
}

Distances distances_of(const ProgramInterface& shader, uint8_t chosen) {
    Distances distances;
    for (int varying = 0, number = 0; varying < shader.varying_count; ++varying) {
        if (shader.clip_distances[varying] && (chosen >> number++ & 1) != 0)
            distances.varyings.at(distances.count++) = static_cast<uint8_t>(varying);
    }
    distances.clip_count = distances.count;
    for (int varying = 0; varying < shader.varying_count; ++varying) {
        if (shader.cull_distances[varying]) distances.varyings.at(distances.count++) = static_cast<uint8_t>(varying);
    }
    return distances;
}

}  // namespace

uint32_t most_primitives_emitted(const ProgramInterface& shader) {
    if (!shader.geometry) return 1;
    return std::max(1U, primitive_count(shader.geometry->output.topology, shader.geometry->output.max_vertices));
}

int corner_count(const Tessellation& mode) { return mode.point_mode ? 1 : mode.domain == Domain::isolines ? 2 : 3; }

Error too_many_primitives(const Program& program) {
    return Error(
        fmt::format(R"(the shader "{}" {} over 2^31 primitives in this draw, which is more than a draw may have)",
                    program.name, program.interface.geometry ? "may emit" : "cuts its patches into"));
}

void PreparedDraw::decide(const Framebuffer& framebuffer, std::vector<std::byte>& scratch) {
    target_size = {framebuffer.width, framebuffer.height};
    const ProgramInterface& shader = interface();
    amplifies = shader.tessellation || shader.geometry;
    corners = !amplifies        ? corner_count(topology)
              : shader.geometry ? corner_count(shader.geometry->output.topology)
                                : corner_count(shader.tessellation->mode);
    drawn_corners = corners < 3 || state->fill == PolygonMode::solid ? corners
                    : state->fill == PolygonMode::wireframe          ? 2
                                                                     : 1;
    samples = framebuffer.samples;
    primitives_per_instance =
        strips != nullptr ? strips->back().primitives_before : tessera::primitive_count(topology, range.count);

    const bool has_depth = framebuffer.depth.pixels != nullptr;
    if (has_depth) depth_format = framebuffer.depth_format;
    writes_depth = has_depth && state->depth_write;
    tests_depth = writes_depth || (has_depth && state->depth_test != Compare::always);
    tests_stencil =
        framebuffer.stencil.pixels != nullptr && (state->stencil_front.enabled() || state->stencil_back.enabled());

    const bool discards = shader.sample_mask_offset >= 0 ||
                          (shader.may_discard && program->discards(fragment_bindings.constants.assemble(scratch)));
    shades_each_sample = samples > 1 && (shader.runs_per_sample || state->sample_shading);
    looks_at_samples = shades_each_sample || shader.reads_coverage || (samples > 1 && shader.centroid_varyings.any());
    // A shader that writes memory must run for hidden fragments too.
    const bool runs_for_all = shader.depth_offset >= 0 || shader.fragment_writes_memory;
    tests_late = !shader.tests_early && (runs_for_all || discards || state->alpha_to_coverage);
    discards_after_tests = shader.tests_early && discards;
    // Under any other test, a stored depth moves only towards where fewer fragments pass.
    rejects_early = tests_depth && !runs_for_all && !tests_stencil && state->depth_test != Compare::not_equal;

    opaque = !tests_late && !discards;
    bytes_per_sample = writes_depth ? framebuffer.depth.pixel_bytes : 0;
    for (int i = 0; i < max_color_targets; ++i) {
        const ColorTarget& target = framebuffer.colors[i];
        if (!target.bound()) continue;
        const ColorTargetState& output = state->targets[i];
        const bool written =
            i < shader.color_count && (shader.unwritten_colors >> i & 1) == 0 && output.write_mask != 0;
        opaque = opaque && written && !output.blend.enabled() && writes_every_channel(target.format, output.write_mask);
        if (!written) continue;
        written_colors |= 1U << i;
        bytes_per_sample += target.plane.pixel_bytes;
    }

    if (shader.clip_distances.any() || shader.cull_distances.any())
        distances = distances_of(shader, state->clip_distances);
    const bool steers_device = shader.point_size_varying >= 0 || shader.layer_varying >= 0 || distances.count > 0;
    varying_count = shades_fragments() || steers_device ? shader.varying_count : 0;
    vertex_size = ScreenVertex::floats + (varying_count + 3) / 4 * 4;
}

}  // namespace tessera
