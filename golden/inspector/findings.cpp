#include "golden/inspector/findings.h"

#include <bit>

#include "core/support/spelling.h"
#include "raster/device/validation.h"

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

const char* encoding_name(bool is_encoded) { return is_encoded ? "encoded" : "linear"; }

/// Nothing converts a varying, so a colour is in the space that the pipeline works in.
OrderedJson named_varyings(const TracedFragment& fragment, ColorSpace space) {
    const ProgramInterface& shader = fragment.program->interface;
    OrderedJson list = OrderedJson::array();
    for (const auto& [name, first, count, type] : shader.varying_names) {
        std::vector<uint32_t> words;
        for (int i = first; i < first + count; ++i) words.push_back(std::bit_cast<uint32_t>(fragment.varyings.at(i)));
        const std::string lower = lower_case(name);
        const bool is_color = lower.find("col") != std::string::npos || lower.find("tint") != std::string::npos;
        list.push_back({{"name", name.empty() ? fmt::format("varying {}", list.size()) : name},
                        {"value", json_of_words(words, type)},
                        {"encoding", encoding_name(is_color && space == ColorSpace::gamma)},
                        {"interpolation", shader.flat_varyings[first]            ? "flat"
                                          : shader.screen_linear_varyings[first] ? "screen"
                                                                                 : "perspective"}});
    }
    return list;
}

}  // namespace

OrderedJson json_of_words(std::span<const uint32_t> words, NumberType type) {
    OrderedJson list = OrderedJson::array();
    for (const uint32_t word : words) {
        list.push_back(type == NumberType::real             ? json_of(std::bit_cast<float>(word))
                       : type == NumberType::boolean        ? OrderedJson(word != 0)
                       : type == NumberType::signed_integer ? OrderedJson(static_cast<int32_t>(word))
                                                            : OrderedJson(word));
    }
    return words.size() == 1 ? list[0] : list;
}

OrderedJson named_ports(const TracedFragment& fragment, const Frame& frame, const FrameStep& step, ColorSpace space) {
    const ProgramInterface& shader = fragment.program->interface;
    OrderedJson outputs = OrderedJson::array();
    for (size_t index = 0; index < fragment.outputs.size(); ++index) {
        const Attachment target = layer_of(step.targets.colors[index], fragment.layer.value_or(0));
        if (!target.image || (shader.unwritten_colors >> index & 1) != 0) continue;
        const Image& image = frame.commands[target.image];
        // An sRGB target encodes what it is given. Any other of 8 bits that is the result is shown as it is.
        const bool is_shown = &image == frame.image.get() && info(image.format()).channel_bits[0] == 8;
        const bool is_integer = (shader.integer_colors >> index & 1) != 0;
        const bool is_encoded = !is_integer && !is_srgb(image.format()) && (space == ColorSpace::gamma || is_shown);
        // The output that is made up for a Shadertoy shader has no name in its source.
        const std::string name = shader.color_names[index].starts_with("tessera_") ? "" : shader.color_names[index];
        outputs.push_back({{"name", !name.empty()                  ? name
                                    : fragment.outputs.size() == 1 ? "color"
                                                                   : fmt::format("color {}", index)},
                           {"value", json_of(fragment.outputs[index])},
                           {"encoding", encoding_name(is_encoded)},
                           {"target", name_of_part(frame.commands, target, step.command)},
                           {"stored", encoding_name(is_encoded || is_srgb(image.format()))}});
    }
    return {{"named_varyings", named_varyings(fragment, space)}, {"named_outputs", outputs}};
}

OrderedJson pixel_history(const Watch& watch, const std::map<size_t, OrderedJson>& commands) {
    constexpr const char* tests[] = {"", "cull", "scissor", "discard", "alpha_to_coverage", "stencil", "depth"};
    OrderedJson history = OrderedJson::array();
    for (const TracedFragment& fragment : watch.fragments) {
        const OrderedJson& command = commands.at(fragment.command);
        OrderedJson entry;
        for (const char* key : {"command", "title", "object", "place", "shader"}) {
            if (command.contains(key)) entry[key] = command[key];
        }
        // They are listed layer by layer.
        const OrderedJson& targets = command["targets"];
        const size_t each = targets.size() / command.value("layers", size_t{1});
        for (size_t i = 0; i < each; ++i)
            entry["targets"].push_back(targets[each * fragment.layer.value_or(0) + i]["target"]);
        if (fragment.layer) entry["layer"] = *fragment.layer;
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
