// Which of a frame's images each image of a capture is meant to be.
#pragma once

#include <functional>

#include "golden/compare/thumbnail.h"

namespace tessera {

struct Pairing {
    std::vector<Thumbnail> ours, theirs;  ///< Ours are in the order of the frame.
    /// Whether one of ours may be chosen for one of theirs.
    std::function<bool(size_t our, size_t their)> allows;
    /// For each of theirs, whether it must take one of those, however unlike it is.
    std::vector<bool> is_forced;
    /// Compares them in full, without the flips and the reversed depth with which they fit best.
    std::function<bool(size_t our, size_t their, const Faults& faults)> match;
};

/// For each of theirs, one of ours, or none if it resembles none. Two share one only if they are copies of it.
std::vector<std::optional<size_t>> pair_by_content(const Pairing& pairing);

}  // namespace tessera
