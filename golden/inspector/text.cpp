#include "golden/inspector/text.h"

#include <algorithm>

#include "golden/inspector/invocations.h"
#include "golden/inspector/undefined.h"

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

std::string ports_text(const OrderedJson& fragment, const std::string& indent) {
    std::string text;
    for (const OrderedJson& it : fragment["named_varyings"]) {
        text += fmt::format("{}varying {} = {} ({}{})\n", indent, plain(it["name"]), plain(it["value"]),
                            plain(it["encoding"]), it["interpolation"] == "flat" ? ", flat" : "");
    }
    for (const OrderedJson& it : fragment["named_outputs"]) {
        text += fmt::format("{}output {} = {} ({}; {} holds it {})\n", indent, plain(it["name"]), plain(it["value"]),
                            plain(it["encoding"]), plain(it["target"]), plain(it["stored"]));
    }
    return text;
}

std::string trace_text(const OrderedJson& holder, const std::string& indent) {
    std::string text;
    for (const OrderedJson& line : holder.value("trace", OrderedJson::array())) {
        const std::string source = line.value("text", line.contains("function") ? "in " + plain(line["function"]) : "");
        text += fmt::format("{}{}: {}\n", indent, line_text(line), source);
        for (const char* verb : {"read", "wrote"}) {
            if (!line.contains(verb)) continue;
            std::vector<std::string> variables;
            for (const auto& it : line[verb].items()) variables.push_back(it.key() + " = " + plain(it.value()));
            text += fmt::format("{}    {:<5} {}\n", indent, verb, fmt::join(variables, ", "));
        }
        if (line.contains("discards")) text += indent + "    discarded\n";
    }
    return holder.contains("trace_is_cut_short") ? text + indent + "the rest is left out\n" : text;
}

std::string history_text(const OrderedJson& inspection) {
    std::string text =
        fmt::format("pixel {} has {} fragments\n", plain(inspection["pixel"], true), inspection["history"].size());
    for (const OrderedJson& fragment : inspection["history"]) {
        const std::string fate = fragment.contains("rejected_by")
                                     ? fmt::format("rejected by the {} test", plain(fragment["rejected_by"]))
                                     : "written";
        text += fmt::format("  #{} {}, instance {}, primitive {}: {}\n", plain(fragment["command"]),
                            plain(fragment["title"]), plain(fragment["instance"]), plain(fragment["primitive"]), fate);
        const std::string indent(6, ' ');
        text += facts_text(fragment, indent,
                           {"command", "title", "object", "shader", "instance", "primitive", "written", "rejected_by",
                            "varyings", "outputs", "named_varyings", "named_outputs", "trace", "trace_is_cut_short"});
        text += ports_text(fragment, indent) + trace_text(fragment, indent);
    }
    return text;
}

std::string traces_text(const OrderedJson& traces) {
    std::string text = traces.empty() ? "no source shader ran for that vertex, primitive or invocation\n" : "";
    for (const OrderedJson& trace : traces) {
        text += fmt::format("#{} {}, {} stage: {}\n", plain(trace["command"]), plain(trace["title"]),
                            plain(trace["stage"]), invocation_text(trace));
        text += trace_text(trace, "    ");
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
    if (inspection.contains("history")) text += history_text(inspection);
    if (inspection.contains("traces")) text += traces_text(inspection["traces"]);
    if (!inspection.contains("undefined")) return text;
    const OrderedJson& undefined = inspection["undefined"];
    return text +
           (undefined.empty() ? "nothing that the APIs leave open reaches an output\n" : undefined_text(undefined));
}

}  // namespace tessera
