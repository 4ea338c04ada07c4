#pragma once

#include <map>

#include "golden/inspector/passes.h"
#include "golden/output/json_values.h"

namespace tessera {

/// The pictures of the frame debugger's page. Of each image it keeps only the rectangle that a command has changed, so
/// time and size follow what is drawn, and not the number of commands.
class Film {
public:
    /// `overdraw` counts each pixel's fragments while the frame runs.
    Film(const CommandList& list, const Image& overdraw) : list_(list), overdraw_(overdraw) {}

    /// Takes what the step has written, and the textures that it reads. A draw has written nothing outside `drawn`.
    /// Once the page is large, only the end of a pass is taken. Throws if even so it grows too large.
    void shoot(const FrameStep& step, const Rect& drawn, bool ends_pass);

    /// The keys `surfaces`, `stops`, `menus` and `skipped_from` of inspector.js.
    OrderedJson json() &&;

private:
    /// One level and layer of an image, or its stencil.
    struct Part {
        const Image* image;
        int level, layer;
        bool is_stencil;

        auto operator<=>(const Part&) const = default;
    };
    struct Surface {
        Part part;
        Image last;
        std::string name{};  ///< Of a target, when it was last written.
        OrderedJson patches = OrderedJson::array(), summaries = OrderedJson::array();
        Rect since_summary{};
    };

    /// Returns the surface's number. One that is known is looked at only within `changed`.
    size_t update(const Part& part, const Rect& changed, size_t command);
    OrderedJson patch_of(const Image& pixels, const Rect& rect, size_t command);
    void add_textures(const FrameStep& step, OrderedJson& menu);

    const CommandList& list_;
    const Image& overdraw_;
    std::vector<Surface> surfaces_;
    std::map<Part, size_t> numbers_;
    OrderedJson stops_ = OrderedJson::array(), menus_ = OrderedJson::array(), skipped_from_;
    std::map<std::string, size_t> menu_numbers_;
    size_t bytes_ = 0;
};

}  // namespace tessera
