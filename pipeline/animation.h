// Values that change with time. Each is a pure function of the time, so any frame can be rendered alone.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include <tessera/core/transform.h>

namespace tessera {

enum class Interpolation : uint8_t {
    step,
    linear,
    smooth,  ///< Eases in and out of each key.
    cubic,   ///< A Hermite spline through the keys' own tangents, as in glTF.
};

struct Keyframe {
    double time = 0;  ///< In seconds.
    Vec4f value{};
    Vec4f in_tangent{}, out_tangent{};  ///< Per second.
};

/// Before the first key and after the last, the value stays or, with `loop`, starts again.
class TESSERA_API Keyframes {
public:
    /// Throws unless there are keys, and their times increase.
    explicit Keyframes(std::vector<Keyframe> keys, Interpolation interpolation = Interpolation::linear,
                       bool loop = false);

    /// The same keys, played again every `period` seconds from 0 on.
    Keyframes repeated(double period) const;

    /// The same keys, with each value scaled and then moved.
    Keyframes mapped(Vec4f scale, Vec4f offset = {}) const;

    std::span<const Keyframe> keys() const { return *keys_; }
    /// After this many seconds it starts again. It is 0 if it does not.
    double period() const { return loop_period_; }

    Vec4f at(double time) const;
    /// Takes the values as quaternions, and turns the short way round at an even speed.
    Quaternion rotation_at(double time) const;

private:
    struct Span {
        const Keyframe &from, &to;
        float progress;
    };
    Span span_at(double time) const;

    std::shared_ptr<const std::vector<Keyframe>> keys_;  ///< Copies share them.
    Interpolation interpolation_;
    double loop_start_ = 0, loop_period_ = 0;
};

/// A float or a vector that is either constant or keyframed.
template <class T>
class Animated {
public:
    template <class... Parts>
    requires std::is_constructible_v<T, Parts...> &&(std::is_arithmetic_v<Parts>&&...)Animated(Parts... parts)
        : constant_(static_cast<float>(parts)...) {}
    Animated(const T& constant) : constant_(constant) {}
    Animated(Keyframes keys) : keys_(std::make_shared<const Keyframes>(std::move(keys))) {}

    /// Null if it is constant.
    const Keyframes* keyframes() const { return keys_.get(); }

    T at(double time) const {
        if (!keys_) return constant_;
        const Vec4f value = keys_->at(time);
        if constexpr (std::is_same_v<T, float>) {
            return value.x;
        } else if constexpr (std::is_same_v<T, Vec3f>) {
            return value.xyz();
        } else {
            return value;
        }
    }

private:
    T constant_{};
    std::shared_ptr<const Keyframes> keys_;
};

/// A rotation that is either constant or keyframed.
class TESSERA_API AnimatedRotation {
public:
    AnimatedRotation(Quaternion constant = {}) : constant_(constant) {}
    /// Keys of Euler angles can spin through whole turns, which keys of quaternions cannot.
    static AnimatedRotation of_angles(Keyframes degrees) { return {std::move(degrees), true}; }
    static AnimatedRotation of_quaternions(Keyframes quaternions) { return {std::move(quaternions), false}; }

    /// Null if it is constant.
    const Keyframes* keyframes() const { return keys_.get(); }
    Quaternion at(double time) const;

private:
    AnimatedRotation(Keyframes keys, bool angles)
        : keys_(std::make_shared<const Keyframes>(std::move(keys))), angles_(angles) {}

    Quaternion constant_;
    std::shared_ptr<const Keyframes> keys_;
    bool angles_ = false;
};

}  // namespace tessera
