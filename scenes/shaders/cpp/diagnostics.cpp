#include "scenes/shaders/cpp/diagnostics.h"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "core/support/file.h"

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

/// The linker places a call of std::sin in the standard header that wraps it.
std::string at_users_call(const std::string& error, const std::filesystem::path& source) {
    const size_t name_end = error.find(" is from the C library");
    if (name_end == std::string::npos || error.starts_with(source.string())) return error;
    const size_t name_start = error.rfind(' ', name_end - 1) + 1;
    const std::string code = read_file(source), name = error.substr(name_start, name_end - name_start);
    const size_t call =
        std::min(code.find("std::" + name + "("), code.find("std::" + name.substr(0, name.size() - 1) + "("));
    if (call == std::string::npos) return error;
    return fmt::format("{}:{}: {}", source.string(), std::ranges::count(code.substr(0, call), '\n') + 1,
                       error.substr(name_start));
}

}  // namespace

std::string explain_diagnostics(const std::string& output, const std::filesystem::path& source,
                                const std::filesystem::path& own_headers) {
    constexpr size_t longest_line = 400, longest_text = 1600;
    std::string text, first_error;
    bool in_users_line = false;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line) && text.size() < longest_text;) {
        const bool is_error = holds(line, "error: ") || holds(line, "undefined reference") || holds(line, "(libm)");
        if (is_error && !first_error.empty()) break;
        if (is_error) first_error = line = at_users_call(line, source);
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
