#pragma once

#include <unordered_map>

#define ASMJIT_STATIC
#include <asmjit/x86.h>

#include "raster/spirv/run/machine.h"

namespace tessera::spirv {

namespace x86 = asmjit::x86;

/// The registers that hold where each Area starts. Calls leave them as they are.
inline constexpr x86::Gpq area_registers[area_count] = {x86::rbx, x86::rbp, x86::r12, x86::r13, x86::r14};

/// As much of a word as one vector register holds: all of it with AVX-512, and a half with AVX2.
struct Piece {
    Location location;
    int part = 0;

    uint64_t key() const { return uint64_t{location.index} << 8 | static_cast<uint64_t>(location.area) << 4 | part; }
};

/// The vector registers, as a cache of words in memory. A result stays in its register, and is written to its place
/// only if it is still needed when it has to leave. The one to leave is that whose next use is furthest off.
class RegisterCache {
public:
    static constexpr uint32_t never = UINT32_MAX;

    RegisterCache(x86::Assembler& assembler, bool has_avx512)
        : assembler_(assembler), has_avx512_(has_avx512), entries_((has_avx512 ? 32 : 16) - spare_count) {}

    int parts() const { return has_avx512_ ? 1 : 2; }
    /// One of two that hold nothing from one step to the next.
    x86::Vec spare(int index) const { return vector(entries_.size() + index); }

    x86::Mem memory(Piece piece) const {
        const size_t offset = piece.location.index * word_bytes + piece.part * word_bytes / 2;
        return x86::ptr(area_registers[static_cast<int>(piece.location.area)], static_cast<int32_t>(offset));
    }

    /// Its register, or else its place in memory.
    asmjit::Operand find(Piece piece) const {
        for (size_t index = 0; index < entries_.size(); ++index) {
            if (entries_[index].holds(piece)) return vector(index);
        }
        return memory(piece);
    }

    /// Notes when it is read next. Its register, if it has one, keeps the value until `take` is called.
    void note_use(Piece piece, uint32_t next_use, bool is_last) {
        for (Entry& entry : entries_) {
            if (!entry.holds(piece)) continue;
            entry.next_use = next_use;
            if (is_last) entry = {};
        }
    }

    /// A register for a new value of this piece.
    x86::Vec take(Piece piece, uint32_t next_use) {
        note_use(piece, never, true);
        const auto victim = std::ranges::max_element(entries_, {}, [](const Entry& entry) {
            return std::tuple(!entry.is_used, entry.next_use, !entry.is_dirty);
        });
        write_back(*victim);
        *victim = {piece, next_use, true, true};
        return vector(victim - entries_.begin());
    }

    /// Afterwards memory holds every value that is still needed.
    void write_all_back() {
        for (Entry& entry : entries_) {
            write_back(entry);
            entry.next_use = never;
        }
    }

    /// For where the registers may hold something else: after a call, and where two ways through the code meet.
    void forget_all() {
        write_all_back();
        std::ranges::fill(entries_, Entry{});
    }

private:
    static constexpr size_t spare_count = 2;

    struct Entry {
        Piece piece{};
        uint32_t next_use = never;
        bool is_used = false, is_dirty = false;

        bool holds(Piece wanted) const { return is_used && piece.key() == wanted.key(); }
    };

    x86::Vec vector(size_t index) const {
        const auto id = static_cast<uint32_t>(index);
        return has_avx512_ ? x86::Vec(x86::zmm(id)) : x86::Vec(x86::ymm(id));
    }

    void write_back(Entry& entry) {
        if (std::exchange(entry.is_dirty, false))
            assembler_.vmovaps(memory(entry.piece), vector(&entry - entries_.data()));
    }

    x86::Assembler& assembler_;
    bool has_avx512_;
    std::vector<Entry> entries_;
};

}  // namespace tessera::spirv
