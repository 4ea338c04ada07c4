// What an animation's channel moves is named by a JSON pointer, as in KHR_animation_pointer.
#pragma once

#include <set>

#include "scenes/models/gltf/document.h"

namespace tessera::gltf {

/// A plain channel gets the pointer that means the same. It is empty if the channel moves nothing.
inline std::string pointer_of(const Members& target) {
    const std::string path = target.at("path").text();
    if (const Members extension = target.extension("KHR_animation_pointer")) return extension.at("pointer").text();
    const std::optional<int> node = target.reference("node");
    return node ? "/nodes/" + std::to_string(*node) + '/' + path : "";
}

/// All that any of a file's animations moves.
using AnimatedPointers = std::set<std::string>;

inline AnimatedPointers animated_pointers(const Document& document) {
    AnimatedPointers pointers;
    document.root().each("animations", [&](const Members& animation) {
        return animation.each("channels", [&](const Members& channel) {
            return pointers.insert(pointer_of(channel.at("target"))).second;
        });
    });
    return pointers;
}

}  // namespace tessera::gltf
