#pragma once

#include <unordered_map>

#include <tessera/pipeline/object.h>

namespace tessera {

/// Finds the objects that `draw_object` means by a name, in a time that grows only with how many those are.
class ObjectNames {
public:
    /// The objects must outlive it, and their parents must exist.
    explicit ObjectNames(const std::vector<Object>& objects);

    /// In ascending order, the objects of that name, and the descendants of those among them that have no mesh.
    /// Throws if there are none.
    std::vector<size_t> find(const std::string& name) const;

private:
    const std::vector<Object>& objects_;
    std::unordered_map<std::string_view, std::vector<size_t>> by_name_;
    std::vector<std::vector<size_t>> children_;
};

}  // namespace tessera
