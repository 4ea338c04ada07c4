#include "scenes/compiler/diagnostics.h"

#include <sstream>

namespace tessera {
namespace {

bool holds(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

std::string advice_for(const std::string& error) {
    const bool wide = holds(error, "Wide<") || holds(error, "Float") || holds(error, "Mask");
    if (holds(error, "each lane has its own value")) return {};  // The message itself says what to write.
    if (holds(error, "Mask") && holds(error, "bool"))
        return "each lane has its own value, so write select(condition, a, b), when() or loop()";
    if (holds(error, "missing-field-initializers") || holds(error, "uninitialized"))
        return "a varying is left out; vertex() must give every member of Varyings a value";
    if (holds(error, "Varyings") &&
        (holds(error, "no member") || holds(error, "too many init") || holds(error, "excess elements"))) {
        return "a varying is left out; add it to struct Varyings, and give it a value in vertex()";
    }
    if (wide && holds(error, "Projected<")) return "vertex() returns {position, {a value for each member of Varyings}}";
    for (const char* function : {"sin", "cos", "tan", "atan2", "exp", "log", "pow", "sqrt", "floor", "abs"}) {
        if (holds(error, (std::string("call to '") + function).c_str()) ||
            (wide && (holds(error, "to 'float'") || holds(error, "to 'double'")))) {
            return "a wide value holds 16 numbers, so keep it in a Float, and write Tessera's own sin(x) and so on, "
                   "without std:: "
                   "or an f; those of the C library (libm) would change the bits between machines";
        }
    }
    return {};
}

}  // namespace

std::string explain_diagnostics(const std::string& output, const std::filesystem::path& own_headers) {
    constexpr size_t longest_line = 400, longest_text = 1600;
    std::string text, first_error;
    bool in_users_line = false;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line) && text.size() < longest_text;) {
        const bool is_error = holds(line, "error: ") || holds(line, "undefined reference") || holds(line, "(libm)");
        if (is_error && !first_error.empty()) break;
        if (is_error) first_error = line;
        // What does not start with a path quotes the code of the line before it.
        if (line.starts_with('/') || line.starts_with("In file included") || holds(line, "    from /") ||
            holds(line, "inlined from")) {
            in_users_line = line.starts_with('/') && !line.starts_with(own_headers.string()) &&
                            !line.starts_with("/usr/") && !holds(line, ": In ");
        }
        if (is_error || in_users_line) text += line.substr(0, longest_line) + '\n';
    }
    if (first_error.empty()) text = output.substr(0, longest_text);
    if (const std::string advice = advice_for(first_error); !advice.empty()) text += "hint: " + advice;
    return text.erase(text.find_last_not_of('\n') + 1);
}

}  // namespace tessera
