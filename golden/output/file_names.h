#pragma once

#include <string>

#include <tessera/core/format.h>

namespace tessera {

/// A user's name as a part of a file's: what is no letter, digit, dash or dot in ASCII becomes an underscore.
inline std::string safe_file_name(std::string name) {
    constexpr size_t longest = 80;
    for (char& c : name) {
        const bool plain =
            (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' || c == '.';
        if (!plain) c = '_';
    }
    return name.substr(0, longest);
}

/// Whether an 8-bit PNG loses nothing of it. All else is kept as EXR.
inline bool fits_png(Format format) {
    return info(format).kind == NumberKind::normalized && info(format).channel_bits[0] == 8;
}

}  // namespace tessera
