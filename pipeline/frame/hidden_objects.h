#pragma once

#include <tessera/pipeline/object.h>

namespace tessera {

/// Which objects are not visible at one moment, by their own word or an ancestor's.
class HiddenObjects {
public:
    /// `world_matrices` must have accepted the hierarchy.
    HiddenObjects(std::span<const Object> objects, double time) {
        const auto hides = [&](const Object& object) { return !(object.visible.at(time) > 0); };
        if (std::ranges::none_of(objects, hides)) return;
        states_.resize(objects.size());
        std::vector<size_t> chain;
        for (size_t first = 0; first < objects.size(); ++first) {
            for (std::optional<size_t> next = first; next && states_[*next] == unknown; next = objects[*next].parent)
                chain.push_back(*next);
            for (; !chain.empty(); chain.pop_back()) {
                const Object& object = objects[chain.back()];
                states_[chain.back()] = hides(object) || contains(object.parent) ? hidden : shown;
            }
        }
    }

    /// False for no object, and for one that is not in the hierarchy.
    bool contains(std::optional<size_t> index) const {
        return index && *index < states_.size() && states_[*index] == hidden;
    }

private:
    enum State : uint8_t { unknown, shown, hidden };

    std::vector<State> states_;  ///< Empty if all are shown.
};

}  // namespace tessera
