#pragma once

#include <cstring>

#include <tessera/raster/command_list.h>

namespace tessera::fuzz {

/// Whether a list is quick to run under the sanitizers. A long run of a large job is no finding.
inline bool is_small_work(const CommandList& list) {
    double work = 0;
    for (const Command& next : list.commands()) {
        if (const auto* draw = std::get_if<command::Draw>(&next)) {
            DrawRange range = draw->range;
            const auto bytes = draw->indirect ? list[draw->indirect].bytes() : std::span<std::byte>();
            if (draw->indirect_offset < bytes.size() && bytes.size() - draw->indirect_offset >= sizeof range)
                std::memcpy(&range, &bytes[draw->indirect_offset], sizeof range);
            const ProgramInterface& shader = list.program_of(draw->constants).interface;
            const double cut = shader.tessellation ? 200 : 1;
            const double emitted =
                shader.geometry ? shader.geometry->output.invocations * (1.0 + shader.geometry->output.max_vertices)
                                : 1;
            work += 50 + (1.0 + range.count) * range.instance_count * cut * emitted;
        } else if (const auto* dispatch = std::get_if<command::Dispatch>(&next)) {
            work += 64.0 * dispatch->groups.x * dispatch->groups.y * dispatch->groups.z;
        }
    }
    return work < 40'000;
}

}  // namespace tessera::fuzz
