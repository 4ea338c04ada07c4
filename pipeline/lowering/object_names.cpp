#include "pipeline/lowering/object_names.h"

#include <cassert>
#include <set>

#include "core/support/spelling.h"

namespace tessera {

ObjectNames::ObjectNames(const std::vector<Object>& objects) : objects_(objects), children_(objects.size()) {
    for (size_t i = 0; i < objects.size(); ++i) {
        by_name_[objects[i].name].push_back(i);
        if (const std::optional<size_t> parent = objects[i].parent) {
            assert(*parent < objects.size());
            children_[*parent].push_back(i);
        }
    }
}

std::vector<size_t> ObjectNames::find(const std::string& name) const {
    const auto named = by_name_.find(name);
    if (named == by_name_.end()) {
        std::vector<std::string> known;
        for (const Object& object : objects_) {
            if (!object.name.empty()) known.push_back(object.name);
        }
        throw Error(unknown_name("object", name, known));
    }

    std::set<size_t> found(named->second.begin(), named->second.end()), opened;
    std::vector<size_t> to_open;
    std::ranges::copy_if(named->second, std::back_inserter(to_open),
                         [&](size_t i) { return !objects_[i].mesh && !objects_[i].procedural; });
    while (!to_open.empty()) {
        const size_t parent = to_open.back();
        to_open.pop_back();
        if (!opened.insert(parent).second) continue;
        found.insert(children_[parent].begin(), children_[parent].end());
        to_open.insert(to_open.end(), children_[parent].begin(), children_[parent].end());
    }
    return {found.begin(), found.end()};
}

}  // namespace tessera
