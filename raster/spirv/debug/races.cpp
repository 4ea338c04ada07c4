#include "raster/spirv/debug/races.h"

namespace tessera::spirv {
namespace {

using TouchKind = Races::Touch::Kind;

void join(uint32_t& all, uint32_t one) { all = all == Races::nobody || all == one ? one : Races::several; }

bool are_unordered(const Races::Users& earlier, const Races::Users& now) {
    if (earlier.group == Races::nobody) return false;
    return earlier.group != now.group || (earlier.barriers == now.barriers && earlier.invocation != now.invocation);
}

}  // namespace

Races::Key Races::key_of(const Touch& touch, bool between_groups) {
    return {touch.command, touch.memory, touch.word, between_groups ? several : touch.user.group,
            between_groups ? 0 : touch.user.barriers};
}

void Races::note(const Touch& touch, Histories& histories) {
    constexpr uint64_t words_per_page = 256;
    History& history = histories.try_emplace({touch.memory, touch.word / words_per_page}, words_per_page)
                           .first->second[touch.word % words_per_page];
    for (const TouchKind kind : {TouchKind::read, TouchKind::write, TouchKind::atomic}) {
        const Users& earlier = history.by_kind[static_cast<size_t>(kind)];
        // Invocations that all write the same value leave nothing open.
        const bool is_harmless = kind == touch.kind && (kind != TouchKind::write || touch.value == history.value);
        if (is_harmless || !are_unordered(earlier, touch.user)) continue;
        const bool between_groups = earlier.group != touch.user.group;
        Contest& contest = contests_[key_of(touch, between_groups)];
        if (contest.writer == nobody) contest.line = kind != TouchKind::read ? history.line : touch.line;
        if (kind != TouchKind::read) join(contest.writer, between_groups ? earlier.group : earlier.invocation);
        if (touch.kind != TouchKind::read)
            join(contest.writer, between_groups ? touch.user.group : touch.user.invocation);
        contest.writes_differ = contest.writes_differ || (kind != TouchKind::read && touch.kind != TouchKind::read);
    }

    Users& users = history.by_kind[static_cast<size_t>(touch.kind)];
    if (users.barriers != touch.user.barriers) users = {users.group, touch.user.barriers};
    join(users.group, touch.user.group);
    join(users.invocation, touch.user.invocation);
    if (touch.kind == TouchKind::read) return;
    history.value = touch.value;
    history.line = touch.line;
}

std::optional<uint32_t> Races::rival_of(const Touch& touch) const {
    for (const bool between_groups : {false, true}) {
        const auto found = contests_.find(key_of(touch, between_groups));
        if (found == contests_.end()) continue;
        const Contest& contest = found->second;
        const uint32_t own = between_groups ? touch.user.group : touch.user.invocation;
        if (touch.kind == TouchKind::read ? contest.writer != own
                                          : touch.kind == TouchKind::write && contest.writes_differ)
            return contest.line;
    }
    return std::nullopt;
}

}  // namespace tessera::spirv
