#pragma once

#include <cfenv>

namespace tessera {

/// While it lives, this thread rounds to nearest and keeps denormals, whatever the host program has chosen.
/// Every task holds one, and so does each exported function that computes with floats, but for `tiling_noise`, which is
/// called from tasks.
class DefaultFloatEnvironment {
public:
    DefaultFloatEnvironment() {
        fegetmode(&saved_);
        fesetmode(FE_DFL_MODE);
    }
    ~DefaultFloatEnvironment() { fesetmode(&saved_); }

    DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
    DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

private:
    femode_t saved_{};
};

}  // namespace tessera
