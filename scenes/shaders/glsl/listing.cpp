#include "scenes/shaders/glsl/listing.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include "scenes/shaders/glsl/spirv_words.h"

namespace tessera::glsl {
namespace {

constexpr size_t max_errors_shown = 5;

std::string without(std::string text, std::string_view part) {
    for (size_t at = text.find(part); at != text.npos; at = text.find(part, at)) text.erase(at, part.size());
    return text;
}

std::string tidy_message(std::string_view message) {
    std::string text = without(without(std::string(message), renamed_prefix), "'' : ");
    const auto are_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
    text.erase(std::unique(text.begin(), text.end(), are_spaces), text.end());
    text.erase(0, text.find_first_not_of(' '));
    text.erase(text.find_last_not_of(" :") + 1);
    return text;
}

}  // namespace

std::string Listing::add(const Unit& unit) {
    std::string text(lines_.size(), '\n');
    // glslang wants ES's #version on the very first line, but ES has only one unit for each stage.
    text += fmt::format("#version {}{}", unit.version.number,
                        unit.version.is_compatibility                     ? " compatibility"
                        : unit.version.is_es && unit.version.number > 100 ? " es"
                                                                          : "");
    lines_.push_back(unit.start);
    for (const Extension& extension : unit.extensions) {
        text += fmt::format("\n#extension {} : {}", extension.name.text, extension.is_required ? "require" : "enable");
        lines_.push_back(extension.name.where);
    }
    for (size_t i = 0; i < unit.tokens.size(); ++i) {
        const Token& token = unit.tokens[i];
        const bool starts_line = i == 0 || token.where != lines_.back();
        if (starts_line) lines_.push_back(token.where);
        text.append(starts_line ? "\n" : " ").append(token.text);
    }
    return text;
}

Error Listing::error_from(std::string_view log) const {
    constexpr std::string_view mark = "ERROR: ";
    Place first_place{std::string(lines_.front().file)};
    std::vector<std::string> messages;
    for (size_t at = log.find(mark); at != log.npos && messages.size() < max_errors_shown; at = log.find(mark, at)) {
        at += mark.size();
        // What the parser finds starts with "SOURCE:LINE:". What the linker finds goes on in indented lines.
        std::string_view entry = log.substr(at, log.find(mark, at) - at);
        entry = entry.substr(0, entry.find("\nWARNING"));
        Place place{std::string(lines_.front().file)};
        if (size_t line = 0; entry.size() > 2 && entry[1] == ':') {
            const char* end = std::from_chars(entry.data() + 2, entry.end(), line).ptr;
            place = source_of(entry[0] == '0' ? line : lines_.size()).place();
            entry = {std::min(end + 1, entry.end()), entry.end()};
        }
        std::string message(entry);
        std::ranges::replace(message, '\n', ' ');
        message = tidy_message(message);
        if (message.starts_with("compilation terminated") || message.ends_with("No code generated.")) continue;
        if (message.find("Missing entry point") != message.npos) message = "the shader has no function main";
        if (messages.empty()) first_place = place;
        messages.emplace_back(messages.empty() ? message : Error(place, message).what());
    }
    return {first_place, messages.empty() ? tidy_message(log) : fmt::format("{}", fmt::join(messages, "\n"))};
}

std::vector<uint32_t> Listing::with_users_names(std::span<const uint32_t> words) const {
    constexpr size_t version_word = 1, id_bound_word = 3;
    std::vector<uint32_t> result(words.begin(), words.begin() + spirv_header_words);
    result[version_word] = std::max(result[version_word], 0x10000u);

    std::map<std::string_view, uint32_t> file_ids;
    for (const SourceLine& line : lines_) {
        if (file_ids.emplace(line.file, result[id_bound_word]).second) ++result[id_bound_word];
    }
    for (Instruction& instruction : instructions_of(words)) {
        std::vector<uint32_t>& operands = instruction.operands;
        if (instruction.op == spv::OpSource) {
            for (const auto& [file, id] : file_ids) {
                Instruction string{spv::OpString, {id}};
                string.set_text(1, file);
                append_words(string, result);
            }
            operands = {operands[0], operands[1], file_ids.at(lines_.front().file)};
        } else if (instruction.op == spv::OpLine) {
            const SourceLine source = source_of(operands[1]);
            operands = {file_ids.at(source.file), static_cast<uint32_t>(source.line), 0};
        } else if (instruction.op == spv::OpName || instruction.op == spv::OpMemberName) {
            const size_t first = instruction.op == spv::OpName ? 1 : 2;
            instruction.set_text(first, without(instruction.text(first), renamed_prefix));
        }
        append_words(instruction, result);
    }
    return result;
}

}  // namespace tessera::glsl
