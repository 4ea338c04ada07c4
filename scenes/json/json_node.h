// Reading JSON so that every error has its place.
#pragma once

#include <climits>
#include <cmath>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include <tessera/core/error.h>
#include <tessera/core/vector.h>

namespace tessera {

class Node;

/// A key that an object may have, and what to do with its value.
struct Field {
    enum Need { optional, required };

    std::string key;
    /// For the schema: names from its definitions, with `|` between alternatives, `[]` after a list's elements and `{}`
    /// after a table's. The name `object` stands for the keys that `read` itself asks for.
    std::string_view shape;
    std::string_view help;
    std::function<void(const Node&)> read;
    Need need = optional;
    std::vector<std::string> choices{};
    double lowest = -HUGE_VAL, highest = HUGE_VAL;
};

using Fields = std::vector<Field>;

inline Fields operator+(Fields fields, const Fields& more) {
    fields.insert(fields.end(), more.begin(), more.end());
    return fields;
}

/// A value in a document, which it keeps alive. Asking for the wrong type throws an Error at its JSON pointer.
class Node {
public:
    Node(std::shared_ptr<const nlohmann::json> value, Place place)
        : value_(std::move(value)), place_(std::move(place)) {}

    /// Comments and a byte-order mark are allowed. Each of `overrides` is "/json/pointer=VALUE".
    static Node parse(std::string_view text, const std::string& file, std::span<const std::string> overrides = {},
                      bool overrides_are_typed = false);
    /// Hands `reader` this JSON, and stops it when it first asks an object for its fields, which go to `listen`
    /// instead. That is how the schema learns the format from the code that loads it.
    static void probe(std::string_view json, const std::function<void(const Node&)>& reader,
                      const std::function<void(const Fields&)>& listen);
    /// A JSON string literal of the text.
    static std::string quoted(const std::string& text);

    const Place& place() const { return place_; }
    /// Whether it comes from an override that someone typed, and not from the file.
    bool is_typed() const;
    [[noreturn]] void fail(const std::string& cause) const { throw Error(place_, cause); }
    /// Unless it holds, fails with what was expected and what was found.
    void expect(bool holds, std::string_view what) const;

    bool is_object() const;
    bool is_array() const;
    bool is_text() const;
    bool is_number() const;
    bool is_boolean() const;

    bool boolean() const;
    double number() const;
    /// It must be finite as a float.
    float real() const;
    /// 16.0 will do for 16.
    int integer(int lowest = INT_MIN, int highest = INT_MAX) const;
    int64_t wide_integer(int64_t lowest, int64_t highest) const;
    const std::string& text() const;
    /// As compact JSON, with an object's keys in order.
    std::string json() const;
    /// The index of its text among the names.
    size_t choice(std::string_view kind, const std::vector<std::string>& names) const;
    template <class Enum>
    Enum choice(std::string_view kind, const std::vector<std::string>& names) const {
        return static_cast<Enum>(choice(kind, names));
    }

    /// A list of `fewest` to `most` numbers, at most four. The rest are those of `defaults`.
    Vec4f numbers(size_t fewest, size_t most, Vec4f defaults = {0, 0, 0, 1}) const;
    Vec2f vec2() const { return numbers(2, 2).xy(); }
    Vec3f vec3() const { return numbers(3, 3).xyz(); }

    size_t size() const;  ///< Of a list.
    Node operator[](size_t index) const;
    void for_each(const std::function<void(const Node&)>& visit) const;

    std::optional<Node> find(const std::string& key) const;
    Node at(const std::string& key) const;
    /// Whether it, or any object within it, has the key.
    bool mentions(const std::string& key) const;
    /// In the order of their keys, whatever the file's.
    void for_each_member(const std::function<void(const std::string&, const Node&)>& visit) const;
    /// Refuses any key that is not among the fields, then reads those that are there, in the fields' order.
    void read(const Fields& fields) const;
    /// Refuses an object that has more than one of these keys.
    void allow_one_of(const std::vector<std::string>& keys) const;

private:
    Node child(const nlohmann::json& value, std::string_view step) const;

    std::shared_ptr<const nlohmann::json> value_;
    Place place_;
    const std::function<void(const Fields&)>* listener_ = nullptr;
    const std::vector<std::string>* typed_places_ = nullptr;  ///< They live as long as the document.
};

/// A field that is allowed, and read elsewhere or not at all.
inline Field known_key(std::string key, std::string_view shape, std::string_view help) {
    return {std::move(key), shape, help, [](const Node&) {}};
}

/// `into = parse(value)`.
template <class T, class Parse>
Field parsed_field(std::string key, std::string_view shape, std::string_view help, T& into, Parse parse,
                   Field::Need need = Field::optional) {
    return {std::move(key), shape, help, [&into, parse](const Node& value) { into = std::invoke(parse, value); }, need};
}

inline Field text_field(std::string key, std::string_view help, std::string& into, Field::Need need = Field::optional) {
    return parsed_field(std::move(key), "text", help, into, &Node::text, need);
}

template <class T>
Field real_field(std::string key, std::string_view help, T& into) {
    return parsed_field(std::move(key), "number", help, into, &Node::real);
}

inline Field boolean_field(std::string key, std::string_view help, bool& into) {
    return parsed_field(std::move(key), "boolean", help, into, &Node::boolean);
}

template <class Integer>
Field integer_field(std::string key, std::string_view help, Integer& into, int lowest, int highest = INT_MAX,
                    Field::Need need = Field::optional) {
    const auto read = [&into, lowest, highest](const Node& value) {
        into = static_cast<Integer>(value.integer(lowest, highest));
    };
    return {std::move(key), "integer", help, read, need, {}, static_cast<double>(lowest), static_cast<double>(highest)};
}

/// `names` are in the order of the enum.
template <class Enum>
Field choice_field(const std::string& key, std::string_view help, Enum& into, const std::vector<std::string>& names,
                   Field::Need need = Field::optional) {
    return {key,  "text", help, [&into, key, names](const Node& value) { into = value.choice<Enum>(key, names); },
            need, names};
}

}  // namespace tessera
