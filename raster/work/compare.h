#pragma once

#include <tessera/core/wide.h>
#include <tessera/raster/state.h>

namespace tessera {
inline namespace TESSERA_ISA {

/// The comparison of the depth test, the stencil test and comparison sampling.
template <class T>
TESSERA_INLINE auto compare(Compare how, const T& incoming, const T& stored) {
    if (how == Compare::less_equal) [[likely]]
        return incoming <= stored;
    const auto always = T{} == T{};
    switch (how) {
        case Compare::never: return !always;
        case Compare::less: return incoming < stored;
        case Compare::equal: return incoming == stored;
        case Compare::greater: return incoming > stored;
        case Compare::not_equal: return incoming != stored;
        case Compare::greater_equal: return incoming >= stored;
        default: return always;
    }
}

}  // namespace TESSERA_ISA
}  // namespace tessera
