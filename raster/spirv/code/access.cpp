#include "raster/spirv/code/access.h"

#include <algorithm>
#include <optional>

namespace tessera::spirv {
namespace {

/// A sum of multiples of an invocation's ids, and a constant. Like the code's own integers, it wraps around.
struct Linear {
    using Factors = std::array<uint32_t, 4>;  ///< Of the global id's x and y, and the group's.

    Factors factors{};
    uint32_t constant = 0;

    Linear times(uint32_t factor) const { return Linear{}.plus(*this, factor); }
    Linear plus(const Linear& other, uint32_t factor) const {
        Linear sum = *this;
        for (size_t i = 0; i < factors.size(); ++i) sum.factors[i] += other.factors[i] * factor;
        sum.constant += other.constant * factor;
        return sum;
    }
    bool is_constant() const { return factors == Factors{}; }
    bool operator==(const Linear&) const = default;
};

/// The values that are such sums.
std::vector<std::optional<Linear>> linear_forms(const WideCode& code, const InvocationIds& ids) {
    std::vector<std::optional<Linear>> forms(code.operations.size());
    for (const Ref ref : code.order) {
        const Operation& operation = code.operations[ref];
        const std::optional<Linear>&a = forms[operation.operands[0]], &b = forms[operation.operands[1]];
        const std::array named{ids.global[0], ids.global[1], ids.group[0], ids.group[1]};
        if (const auto* id = std::ranges::find(named, ref); id != named.end()) {
            forms[ref].emplace().factors[id - named.begin()] = 1;
        } else if (operation.op == Op::constant) {
            forms[ref] = Linear{.constant = operation.immediate};
        } else if (a && b && (operation.op == Op::int_add || operation.op == Op::int_subtract)) {
            forms[ref] = a->plus(*b, operation.op == Op::int_add ? 1 : UINT32_MAX);
        } else if (a && b && b->is_constant() && (operation.op == Op::int_multiply || operation.op == Op::shift_left)) {
            forms[ref] = a->times(operation.op == Op::int_multiply ? b->constant : 1U << b->constant);
        }
    }
    return forms;
}

/// One load, store, atomic or use of an image.
struct Touch {
    bool writes = false;
    std::optional<Atomic> blind_atomic{};  ///< One whose result is not used.
    std::optional<Linear> address{}, x{}, y{};
};

bool accumulates(const std::vector<Touch>& touches) {
    const std::optional<Atomic> atomic = touches.front().blind_atomic;
    return atomic && atomic != Atomic::exchange && atomic != Atomic::compare_exchange &&
           std::ranges::all_of(touches, [&](const Touch& touch) { return touch.blind_atomic == atomic; });
}

bool keeps_to_own_pixel(const std::vector<Touch>& touches) {
    const Touch& first = touches.front();
    return first.x && first.y && first.x->factors == Linear::Factors{1, 0, 0, 0} &&
           first.y->factors == Linear::Factors{0, 1, 0, 0} &&
           std::ranges::all_of(touches, [&](const Touch& touch) { return touch.x == first.x && touch.y == first.y; });
}

/// Whether every address is one stride times the id, plus offsets that all lie within one stride.
bool keeps_to_own_element(const std::vector<Touch>& touches, size_t id) {
    if (!touches.front().address) return false;
    Linear::Factors only_id{};
    const uint32_t stride = only_id[id] = touches.front().address->factors[id];
    uint32_t lowest = UINT32_MAX, highest = 0;
    for (const Touch& touch : touches) {
        if (!touch.address || touch.address->factors != only_id) return false;
        lowest = std::min(lowest, touch.address->constant);
        highest = std::max(highest, touch.address->constant);
    }
    constexpr uint32_t longest_stride = 1024;  // Longer ones could wrap around onto another invocation's element.
    return stride >= 4 && stride <= longest_stride && highest - lowest <= stride - 4;
}

Access access_of(const std::vector<Touch>& touches) {
    if (std::ranges::none_of(touches, &Touch::writes)) return Access::reads;
    if (keeps_to_own_pixel(touches)) return Access::own_pixel;
    if (keeps_to_own_element(touches, 0)) return Access::own_column;
    if (keeps_to_own_element(touches, 2)) return Access::own_group;
    return accumulates(touches) ? Access::accumulates : Access::anywhere;
}

}  // namespace

std::map<uint16_t, Access> find_accesses(const WideCode& code, const InvocationIds& ids) {
    const std::vector<std::optional<Linear>> forms = linear_forms(code, ids);
    // An address that is out of range is replaced by one that reaches nothing, which cannot conflict.
    const auto address_of = [&](Ref ref, uint32_t offset) -> std::optional<Linear> {
        const Operation& operation = code.operations[ref];
        const Operation& otherwise = code.operations[operation.operands[2]];
        if (operation.op == Op::select && otherwise.op == Op::constant && otherwise.immediate == UINT32_MAX)
            ref = operation.operands[1];
        return forms[ref] ? std::optional(forms[ref]->plus({.constant = offset}, 1)) : std::nullopt;
    };
    const auto argument_of = [&](const Operation& call, uint32_t place) -> Ref {
        Ref ref = call.after;
        while (ref != 0 && code.operations[ref].immediate != place) ref = code.operations[ref].after;
        return code.operations[ref].operands[0];
    };
    std::vector<bool> has_result(code.operations.size());
    for (const Ref ref : code.order) {
        if (code.operations[ref].op == Op::result) has_result[code.operations[ref].after] = true;
    }

    std::map<uint16_t, std::vector<Touch>> touches;
    for (const Ref ref : code.order) {
        const Operation& operation = code.operations[ref];
        if (operation.op == Op::load || operation.op == Op::load_once || operation.op == Op::store) {
            touches[operation.region].push_back({.writes = operation.op == Op::store,
                                                 .address = address_of(operation.operands[0], operation.immediate)});
        } else if (operation.op == Op::call) {
            const Call& call = code.calls[operation.immediate];
            if (call.kind == Call::Kind::size || call.kind == Call::Kind::memory_size || call.tells_sink()) continue;
            Touch& touch = touches[operation.region].emplace_back(Touch{.writes = call.writes()});
            if (call.writes() && call.kind != Call::Kind::write && !has_result[ref]) touch.blind_atomic = call.atomic;
            if (call.kind == Call::Kind::memory_atomic) {
                touch.address = address_of(argument_of(operation, exchange::coordinates), 0);
            } else {
                touch.x = forms[argument_of(operation, exchange::coordinates)];
                touch.y = forms[argument_of(operation, exchange::coordinates + 1)];
            }
        }
    }
    std::map<uint16_t, Access> accesses;
    for (const auto& [region, list] : touches) accesses[region] = access_of(list);
    return accesses;
}

}  // namespace tessera::spirv
