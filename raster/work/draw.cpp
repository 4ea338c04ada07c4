#include "raster/work/draw.h"

#include "raster/work/topology.h"

namespace tessera {
namespace {

bool writes_every_channel(Format format, uint8_t write_mask) {
    for (int channel = 0; channel < 4; ++channel) {
        if (info(format).channel_bits[channel] > 0 && (write_mask >> channel & 1) == 0) return false;
    }
    return true;
}

}  // namespace

void PreparedDraw::decide(const Framebuffer& framebuffer, std::vector<std::byte>& scratch) {
    corners = corner_count(topology);
    primitives_per_instance = tessera::primitive_count(topology, range.count);

    const bool has_depth = framebuffer.depth.pixels != nullptr;
    writes_depth = has_depth && state->depth_write;
    tests_depth = writes_depth || (has_depth && state->depth_test != Compare::always);
    tests_stencil =
        framebuffer.stencil.pixels != nullptr && (state->stencil_front.enabled() || state->stencil_back.enabled());

    const bool shader_writes_depth = code->depth_offset >= 0;
    tests_late =
        shader_writes_depth || state->alpha_to_coverage || code->discards(fragment_constants.assemble(scratch));
    // Under any other test, a stored depth moves only towards where fewer fragments pass.
    rejects_early = tests_depth && !shader_writes_depth && !tests_stencil && state->depth_test != Compare::not_equal;

    opaque = !tests_late;
    bytes_per_sample = writes_depth ? framebuffer.depth.pixel_bytes : 0;
    for (int i = 0; i < max_color_targets; ++i) {
        const ColorTarget& target = framebuffer.colors[i];
        if (!target.bound()) continue;
        const ColorTargetState& output = state->targets[i];
        const bool written = i < code->color_count && output.write_mask != 0;
        opaque = opaque && written && !output.blend.enabled() && writes_every_channel(target.format, output.write_mask);
        if (!written) continue;
        written_colors |= 1U << i;
        bytes_per_sample += target.plane.pixel_bytes;
    }

    varying_count = shades_fragments() ? code->varying_count : 0;
    vertex_size = ScreenVertex::floats + (varying_count + 3) / 4 * 4;
}

}  // namespace tessera
