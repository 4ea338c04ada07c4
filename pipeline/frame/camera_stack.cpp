#include "pipeline/frame/camera_stack.h"

namespace tessera {
namespace {

bool viewports_overlap(const Vec4f& a, const Vec4f& b) {
    constexpr float slack = 1e-4f;  // So that thirds only touch.
    const auto overlap = [](float start, float size, float other_start, float other_size) {
        return std::min(start + size, other_start + other_size) - std::max(start, other_start) > slack;
    };
    return overlap(a.x, a.z, b.x, b.z) && overlap(a.y, a.w, b.y, b.w);
}

bool has_overlay(const std::vector<const Camera*>& cameras) {
    for (auto later = cameras.begin(); later != cameras.end(); ++later) {
        const auto lies_under = [&](const Camera* it) { return viewports_overlap(it->viewport, (*later)->viewport); };
        if ((*later)->clear != CameraClear::all && std::any_of(cameras.begin(), later, lies_under)) return true;
    }
    return false;
}

}  // namespace

std::map<std::string, CameraStack> CameraStack::all_of(const std::vector<Camera>& cameras) {
    std::map<std::string, std::vector<const Camera*>> by_destination;
    for (const Camera& camera : cameras) by_destination[camera.target].push_back(&camera);
    std::map<std::string, CameraStack> stacks;
    for (const auto& [destination, own] : by_destination) {
        if (has_overlay(own)) stacks.emplace(destination, CameraStack(own));
    }
    return stacks;
}

CameraStack::CameraStack(const std::vector<const Camera*>& cameras) : last_(cameras.back()) {
    for (const Camera::Extension& extension : last_->extensions) {
        const Identity identity = identity_of(extension);
        const auto has_it = [&](const Camera* it) {
            return std::ranges::count(it->extensions, identity, identity_of) > 0;
        };
        if (std::ranges::all_of(cameras, has_it)) shared_.insert(identity);
    }
}

}  // namespace tessera
