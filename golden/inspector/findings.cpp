#include "golden/inspector/findings.h"

#include <bit>

namespace tessera {
namespace {

OrderedJson json_of_pixel(const PixelState& state) {
    OrderedJson json = OrderedJson::object();
    for (const std::optional<Vec4f>& color : state.colors) {
        if (color) json["colors"].push_back(json_of(*color));
    }
    if (state.depth) json["depth"] = json_of(*state.depth);
    if (state.stencil) json["stencil"] = *state.stencil;
    return json;
}

template <class T>
OrderedJson json_of_list(const std::vector<T>& values) {
    OrderedJson list = OrderedJson::array();
    for (const T& value : values) list.push_back(json_of(value));
    return list;
}

}  // namespace

OrderedJson pixel_history(const Watch& watch, const std::map<size_t, OrderedJson>& commands) {
    constexpr const char* tests[] = {"", "cull", "scissor", "discard", "alpha_to_coverage", "stencil", "depth"};
    OrderedJson history = OrderedJson::array();
    for (const TracedFragment& fragment : watch.fragments) {
        const OrderedJson& command = commands.at(fragment.command);
        OrderedJson entry;
        for (const char* key : {"command", "title", "object", "place", "shader"}) {
            if (command.contains(key)) entry[key] = command[key];
        }
        for (const OrderedJson& target : command["targets"]) entry["targets"].push_back(target["target"]);
        const bool written = fragment.fate == TracedFragment::Fate::written;
        entry.update({{"instance", fragment.instance},
                      {"primitive", fragment.primitive},
                      {"front_facing", fragment.front_facing},
                      {"sample_mask", fragment.samples},
                      {"depth", json_of(fragment.depth)},
                      {"varyings", json_of_list(fragment.varyings)},
                      {"outputs", json_of_list(fragment.outputs)},
                      {"written", written}});
        if (!written) entry["rejected_by"] = tests[static_cast<int>(fragment.fate)];
        entry.update({{"before", json_of_pixel(fragment.before)}, {"after", json_of_pixel(fragment.after)}});
        history.push_back(std::move(entry));
    }
    return history;
}

std::optional<Vec2i> find_not_finite(const Image& target, Subresource part) {
    if (info(target.format()).kind != NumberKind::floating) return std::nullopt;
    const Image image = snapshot(target, part);
    std::vector<Vec4f> row(image.width());
    for (int y = 0; y < image.height(); ++y) {
        image.read_row(y, row);
        for (int x = 0; x < image.width(); ++x) {
            if (std::isnan(dot(row[x], Vec4f()))) return Vec2i{x, y};
        }
    }
    return std::nullopt;
}

Image overdraw_picture(const Image& counts) {
    // Each colour stands for twice as many fragments as the one before it, from 0 and 1 up to 32.
    constexpr Vec4f ramp[] = {{0, 0, 0, 1},
                              {0.1f, 0.1f, 0.45f, 1},
                              {0.1f, 0.45f, 0.9f, 1},
                              {0.2f, 0.75f, 0.4f, 1},
                              {1, 0.85f, 0.1f, 1},
                              {0.95f, 0.15f, 0.1f, 1},
                              {1, 1, 1, 1}};
    Image picture({.format = Format::rgba8, .width = counts.width(), .height = counts.height()});
    std::vector<Vec4f> row(counts.width());
    for (int y = 0; y < counts.height(); ++y) {
        counts.read_row(y, row);
        for (Vec4f& pixel : row) {
            const auto count = static_cast<unsigned>(std::min(pixel.x, 32.0f)), below = std::bit_floor(count);
            const auto rung = static_cast<size_t>(std::bit_width(count));
            pixel = count == below ? ramp[rung]
                                   : mix(ramp[rung], ramp[rung + 1],
                                         static_cast<float>(count - below) / static_cast<float>(below));
        }
        picture.write_row(y, row);
    }
    return picture;
}

OrderedJson overdraw_summary(const Image& counts) {
    double sum = 0;
    int most = 0;
    Vec2i most_at;
    std::vector<Vec4f> row(counts.width());
    for (int y = 0; y < counts.height(); ++y) {
        counts.read_row(y, row);
        for (int x = 0; x < counts.width(); ++x) {
            sum += row[x].x;
            if (static_cast<int>(row[x].x) <= most) continue;
            most = static_cast<int>(row[x].x);
            most_at = {x, y};
        }
    }
    return {{"mean", sum / counts.width() / counts.height()}, {"most", most}, {"most_at", json_of(most_at)}};
}

}  // namespace tessera
