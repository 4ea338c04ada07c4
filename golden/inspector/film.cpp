#include "golden/inspector/film.h"

#include <cstring>

#include "golden/pages/page.h"

namespace tessera {
namespace {

Rect changed_rect(const Plane& before, const Plane& now) {
    int left = now.width, right = 0, top = now.height, bottom = 0;
    const auto same = [&](int x, int y, size_t pixels) {
        return std::memcmp(before.at(x, y), now.at(x, y), pixels * now.pixel_bytes) == 0;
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
    return {left, top, right - left, bottom - top};
}

OrderedJson new_surface(const Image& image) {
    return {{"width", image.width()}, {"height", image.height()}, {"patches", OrderedJson::array()}};
}

}  // namespace

size_t Film::update(const Key& key, Image now, size_t command) {
    const auto known = seen_.find(key);
    const size_t index = known != seen_.end() ? known->second.index : surfaces_.size();
    if (index == surfaces_.size()) surfaces_.push_back(new_surface(now));
    const Rect changed = known != seen_.end() ? changed_rect(known->second.last.plane(), now.plane())
                                              : Rect{0, 0, now.width(), now.height()};
    if (!changed.empty()) {
        OrderedJson pixels = page_pixels(now, changed);
        constexpr size_t most_bytes = size_t{400} << 20;
        bytes_ += pixels["png"].get_ref<const std::string&>().size();
        if (bytes_ > most_bytes)
            throw Error("the page would take more than 400 MiB; pass a smaller --size, or --until");
        surfaces_[index]["patches"].push_back({{"command", command}, {"pixels", std::move(pixels)}});
    }
    seen_.insert_or_assign(key, Surface{index, std::move(now)});
    return index;
}

void Film::shoot(const FrameStep& step) {
    OrderedJson shown = OrderedJson::object();
    for (const Attachment& target : step.written) {
        const std::string name = name_of_part(list_, target, step.command);
        Image now = snapshot(list_[target.image], target.part);
        std::optional<Image> stencil = has_stencil(now.format()) ? std::optional(stencil_of(now)) : std::nullopt;
        const auto key = [&](bool is_stencil) {
            return Key{target.image.index, target.part.level, target.part.layer, is_stencil};
        };
        shown["target " + name] = update(key(false), std::move(now), step.command);
        if (stencil) shown["stencil of " + name] = update(key(true), std::move(*stencil), step.command);
    }
    for (const auto& [key, surface] : seen_) {
        const auto& [image, level, layer, is_stencil] = key;
        const Attachment other{{image}, {level, layer}};
        if (is_stencil || std::ranges::count(step.written, other) > 0) continue;
        shown.emplace("earlier " + name_of_part(list_, other, step.command), surface.index);
    }
    stops_.push_back({{"command", step.command}, {"shown", std::move(shown)}});
}

void Film::add_everywhere(const std::string& name, const Image& image) {
    for (OrderedJson& stop : stops_) stop["shown"][name] = surfaces_.size();
    surfaces_.push_back(new_surface(image));
    surfaces_.back()["patches"].push_back({{"command", 0}, {"pixels", page_pixels(image)}});
}

}  // namespace tessera
