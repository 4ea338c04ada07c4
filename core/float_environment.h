#pragma once

#include <cfenv>

namespace tessera {

/// While it lives, this thread rounds to nearest and keeps denormals, whatever the host program has chosen.
/// Every public entry point that computes with floats holds one, and so does every task.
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
