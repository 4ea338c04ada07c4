// What a frame's shaders do that the APIs leave open. Each value has a shadow, its taint, with a bit for each such
// cause that it depends on, and a cause counts once its bit reaches an output.
#pragma once

#include <atomic>
#include <mutex>

#include "raster/spirv/debug/whereabouts.h"

namespace tessera::spirv {

enum class UndefinedKind : uint8_t {
    uninitialised_read,
    index_out_of_range,
    outside_domain,
    reversed_smoothstep,
    divergent_derivative,
    data_race,
    large_sine,
    magnified_sine,
};

struct Cause {
    SourceLine line;
    UndefinedKind kind{};
    std::string what{};
    spv::ExecutionModel stage{};
    /// Whether every GPU gives some finite number there, so that a factor of zero makes it harmless.
    bool is_finite = false;

    auto operator<=>(const Cause&) const = default;  // NOLINT(modernize-use-nullptr): the 0 is the compiler's.
};

using Taint = uint32_t;

namespace taint {
/// A variable has this until it is written. Reading it turns that into a cause, with the line of the read.
inline constexpr Taint unset = 1U << 31;
/// These stand for the causes that have no bit in this round.
inline constexpr Taint other = 1U << 30, other_finite = 1U << 29;
inline constexpr size_t own_bits = 29;
}  // namespace taint

/// How often a cause reached an output, and where it first did.
struct Tally {
    uint64_t count = 0;
    InvocationId first{};
    /// A pixel counts when its target is done, and anything else with its command.
    std::optional<size_t> command{};
    std::string target{};
};

/// A taint has few bits, so a frame with more causes is run in several rounds. A cause's tally does not depend on which
/// others share its round.
class Ledger {
public:
    /// Any thread may call these three.
    Taint taint_of(const Cause& cause);
    Taint finite_bits() const { return finite_bits_; }
    void note_output(Taint taint, const InvocationId& id);

    /// Counts the invocations that were noted, each once.
    void end_command(size_t command);
    void count_pixel(Taint taint, Vec2i pixel, const std::string& target);
    /// Returns whether some cause still waits for a bit.
    bool end_round();
    /// Forgets all causes.
    void start_again();

    /// Those that reached an output.
    const std::map<Cause, Tally>& tallies() const { return tallies_; }

private:
    void count(Taint taint, const Tally& one);

    std::mutex mutex_;
    std::map<Cause, Taint> taints_;
    std::vector<const Cause*> with_bits_;
    std::atomic<Taint> finite_bits_ = taint::other_finite;
    bool is_short_of_bits_ = false;
    std::vector<std::pair<InvocationId, Taint>> outputs_;
    std::map<Cause, Tally> tallies_;
};

}  // namespace tessera::spirv
