#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <tessera/core/error.h>
#include <tessera/core/host_math.h>
#include <tessera/pipeline/animation.h>

#include "core/parallel/float_environment.h"

namespace tessera {
namespace {

using Vec4d = Vector<double, 4>;

/// Spherical interpolation (Shoemake, 1985).
Vec4f slerp(Vec4d from, Vec4d to, double t) {
    from = normalize(from);
    to = normalize(dot(from, to) < 0 ? -to : to);
    const double angle = 2 * host::atan2_degrees(length(to - from), length(to + from));
    if (angle == 0) return from;
    return (from * host::sin_degrees((1 - t) * angle) + to * host::sin_degrees(t * angle)) / host::sin_degrees(angle);
}

}  // namespace

Keyframes::Keyframes(std::vector<Keyframe> keys, Interpolation interpolation, bool loop)
    : interpolation_(interpolation) {
    if (keys.empty()) throw Error("there must be at least one keyframe");
    for (size_t i = 0; i < keys.size(); ++i) {
        if (!std::isfinite(keys[i].time) || (i > 0 && keys[i].time <= keys[i - 1].time)) {
            throw Error(fmt::format("the keyframes' times must increase, but number {} is at {}", i, keys[i].time));
        }
    }
    loop_start_ = keys.front().time;
    if (loop) loop_period_ = keys.back().time - loop_start_;
    keys_ = std::make_shared<const std::vector<Keyframe>>(std::move(keys));
}

Keyframes Keyframes::repeated(double period) const {
    Keyframes copy = *this;
    copy.loop_start_ = 0;
    copy.loop_period_ = period;
    return copy;
}

Keyframes Keyframes::mapped(Vec4f scale, Vec4f offset) const {
    const DefaultFloatEnvironment environment;
    std::vector<Keyframe> keys = *keys_;
    for (Keyframe& key : keys)
        key = {key.time, key.value * scale + offset, key.in_tangent * scale, key.out_tangent * scale};
    Keyframes copy = *this;
    copy.keys_ = std::make_shared<const std::vector<Keyframe>>(std::move(keys));
    return copy;
}

Keyframes::Span Keyframes::span_at(double time) const {
    if (loop_period_ > 0) time -= std::floor((time - loop_start_) / loop_period_) * loop_period_;
    const auto next = std::ranges::upper_bound(*keys_, time, {}, &Keyframe::time);
    if (next == keys_->begin()) return {*next, *next, 0};
    const Keyframe& from = *std::prev(next);
    if (next == keys_->end() || interpolation_ == Interpolation::step) return {from, from, 0};
    const auto t = static_cast<float>((time - from.time) / (next->time - from.time));
    return {from, *next, interpolation_ == Interpolation::smooth ? t * t * (3 - 2 * t) : t};
}

Vec4f Keyframes::at(double time) const {
    const DefaultFloatEnvironment environment;
    const auto [from, to, t] = span_at(time);
    const Vec4f change = to.value - from.value;
    if (interpolation_ != Interpolation::cubic) return from.value + change * t;
    const auto duration = static_cast<float>(to.time - from.time);
    return from.value + change * (t * t * (3 - 2 * t)) +
           (from.out_tangent * (1 - t) - to.in_tangent * t) * (duration * t * (1 - t));
}

Quaternion Keyframes::rotation_at(double time) const {
    const DefaultFloatEnvironment environment;
    const auto [from, to, t] = span_at(time);
    const Vec4f q = interpolation_ == Interpolation::cubic ? normalize(at(time)) : slerp(from.value, to.value, t);
    return {q.x, q.y, q.z, q.w};
}

Quaternion AnimatedRotation::at(double time) const {
    if (!keys_) return constant_;
    return angles_ ? euler_rotation(keys_->at(time).xyz()) : keys_->rotation_at(time);
}

}  // namespace tessera
