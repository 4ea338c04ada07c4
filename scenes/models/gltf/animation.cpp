#include "scenes/models/gltf/animation.h"

#include <fmt/core.h>

namespace tessera {
namespace {

using Path = ModelAnimation::Path;

/// A sampler's keys. Its output holds a row of numbers for each key or, for a spline, three rows.
class Track {
public:
    Track(const GltfDocument& document, const tinygltf::AnimationSampler& sampler)
        : times_(document.floats(sampler.input).values), values_(document.floats(sampler.output).values) {
        if (sampler.interpolation == "STEP") interpolation_ = Interpolation::step;
        if (sampler.interpolation == "CUBICSPLINE") interpolation_ = Interpolation::cubic;
        if (interpolation_ == Interpolation::linear && sampler.interpolation != "LINEAR")
            throw Error(fmt::format(R"(there is no interpolation "{}")", sampler.interpolation));
        if (times_.empty()) throw Error("a sampler has no keys");
    }

    double end() const { return times_.back(); }

    /// Takes `count` numbers from `first` on, of rows that are `width` long.
    Keyframes keys(size_t width, size_t first, size_t count) const {
        const size_t rows = interpolation_ == Interpolation::cubic ? 3 : 1;
        if (values_.size() != times_.size() * rows * width) {
            throw Error(fmt::format("a sampler with {} keys needs {} numbers, but has {}", times_.size(),
                                    times_.size() * rows * width, values_.size()));
        }
        const auto row = [&](size_t index) {
            Vec4f value;
            for (size_t c = 0; c < count; ++c) value[static_cast<int>(c)] = values_[index * width + first + c];
            return value;
        };
        std::vector<Keyframe> keys;
        for (size_t i = 0; i < times_.size(); ++i) {
            // Exporters repeat a time to make a jump. The later value then starts just after it.
            const double time =
                i > 0 && times_[i] == times_[i - 1] ? keys.back().time + 1e-9 * (1 + std::abs(times_[i])) : times_[i];
            keys.push_back(rows == 3 ? Keyframe{time, row(3 * i + 1), row(3 * i), row(3 * i + 2)}
                                     : Keyframe{time, row(i)});
        }
        return Keyframes(std::move(keys), interpolation_);
    }

private:
    std::vector<float> times_, values_;
    Interpolation interpolation_ = Interpolation::linear;
};

}  // namespace

std::shared_ptr<const Deformation> deformation_of(const GltfDocument& document, const tinygltf::Primitive& primitive) {
    Deformation deformation;
    for (const std::map<std::string, int>& target : primitive.targets) {
        deformation.morph_targets.push_back(
            {document.attribute(target, "POSITION"), document.attribute(target, "NORMAL"),
             document.attribute(target, "TANGENT"), document.attribute(target, "COLOR_0"),
             document.attribute(target, "TEXCOORD_0"), document.attribute(target, "TEXCOORD_1")});
    }
    for (int set = 0; primitive.attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
        deformation.influences.push_back({document.attribute(primitive.attributes, fmt::format("JOINTS_{}", set)),
                                          document.attribute(primitive.attributes, fmt::format("WEIGHTS_{}", set))});
    }
    if (deformation.morph_targets.empty() && deformation.influences.empty()) return nullptr;
    return std::make_shared<const Deformation>(std::move(deformation));
}

std::vector<Joint> joints_of(const GltfDocument& document, int skin, std::span<const NodeObjects> nodes) {
    const tinygltf::Skin& source = document.entry(document.model().skins, skin, "skins");
    return at_place(document.place("skins", skin), [&] {
        const bool has_matrices = source.inverseBindMatrices >= 0;
        const std::vector<float> numbers =
            has_matrices ? document.floats(source.inverseBindMatrices).values : std::vector<float>();
        if (has_matrices && numbers.size() < source.joints.size() * 16)
            throw Error("it has fewer inverse bind matrices than joints");
        std::vector<Joint> joints;
        for (const int node : source.joints) {
            document.entry(document.model().nodes, node, "nodes");
            if (!nodes[node].own) throw Error(fmt::format("its joint, node {}, is not in the scene", node));
            Mat4f matrix;
            for (int i = 0; has_matrices && i < 16; ++i) matrix.column[i / 4][i % 4] = numbers[joints.size() * 16 + i];
            joints.push_back({*nodes[node].own, matrix});
        }
        return joints;
    });
}

ModelAnimation animation_of(const GltfDocument& document, const tinygltf::Animation& source,
                            std::span<const NodeObjects> nodes, std::span<const Object> objects) {
    ModelAnimation animation{source.name};
    for (const tinygltf::AnimationChannel& channel : source.channels) {
        if (channel.target_node < 0) continue;  // An extension's.
        document.entry(document.model().nodes, channel.target_node, "nodes");
        const NodeObjects& node = nodes[channel.target_node];
        const Track track(document, document.entry(source.samplers, channel.sampler, "samplers"));
        animation.duration = std::max(animation.duration, track.end());
        if (!node.own) continue;

        const std::string& path = channel.target_path;
        if (path == "translation") animation.channels.push_back({*node.own, Path::position, track.keys(3, 0, 3)});
        if (path == "rotation") animation.channels.push_back({*node.own, Path::rotation, track.keys(4, 0, 4)});
        if (path == "scale") animation.channels.push_back({*node.own, Path::scale, track.keys(3, 0, 3)});
        for (size_t part = *node.own + 1; path == "weights" && part <= *node.own + node.part_count; ++part) {
            const size_t count = objects[part].morph_weights.size();
            for (size_t i = 0; i < count; ++i)
                animation.channels.push_back({part, Path::morph_weight, track.keys(count, i, 1), i});
        }
    }
    return animation;
}

}  // namespace tessera
