// Two invocations race if both use a word of memory, one of them writes it, they are not both atomic, and no barrier
// lies between them. A read may race with a write that comes later, so a first run of the frame only finds the words
// that are contested. In the next, the reads of those are tainted.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

namespace tessera::spirv {

class Races {
public:
    static constexpr uint32_t nobody = UINT32_MAX, several = UINT32_MAX - 1;

    /// One invocation at one time, or a summary of some.
    struct Users {
        uint32_t group = nobody;
        uint32_t barriers = 0;  ///< That it has passed. A summary keeps only those who have passed the most.
        uint32_t invocation = nobody;
    };

    struct Touch {
        enum class Kind : uint8_t { read, write, atomic };

        Kind kind{};
        size_t command = 0;
        const void* memory = nullptr;  ///< Null for a workgroup's own.
        uint64_t word = 0;
        Users user{};
        uint32_t value = 0, line = 0;
    };

    struct History {
        std::array<Users, 3> by_kind{};
        uint32_t value = 0, line = 0;  ///< Of the last write.
    };
    /// Those of the words that one command, or one workgroup, has touched.
    using Histories = std::map<std::pair<const void*, uint64_t>, std::vector<History>>;

    /// For the first run.
    void note(const Touch& touch, Histories& histories);
    bool has_any() const { return !contests_.empty(); }
    /// For the later ones: the line of a write that this races with.
    std::optional<uint32_t> rival_of(const Touch& touch) const;

private:
    struct Contest {
        uint32_t writer = nobody, line = 0;  ///< Between groups a group, and otherwise an invocation.
        bool writes_differ = false;
    };
    using Key = std::tuple<size_t, const void*, uint64_t, uint32_t, uint32_t>;

    static Key key_of(const Touch& touch, bool between_groups);

    std::map<Key, Contest> contests_;
};

}  // namespace tessera::spirv
