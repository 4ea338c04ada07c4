#include "golden/inspector/text.h"

#include <algorithm>

namespace tessera {
namespace {

/// JSON without its quotes and with short numbers. `bare` leaves out the outer brackets too.
std::string plain(const OrderedJson& value, bool bare = false) {
    if (value.is_string()) return value;
    if (value.is_number_float()) return fmt::format("{:.7g}", value.get<double>());
    if (!value.is_structured()) return json_text(value);
    std::vector<std::string> parts;
    for (const auto& item : value.items())
        parts.push_back((value.is_object() ? item.key() + " " : "") + plain(item.value()));
    const std::string list = fmt::format("{}", fmt::join(parts, ", "));
    return bare ? list : value.is_object() ? "{" + list + "}" : "[" + list + "]";
}

/// Each fact has a line, but for a shader's many properties, which fill lines.
std::string facts_text(const OrderedJson& facts, const std::string& indent,
                       std::initializer_list<std::string_view> left_out) {
    constexpr size_t line_width = 120;
    std::string text;
    for (const auto& fact : facts.items()) {
        if (std::ranges::count(left_out, fact.key()) > 0) continue;
        std::string line = indent + fact.key() + ":";
        if (fact.key() != "properties") {
            text +=
                line + " " +
                plain(fact.value(), fact.value().is_object() || fact.key() == "targets" || fact.key() == "buffers") +
                '\n';
            continue;
        }
        for (const auto& property : fact.value().items()) {
            const std::string entry = " " + property.key() + "=" + plain(property.value());
            if (line.size() + entry.size() > line_width) text += std::exchange(line, indent + "   ") + '\n';
            line += entry;
        }
        text += line + '\n';
    }
    return text;
}

std::string nodes_text(const OrderedJson& nodes, const std::string& indent) {
    std::string text;
    for (const OrderedJson& node : nodes) {
        if (node.contains("children")) {
            text += indent + plain(node["name"]) + '\n' + nodes_text(node["children"], indent + "  ");
        } else {
            text += fmt::format("{}#{} {}\n", indent, plain(node["command"]), plain(node["title"]));
            text += facts_text(node, indent + "    ", {"command", "op", "title", "object", "shader"});
        }
    }
    return text;
}

}  // namespace

std::string tree_text(const OrderedJson& frame) { return nodes_text(frame, ""); }

std::string findings_text(const OrderedJson& inspection) {
    const OrderedJson& overdraw = inspection["overdraw"];
    std::string text =
        fmt::format("overdraw: {:.2f} fragments a pixel; the most is {}, at {}\n", overdraw["mean"].get<double>(),
                    plain(overdraw["most"]), plain(overdraw["most_at"], true));
    if (const OrderedJson& first = inspection["first_not_finite"]; !first.is_null()) {
        text += fmt::format("the first NaN or infinity comes from #{} {}, at {} of {}\n", plain(first["command"]),
                            plain(first["title"]), plain(first["pixel"], true), plain(first["target"]));
    }
    if (!inspection.contains("history")) return text;
    text += fmt::format("pixel {} has {} fragments\n", plain(inspection["pixel"], true), inspection["history"].size());
    for (const OrderedJson& fragment : inspection["history"]) {
        const std::string fate = fragment.contains("rejected_by")
                                     ? fmt::format("rejected by the {} test", plain(fragment["rejected_by"]))
                                     : "written";
        text += fmt::format("  #{} {}, instance {}, primitive {}: {}\n", plain(fragment["command"]),
                            plain(fragment["title"]), plain(fragment["instance"]), plain(fragment["primitive"]), fate);
        text += facts_text(fragment, "      ",
                           {"command", "title", "object", "shader", "instance", "primitive", "written", "rejected_by"});
    }
    return text;
}

}  // namespace tessera
