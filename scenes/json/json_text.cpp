#include "scenes/json/json_text.h"

#include <set>
#include <span>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/support/file.h"

namespace tessera {
namespace {

using Json = nlohmann::json;

/// A first pass over the text, for the faults that the parser accepts or words poorly.
class SyntaxCheck final : public Json::json_sax_t {
public:
    SyntaxCheck(std::string_view text, const std::string& file) : text_(text), file_(file) {}

    bool null() override { return value(); }
    bool boolean(bool /*value*/) override { return value(); }
    bool number_integer(number_integer_t /*value*/) override { return value(); }
    bool number_unsigned(number_unsigned_t /*value*/) override { return value(); }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return value(); }
    bool string(string_t& /*value*/) override { return value(); }
    bool binary(binary_t& /*value*/) override { return value(); }
    bool start_object(size_t /*size*/) override { return open(); }
    bool start_array(size_t /*size*/) override { return open(); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        open_.back().key = name;
        if (open_.back().keys.insert(name).second) return true;
        throw Error({file_, pointer(open_.size())}, fmt::format(R"(the key "{}" is repeated)", name));
    }

    bool parse_error(size_t position, const std::string& /*token*/, const Json::exception& error) override {
        const std::string_view before = text_.substr(0, std::max<size_t>(position, 1) - 1);
        const Place place{file_, fmt::format("line {}, column {}", std::ranges::count(before, '\n') + 1,
                                             before.size() - before.rfind('\n'))};
        const size_t previous = before.find_last_not_of(" \t\r\n");
        const bool closes =
            before.size() < text_.size() && (text_[before.size()] == '}' || text_[before.size()] == ']');
        if (closes && previous != std::string_view::npos && before[previous] == ',')
            throw Error(place, "JSON allows no trailing comma");
        // The library's message is "[its own code] its own place: the cause".
        const std::string_view message = error.what();
        const size_t colon = message.find(": ");
        throw Error(
            place, std::string(message.substr((colon != std::string_view::npos ? colon : message.find(']')) + 2, 200)));
    }

private:
    struct Container {
        std::set<std::string> keys;
        std::string key;
        size_t count = 0;
    };

    std::string pointer(size_t steps) const {
        std::string text;
        for (const Container& container : std::span(open_).first(steps))
            text += container.keys.empty() ? fmt::format("/{}", container.count) : escaped_step(container.key);
        return text;
    }

    bool value() {
        if (!open_.empty()) ++open_.back().count;
        return true;
    }
    bool open() {
        if (open_.size() == deepest_nesting)
            throw Error({file_, pointer(4) + "/..."}, fmt::format("values may nest at most {} deep", deepest_nesting));
        open_.emplace_back();
        return true;
    }
    bool close() {
        open_.pop_back();
        return value();
    }

    std::string_view text_;
    const std::string& file_;
    std::vector<Container> open_;
};

}  // namespace

std::string escaped_step(std::string_view key) {
    std::string step = "/";
    for (const char letter : key) step += letter == '~' ? "~0" : letter == '/' ? "~1" : std::string(1, letter);
    return step;
}

Json parse_json(std::string_view text, const std::string& file) {
    refuse_utf16(text, file);
    SyntaxCheck check(text, file);
    Json::sax_parse(text, &check, Json::input_format_t::json, true, true);
    return Json::parse(text, nullptr, true, true);
}

}  // namespace tessera
