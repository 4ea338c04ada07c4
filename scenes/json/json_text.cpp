#include "scenes/json/json_text.h"

#include <span>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "core/support/file.h"
#include "core/support/spelling.h"

namespace tessera {
namespace {

using Json = nlohmann::json;

/// The letters around a position, or none if it has no letter.
std::string_view word_at(std::string_view text, size_t position) {
    constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    const size_t first = text.find_last_not_of(letters, position) + 1;
    return first > position ? "" : text.substr(first, text.find_first_not_of(letters, position) - first);
}

/// Builds the document from the parser's events. Unlike the library's own, it can refuse repeated keys, refuses deep
/// nesting, and gives each fault its place.
class DocumentBuilder final : public Json::json_sax_t {
public:
    DocumentBuilder(Json& document, std::string_view text, const std::string& file, RepeatedKeys repeated)
        : document_(document), text_(text), file_(file), repeated_(repeated) {}

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return add(value); }
    bool number_unsigned(number_unsigned_t value) override { return add(value); }
    bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
    bool string(string_t& value) override { return add(std::move(value)); }
    bool binary(binary_t& value) override { return add(std::move(value)); }
    bool start_object(size_t /*size*/) override { return open(Json::object()); }
    bool start_array(size_t /*size*/) override { return open(Json::array()); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(string_t& name) override {
        open_.back().key = name;
        if (repeated_ == RepeatedKeys::last_counts || !open_.back().value.contains(name)) return true;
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
        const std::string_view word = word_at(text_, before.size());
        if (const std::string lower = lower_case(word); lower == "nan" || lower == "inf" || lower == "infinity")
            throw Error(place, fmt::format("JSON allows only finite numbers, and no {}", word));
        // The library's message is "[its own code] its own place: the cause".
        const std::string_view message = error.what();
        const size_t colon = message.find(": ");
        throw Error(
            place, std::string(message.substr((colon != std::string_view::npos ? colon : message.find(']')) + 2, 200)));
    }

private:
    /// A list or an object whose end is still to come.
    struct Container {
        Json value;
        std::string key{};  ///< Of the member that is being read.
    };

    std::string pointer(size_t steps) const {
        std::string text;
        for (const auto& [value, key] : std::span(open_).first(steps))
            text += value.is_array() ? fmt::format("/{}", value.size()) : escaped_step(key);
        return text;
    }

    bool add(Json value) {
        if (open_.empty()) {
            document_ = std::move(value);
        } else if (Container& parent = open_.back(); parent.value.is_array()) {
            parent.value.push_back(std::move(value));
        } else {
            parent.value[parent.key] = std::move(value);
        }
        return true;
    }
    bool open(Json empty) {
        if (open_.size() == deepest_nesting)
            throw Error({file_, pointer(4) + "/..."}, fmt::format("values may nest at most {} deep", deepest_nesting));
        open_.push_back({std::move(empty)});
        return true;
    }
    bool close() {
        Json whole = std::move(open_.back().value);
        open_.pop_back();
        return add(std::move(whole));
    }

    Json& document_;
    std::string_view text_;
    const std::string& file_;
    RepeatedKeys repeated_;
    std::vector<Container> open_;
};

}  // namespace

std::string escaped_step(std::string_view key) {
    std::string step = "/";
    for (const char letter : key) step += letter == '~' ? "~0" : letter == '/' ? "~1" : std::string(1, letter);
    return step;
}

Json parse_json(std::string_view text, const std::string& file, RepeatedKeys repeated) {
    refuse_utf16(text, file);
    Json document;
    DocumentBuilder builder(document, text, file, repeated);
    Json::sax_parse(text, &builder, Json::input_format_t::json, true, true);
    return document;
}

}  // namespace tessera
