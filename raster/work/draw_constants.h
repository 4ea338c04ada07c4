#pragma once

#include <cstring>

#include <tessera/raster/command_list.h>

namespace tessera {

/// The uniforms of one draw. The draws of a material share all of them but their own two matrices. Each worker puts the
/// parts together when it comes to the draw, so many draws cost little memory, and little time on any one thread.
class DrawConstants {
public:
    DrawConstants() = default;
    explicit DrawConstants(std::span<const std::byte> shared) : shared_(shared) {}
    DrawConstants(const CommandList& list, const command::Draw& draw, std::span<const std::byte> shared)
        : shared_(shared) {
        for (const OwnMatrix& own : draw.own_matrices) {
            if (own.value)
                own_[own_count_++] = {list.program_of(draw.constants).properties[own.property].offset,
                                      &list[own.value]};
        }
    }

    void copy_to(std::vector<std::byte>& bytes) const {
        bytes.assign(shared_.begin(), shared_.end());
        for (const auto& [offset, value] : std::span(own_).first(own_count_))
            std::memcpy(&bytes[offset], value, sizeof *value);
    }

    /// The result lasts until `scratch` is used again.
    const std::byte* assemble(std::vector<std::byte>& scratch) const {
        if (own_count_ == 0) return shared_.data();
        copy_to(scratch);
        return scratch.data();
    }

private:
    std::span<const std::byte> shared_;
    std::array<std::pair<size_t, const Mat4f*>, 2> own_;  ///< Each with its offset.
    size_t own_count_ = 0;
};

}  // namespace tessera
