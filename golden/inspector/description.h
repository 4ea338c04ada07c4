#pragma once

#include <set>

#include "golden/inspector/inputs.h"
#include "golden/inspector/passes.h"

namespace tessera {

/// Says all that there is to say of a frame's commands, as JSON: targets, shader, state and resolved properties.
class CommandDescriber {
public:
    CommandDescriber(const CommandList& list, FrameInputs& inputs) : list_(list), inputs_(inputs) {}

    /// Must be given the steps in order, since an image is an input until one of them writes it.
    OrderedJson describe(const FrameStep& step);

private:
    OrderedJson describe(const command::Draw& draw, const FrameStep& step);
    OrderedJson properties_of(Handle<Constants> constants, std::span<const std::byte> values, size_t command);
    OrderedJson texture_of(const TextureBinding& texture, size_t command);
    OrderedJson image_of(const Image& image, Subresource part, size_t command);

    const CommandList& list_;
    FrameInputs& inputs_;
    std::set<const Image*> written_;
};

}  // namespace tessera
