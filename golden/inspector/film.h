#pragma once

#include <map>

#include "golden/inspector/passes.h"
#include "golden/output/json_values.h"

namespace tessera {

/// The pictures of the frame debugger's page. Of each target it keeps only the rectangle that a command has changed.
class Film {
public:
    explicit Film(const CommandList& list) : list_(list) {}

    /// Takes what the step has written, Throws if the page grows too large.
    void shoot(const FrameStep& step);
    /// An image that can be chosen at every stop.
    void add_everywhere(const std::string& name, const Image& image);

    /// The keys `surfaces` and `stops` of inspector.js.
    OrderedJson json() && { return {{"surfaces", std::move(surfaces_)}, {"stops", std::move(stops_)}}; }

private:
    using Key = std::tuple<uint32_t, int, int, bool>;  ///< Image, level, layer, and whether it is the stencil.
    struct Surface {
        size_t index;
        Image last;
    };

    size_t update(const Key& key, Image now, size_t command);

    const CommandList& list_;
    std::map<Key, Surface> seen_;
    OrderedJson surfaces_ = OrderedJson::array(), stops_ = OrderedJson::array();
    size_t bytes_ = 0;
};

}  // namespace tessera
