#pragma once

#include <tessera/golden/dump.h>

namespace tessera {

/// A command that does something, with the state that it does it in.
struct FrameStep {
    size_t command;
    command::SetTargets targets;
    Rect viewport, scissor;
    std::vector<Attachment> written;
    std::vector<Handle<Buffer>> written_buffers;  ///< By a kernel.
    size_t pass;                                  ///< Its index in `passes_of`, if the step writes anything.
    std::string samples;

    bool writes() const { return !written.empty() || !written_buffers.empty(); }
};

std::vector<FrameStep> steps_of(const CommandList& list);

/// In the words of a scene file, as far as it has one.
std::string_view op_of(const Command& command);

/// The target's name when that command runs, with its level and layer if it has several.
std::string name_of_part(const CommandList& list, const Attachment& attachment, size_t command);

std::string name_of_buffer(const CommandList& list, Handle<Buffer> buffer);

/// A ReadTarget for the software device.
Image snapshot(const Image& target, Subresource part);
/// As grey.
Image stencil_of(const Image& depth);

}  // namespace tessera
