#include "pipeline/lowering/frame_names.h"

#include <cassert>

#include <fmt/core.h>

#include "core/support/spelling.h"

namespace tessera {

void FrameNames::check_is_free(const std::string& name) const {
    if (name.empty()) throw Error("a target needs a name");
    if (is_target(name) || name == target::active) throw Error(fmt::format(R"(there is already a target "{}")", name));
}

void FrameNames::add_target(const std::string& name, Target target) {
    assert(!is_target(name) && target.texture.image);
    targets_.emplace(name, std::move(target));
    globals_.erase(name);
    removed_.erase(name);
    every_target_name_.insert(name);
    ++version_;
}

FrameNames::Target FrameNames::remove_target(const std::string& name) {
    assert(is_target(name));
    removed_.insert(name);
    ++version_;
    return targets_.extract(name).mapped();
}

void FrameNames::set_global(const std::string& name, Value value) {
    if (const auto* other = std::get_if<std::string>(&value)) {
        // A target is referred to by name, so that using it after its release is noticed.
        const std::string own_name = canonical(*other).name;
        if (is_target(own_name)) {
            value = own_name;
            every_target_name_.insert(name);
        } else if (const std::shared_ptr<Buffer> named_buffer = buffer(own_name)) {
            value = named_buffer;
        } else {
            value = globals_.contains(own_name) ? globals_.at(own_name) : Value(texture(own_name));
        }
    }
    globals_.insert_or_assign(name, std::move(value));
    ++version_;
}

void FrameNames::remove_globals_of_removed_targets() {
    version_ += std::erase_if(globals_, [&](const auto& global) {
        const auto* name = std::get_if<std::string>(&global.second);
        return name != nullptr && removed_.contains(*name);
    });
}

std::optional<Value> FrameNames::global(const std::string& name) const {
    if (const auto found = globals_.find(name); found != globals_.end()) return found->second;
    return is_target(name) ? std::optional<Value>(name) : std::nullopt;
}

std::shared_ptr<Buffer> FrameNames::buffer(const std::string& name) const {
    if (const auto global = globals_.find(name); global != globals_.end()) {
        const auto* held = std::get_if<std::shared_ptr<Buffer>>(&global->second);
        if (held != nullptr) return *held;
    }
    const auto found = scene_.buffers.find(name);
    return found != scene_.buffers.end() ? found->second : nullptr;
}

std::vector<std::string> FrameNames::every_name() const {
    std::set<std::string> names = every_target_name_;
    for (const auto& entry : scene_.buffers) names.insert(entry.first);
    return {names.begin(), names.end()};
}

TargetRef FrameNames::canonical(const TargetRef& ref) const {
    if (ref.name == target::active) {
        if (!active_) throw Error(R"(no colour target is bound, so "current_active" names nothing)");
        return *active_;
    }
    const auto global = globals_.find(ref.name);
    if (is_target(ref.name) || global == globals_.end()) return ref;
    const auto* named = std::get_if<std::string>(&global->second);
    return named != nullptr ? TargetRef(*named, ref.part) : ref;
}

const FrameNames::Target& FrameNames::target(const std::string& name) const {
    const std::string own_name = canonical(name).name;
    const auto found = targets_.find(own_name);
    if (found == targets_.end()) fail_unknown(own_name);
    return found->second;
}

const TextureBinding& FrameNames::texture(const std::string& name) const {
    const std::string own_name = canonical(name).name;
    if (!is_target(own_name)) {
        const auto global = globals_.find(own_name);
        if (global != globals_.end() && std::holds_alternative<TextureBinding>(global->second))
            return std::get<TextureBinding>(global->second);
        if (const auto found = scene_.textures.find(own_name); found != scene_.textures.end()) return found->second;
    }
    return target(own_name).texture;
}

void FrameNames::fail_unknown(const std::string& name) const {
    if (removed_.contains(name)) throw Error(fmt::format(R"(the temporary "{}" has been released)", name));
    if (name == target::camera || name == target::camera_depth)
        throw Error(fmt::format(R"("{}" needs a camera)", name));
    if (scene_.textures.contains(name))
        throw Error(fmt::format(R"("{}" is a texture, which cannot be drawn to)", name));
    throw Error(unknown_name("target", name, keys_of(targets_)));
}

}  // namespace tessera
