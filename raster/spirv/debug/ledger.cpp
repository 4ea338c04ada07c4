#include "raster/spirv/debug/ledger.h"

#include <algorithm>

namespace tessera::spirv {
namespace {

Taint taint_without_bit(const Cause& cause) { return cause.is_finite ? taint::other_finite : taint::other; }

}  // namespace

Taint Ledger::taint_of(const Cause& cause) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = taints_.find(cause); known != taints_.end()) return known->second;
    if (with_bits_.size() == taint::own_bits) {
        is_short_of_bits_ = true;
        return taint_without_bit(cause);
    }
    const Taint bit = 1U << with_bits_.size();
    with_bits_.push_back(&taints_.emplace(cause, bit).first->first);
    if (cause.is_finite) finite_bits_ |= bit;
    return bit;
}

void Ledger::note_output(Taint taint, const InvocationId& id) {
    const std::scoped_lock lock(mutex_);
    outputs_.emplace_back(id, taint);
}

void Ledger::end_command(size_t command) {
    // As pixels are counted: x changes fastest.
    std::ranges::sort(outputs_, {}, [](const auto& it) { return std::array{it.first[2], it.first[1], it.first[0]}; });
    for (size_t next = 0; next < outputs_.size();) {
        const InvocationId id = outputs_[next].first;
        Taint all = 0;
        for (; next < outputs_.size() && outputs_[next].first == id; ++next) all |= outputs_[next].second;
        count(all, {1, id, command});
    }
    outputs_.clear();
}

void Ledger::count_pixel(Taint taint, Vec2i pixel, const std::string& target) {
    count(taint, {1, {static_cast<uint32_t>(pixel.x), static_cast<uint32_t>(pixel.y)}, {}, target});
}

void Ledger::count(Taint taint, const Tally& one) {
    for (size_t bit = 0; bit < with_bits_.size(); ++bit) {
        if ((taint >> bit & 1) == 0) continue;
        const auto [tally, is_new] = tallies_.try_emplace(*with_bits_[bit], one);
        if (!is_new) ++tally->second.count;
    }
}

bool Ledger::end_round() {
    for (auto& [cause, taint] : taints_) taint = taint_without_bit(cause);
    with_bits_.clear();
    finite_bits_ = taint::other_finite;
    return std::exchange(is_short_of_bits_, false);
}

void Ledger::start_again() {
    end_round();
    taints_.clear();
    tallies_.clear();
}

}  // namespace tessera::spirv
