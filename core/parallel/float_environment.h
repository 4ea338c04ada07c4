#pragma once

#include <cfenv>

namespace tessera {

/// While it lives, this thread rounds to nearest and keeps denormals, whatever the host program has chosen.
/// Every task holds one, and so does each exported function that computes with floats, but for the noise, which is
/// called from tasks.
class DefaultFloatEnvironment {
public:
    DefaultFloatEnvironment() {
        if (was_default_) return;
        fegetmode(&saved_);
        fesetmode(FE_DFL_MODE);
    }
    ~DefaultFloatEnvironment() {
        if (!was_default_ || !is_default()) fesetmode(was_default_ ? FE_DFL_MODE : &saved_);
    }

    DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
    DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

private:
    /// On x86, setting the mode takes longer than a sine, even if it changes nothing.
    static bool is_default() {
#if defined(__SSE2__)
        constexpr unsigned raised_flags = 0x3f, default_controls = 0x1f80;
        return (__builtin_ia32_stmxcsr() & ~raised_flags) == default_controls && std::fegetround() == FE_TONEAREST;
#else
        return false;
#endif
    }

    bool was_default_ = is_default();
    femode_t saved_{};
};

}  // namespace tessera
