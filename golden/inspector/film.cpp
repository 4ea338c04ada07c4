#include "golden/inspector/film.h"

#include <cstring>

#include <fmt/core.h>

#include "golden/pages/page.h"
#include "raster/transfer/transfer.h"
#include "raster/work/drawn_area.h"

namespace tessera {
namespace {

constexpr size_t roomy_bytes = size_t{200} << 20, most_page_bytes = size_t{400} << 20;
constexpr size_t patches_per_summary = 100;
constexpr Rect everything{0, 0, max_image_size, max_image_size};

/// Where `now` differs from the part of `before` that starts at `corner`, in `before`'s pixels.
Rect changed_rect(const Plane& before, Vec2i corner, const Plane& now) {
    int left = now.width, right = 0, top = now.height, bottom = 0;
    const auto same = [&](int x, int y, size_t pixels) {
        return std::memcmp(before.at(corner.x + x, corner.y + y), now.at(x, y), pixels * now.pixel_bytes) == 0;
    };
    for (int y = 0; y < now.height; ++y) {
        if (same(0, y, now.width)) continue;
        top = std::min(top, y);
        bottom = y + 1;
        int first = 0, end = now.width;
        while (first < left && same(first, y, 1)) ++first;
        while (end > right && same(end - 1, y, 1)) --end;
        left = first;
        right = end;
    }
    return {corner.x + left, corner.y + top, right - left, bottom - top};
}

/// A rectangle of an image as an image of its own, with one sample.
Image cut_out(const Image& image, Subresource part, const Rect& rect) {
    Image copy({.format = image.format(), .width = rect.width, .height = rect.height, .samples = image.desc().samples});
    copy_image(image, part, rect, copy, {}, {0, 0});
    copy.set_meaning(image.meaning());
    return copy.desc().samples > 1 ? snapshot(copy, {}) : std::move(copy);
}

Handle<Constants> constants_of(const Command& command) {
    if (const auto* draw = std::get_if<command::Draw>(&command)) return draw->constants;
    const auto* dispatch = std::get_if<command::Dispatch>(&command);
    return dispatch != nullptr ? dispatch->constants : Handle<Constants>();
}

}  // namespace

OrderedJson Film::patch_of(const Image& pixels, const Rect& rect, size_t command) {
    OrderedJson encoded = page_pixels(cut_out(pixels, {}, rect));
    encoded.update({{"x", rect.x}, {"y", rect.y}});
    bytes_ += encoded["png"].get_ref<const std::string&>().size();
    if (bytes_ > most_page_bytes)
        throw Error("the page would take more than 400 MiB; pass a smaller --size, or --until");
    return {{"command", command}, {"pixels", std::move(encoded)}};
}

size_t Film::update(const Part& part, const Rect& changed, size_t command) {
    const auto [entry, is_new] = numbers_.try_emplace(part, surfaces_.size());
    const Plane plane = part.image->plane({part.level, part.layer});
    const Rect whole{0, 0, plane.width, plane.height}, looked_at = is_new ? whole : intersection(changed, whole);
    if (looked_at.empty()) return entry->second;
    Image now = cut_out(*part.image, {part.level, part.layer}, looked_at);
    if (part.is_stencil) now = stencil_of(now);
    if (is_new) {
        Surface& surface = surfaces_.emplace_back(Surface{part, std::move(now)});
        surface.patches.push_back(patch_of(surface.last, whole, command));
        return entry->second;
    }

    Surface& surface = surfaces_[entry->second];
    const Rect differing = changed_rect(surface.last.plane(), {looked_at.x, looked_at.y}, now.plane());
    if (differing.empty()) return entry->second;
    copy_image(now, {}, {0, 0, now.width(), now.height()}, surface.last, {}, {looked_at.x, looked_at.y});
    surface.patches.push_back(patch_of(surface.last, differing, command));
    surface.since_summary = enclosing(surface.since_summary, differing);
    if (surface.patches.size() % patches_per_summary == 0)
        surface.summaries.push_back(patch_of(surface.last, std::exchange(surface.since_summary, {}), command));
    return entry->second;
}

/// A target's changes are taken when it is written, so a texture is looked at only the first time.
void Film::add_textures(const FrameStep& step, OrderedJson& menu) {
    constexpr int longest_side = 2048, most_layers = 16;
    const Handle<Constants> constants = constants_of(list_.commands()[step.command]);
    if (!constants) return;
    for (const PropertyInfo& property : list_.program_of(constants).properties) {
        if (!is_image(property.type) || !list_.texture_of(constants, property)) continue;
        const TextureBinding& texture = list_[list_.texture_of(constants, property)];
        const Image& image = *texture.image;
        // The pipeline's own slots for cookies and the like are mostly empty.
        if (property.is_automatic && image.width() == 1 && image.height() == 1) continue;
        int level = texture.first.level;
        while (level + 1 < image.desc().levels && std::max(image.width(), image.height()) >> level > longest_side)
            ++level;
        const int layers = image.level(level).layers;
        for (int layer = 0; layer < std::min(layers, most_layers); ++layer) {
            const Part part{&image, level, layer, false};
            if (bytes_ > roomy_bytes && !numbers_.contains(part)) continue;
            menu["texture " + property.name + (level > 0 ? fmt::format(" level {}", level) : "") +
                 (layers > 1 ? fmt::format(" layer {}", layer) : "")] = update(part, {}, step.command);
        }
    }
}

void Film::shoot(const FrameStep& step, const Rect& drawn, bool ends_pass) {
    if (bytes_ > roomy_bytes && skipped_from_.is_null()) skipped_from_ = step.command;
    const bool skips = !skipped_from_.is_null();
    if (skips && !ends_pass) return;
    const bool is_draw = std::holds_alternative<command::Draw>(list_.commands()[step.command]);
    const Rect changed = is_draw && !skips ? drawn : everything;

    OrderedJson menu = OrderedJson::object();
    for (const Attachment& target : step.written) {
        const std::string name = name_of_part(list_, target, step.command);
        for (const bool is_stencil : {false, true}) {
            if (is_stencil && !has_stencil(list_[target.image].format())) continue;
            const size_t number =
                update({&list_[target.image], target.part.level, target.part.layer, is_stencil}, changed, step.command);
            menu[(is_stencil ? "stencil of " : "target ") + name] = number;
            surfaces_[number].name = (is_stencil ? "stencil of " : "") + name;
        }
    }
    const OrderedJson written = menu;
    add_textures(step, menu);
    menu["overdraw"] = update({&overdraw_, 0, 0, false}, is_draw ? changed : Rect(), step.command);
    // The latest target of a name is the one to show.
    for (size_t number = 0; number < surfaces_.size(); ++number) {
        if (!surfaces_[number].name.empty() && std::count(written.begin(), written.end(), number) == 0)
            menu["earlier " + surfaces_[number].name] = number;
    }
    const auto [entry, is_new] = menu_numbers_.try_emplace(json_text(menu), menus_.size());
    if (is_new) menus_.push_back(std::move(menu));
    stops_.push_back({{"command", step.command}, {"shown", entry->second}});
}

OrderedJson Film::json() && {
    OrderedJson surfaces = OrderedJson::array();
    for (Surface& surface : surfaces_) {
        if (surface.part.image == &overdraw_) surface.patches[0]["pixels"]["kind"] = "count";
        surfaces.push_back({{"width", surface.last.width()},
                            {"height", surface.last.height()},
                            {"patches", std::move(surface.patches)},
                            {"summaries", std::move(surface.summaries)}});
    }
    return {{"surfaces", std::move(surfaces)},
            {"stops", std::move(stops_)},
            {"menus", std::move(menus_)},
            {"skipped_from", skipped_from_}};
}

}  // namespace tessera
