#include "scenes/json/property_paths.h"

#include <charconv>

#include <fmt/core.h>

namespace tessera {
namespace {

bool is_shadertoy_uniform(std::string_view name) {
    constexpr std::string_view names[] = {"iResolution", "iTime",        "iTimeDelta", "iFrame",    "iFrameRate",
                                          "iMouse",      "iDate",        "iChannel0",  "iChannel1", "iChannel2",
                                          "iChannel3",   "iChannelTime", "iSampleRate"};
    return std::ranges::count(names, name) > 0;
}

class PathWalker {
public:
    explicit PathWalker(std::span<const PropertyInfo> declared) : declared_(declared) {}

    std::vector<GivenProperty> given;

    void walk(const std::string& path, const Node& node) {
        const PropertyInfo* whole = find([&](const std::string& name) { return name == path; });
        if (node.is_object() && has_members(path, node, whole)) {
            node.for_each_member([&](const std::string& key, const Node& member) { walk(path + '.' + key, member); });
        } else if (whole != nullptr) {
            given.push_back({*whole, node});
        } else if (node.is_array() && starts_a_name(path + '[')) {
            for (size_t index = 0; index < node.size(); ++index) walk(fmt::format("{}[{}]", path, index), node[index]);
        } else if (!add_element(path, node) && !is_shadertoy_uniform(path)) {
            node.expect(!starts_a_name(path + '.'), "an object with its members");
            node.expect(!starts_a_name(path + '['), "a list of its elements");
            at_place(node.place(), [&] { find_property(declared_, path); });
        }
    }

private:
    template <class Test>
    const PropertyInfo* find(const Test& test) const {
        auto found = std::ranges::find_if(declared_, test, &PropertyInfo::name);
        if (found == declared_.end()) {
            found = std::ranges::find_if(declared_,
                                         [&](const PropertyInfo& it) { return std::ranges::any_of(it.aliases, test); });
        }
        return found != declared_.end() ? &*found : nullptr;
    }

    bool starts_a_name(const std::string& start) const {
        return find([&](const std::string& name) { return name.starts_with(start); }) != nullptr;
    }

    /// A uniform block takes either its members, or a buffer that is spelt out.
    bool has_members(const std::string& path, const Node& object, const PropertyInfo* whole) const {
        if (whole != nullptr && !is_buffer(whole->type)) return false;
        for (const char* key : {"floats", "ints", "transforms", "bytes"}) {
            if (whole != nullptr && object.find(key) && !starts_a_name(path + '.' + key)) return false;
        }
        return starts_a_name(path + '.');
    }

    /// For a path such as `weights[3]`. Returns whether it is one.
    bool add_element(const std::string& path, const Node& node) {
        const size_t bracket = path.rfind('[');
        if (bracket == std::string::npos || !path.ends_with(']')) return false;
        const PropertyInfo* array = find([&](const std::string& name) { return name == path.substr(0, bracket); });
        int index = -1;
        if (array == nullptr || is_resource(array->type) ||
            std::from_chars(&path[bracket + 1], &path.back(), index).ptr != &path.back())
            return false;
        if (index < 0 || index >= array->layout.elements)
            node.fail(fmt::format(R"(the last element of "{}" is number {})", array->name, array->layout.elements - 1));
        given.push_back({*array, node, array->layout.elements > 1 ? std::optional(index) : std::nullopt});
        return true;
    }

    std::span<const PropertyInfo> declared_;
};

}  // namespace

std::vector<GivenProperty> given_properties(const Node& table, std::span<const PropertyInfo> declared) {
    PathWalker walker(declared);
    table.for_each_member([&](const std::string& name, const Node& value) { walker.walk(name, value); });
    return std::move(walker.given);
}

}  // namespace tessera
