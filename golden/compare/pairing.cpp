#include "golden/compare/pairing.h"

#include <bit>
#include <numeric>

#include "core/parallel/parallel.h"

namespace tessera {
namespace {

struct Likeness {
    double cost = HUGE_VAL;
    Faults faults{};  ///< With which it fits best.
    bool is_related = false;
};

/// A capture may be flipped or have reversed depth, and must still find its pass.
Likeness likeness_of(const Thumbnail& our, const Thumbnail& their) {
    const auto can_be = [](const Thumbnail& image, const Thumbnail& other) {
        return is_color(other.content()) || other.content() == image.content() ||
               (is_color(image.content()) && image.has_one_channel());
    };
    Likeness best;
    if (our.size() != their.size() || !can_be(our, their) || !can_be(their, our)) return best;
    const bool may_reverse = our.has_one_channel() && their.has_one_channel() && our.content() != Content::stencil;
    for (int ways = 0; ways < (may_reverse ? 8 : 4); ++ways) {
        const Faults faults{.flips_y = (ways & 1) != 0, .flips_x = (ways & 2) != 0, .reverses_depth = (ways & 4) != 0};
        const Thumbnail::Unlikeness unlike = our.unlike(their, faults);
        // Of equals, it takes the plainest reading, and depth for depth.
        const double doubt = 1e-6 * std::popcount(static_cast<unsigned>(ways)) +
                             (our.content() != their.content() ? 1e-5 : 0) +
                             (faults.reverses_depth && our.content() != Content::depth ? 0.05 : 0);
        if (unlike.total() + doubt < best.cost)
            best = {unlike.total() + doubt, faults, unlike.pattern < 0.6 || unlike.share_off < 0.5};
    }
    return best;
}

class Matchmaker {
public:
    explicit Matchmaker(const Pairing& pairing)
        : pairing_(pairing),
          likenesses_(pairing.theirs.size(), std::vector<Likeness>(pairing.ours.size())),
          partners_(pairing.theirs.size()),
          is_taken_(pairing.ours.size()) {
        parallel_for(likenesses_.size(), [&](size_t their, int) {
            for (size_t our = 0; our < pairing.ours.size(); ++our) {
                if (pairing.allows(our, their))
                    likenesses_[their][our] = likeness_of(pairing.ours[our], pairing.theirs[their]);
            }
        });
    }

    std::vector<std::optional<size_t>> run() {
        std::vector<size_t> waiting(partners_.size());
        std::iota(waiting.begin(), waiting.end(), 0);
        std::ranges::stable_sort(waiting, {}, [&](size_t their) {
            const std::vector<size_t> best = candidates(their);
            return std::pair(!pairing_.is_forced[their], best.empty() ? HUGE_VAL : likenesses_[their][best[0]].cost);
        });
        // Those that are right choose first, so that a wrong one cannot take their place.
        std::erase_if(waiting, [&](size_t their) { return take_match(their); });
        for (const size_t their : waiting) take_nearest(their);
        return partners_;
    }

private:
    /// The likeliest first, and of equals the earliest.
    std::vector<size_t> candidates(size_t their) const {
        const std::vector<Likeness>& row = likenesses_[their];
        std::vector<size_t> ours;
        for (size_t our = 0; our < row.size(); ++our) {
            if (pairing_.is_forced[their] ? pairing_.allows(our, their) : row[our].is_related) ours.push_back(our);
        }
        std::ranges::stable_sort(ours, {}, [&](size_t our) { return row[our].cost; });
        return ours;
    }

    void take(size_t our, size_t their) {
        partners_[their] = our;
        is_taken_[our] = true;
    }

    /// A small draw may leave no mark on a thumbnail, so all that are nearly as likely are compared in full.
    std::optional<size_t> matching(size_t their, bool among_taken) const {
        constexpr size_t most_tried = 12;
        const std::vector<size_t> ours = candidates(their);
        size_t tried = 0;
        for (const size_t our : ours) {
            if (is_taken_[our] != among_taken) continue;
            if (likenesses_[their][our].cost > likenesses_[their][ours[0]].cost + 0.02 || ++tried > most_tried) break;
            if (pairing_.match(our, their, likenesses_[their][our].faults)) return our;
        }
        return std::nullopt;
    }

    bool take_match(size_t their) {
        const std::optional<size_t> our = matching(their, false);
        if (our) take(*our, their);
        return our.has_value();
    }

    /// The next image of the frame that is like this one, as the same target is after another pass.
    std::optional<size_t> successor_of(size_t our, size_t their) const {
        for (size_t next = our + 1; next < is_taken_.size(); ++next) {
            if (likenesses_[their][next].is_related && pairing_.ours[next].content() == pairing_.ours[our].content())
                return is_taken_[next] ? std::nullopt : std::optional(next);
        }
        return std::nullopt;
    }

    /// A pass that draws too faintly looks more like the one before it. But it differs from that only where it draws.
    bool is_weak_form_of(size_t next, size_t our, size_t their) const {
        const Thumbnail &before = pairing_.ours[our], &after = pairing_.ours[next], &found = pairing_.theirs[their];
        const Faults& faults = likenesses_[their][our].faults;
        const std::vector<bool> drawn = before.differences(after), changed = before.differences(found, faults);
        size_t inside = 0, outside = 0;
        for (size_t i = 0; i < drawn.size(); ++i) (drawn[i] ? inside : outside) += changed[i] ? 1 : 0;
        const auto drawn_count = static_cast<size_t>(std::ranges::count(drawn, true));
        return 10 * outside <= inside && 2 * inside > drawn_count && 10 * drawn_count < 9 * drawn.size();
    }

    void take_nearest(size_t their) {
        // A second copy of an image is either that, or a pass that has drawn nothing.
        if (const std::optional<size_t> twin = matching(their, true))
            return take(successor_of(*twin, their).value_or(*twin), their);
        const std::vector<size_t> ours = candidates(their);
        if (ours.empty()) return;
        const auto free = std::ranges::find_if(ours, [&](size_t our) { return !is_taken_[our]; });
        const size_t our = free != ours.end() ? *free : ours[0];
        const std::optional<size_t> next = successor_of(our, their);
        take(next && is_weak_form_of(*next, our, their) ? *next : our, their);
    }

    const Pairing& pairing_;
    std::vector<std::vector<Likeness>> likenesses_;  ///< Of each of theirs to each of ours.
    std::vector<std::optional<size_t>> partners_;
    std::vector<bool> is_taken_;
};

}  // namespace

std::vector<std::optional<size_t>> pair_by_content(const Pairing& pairing) { return Matchmaker(pairing).run(); }

}  // namespace tessera
