#include <fmt/core.h>

#include <tessera/pipeline/scene.h>

#include "core/parallel/float_environment.h"
#include "core/parallel/parallel.h"
#include "pipeline/lowering/visibility.h"

namespace tessera {

void Camera::remove_command_buffer(Event event, const std::shared_ptr<const CommandBuffer>& commands) {
    std::erase_if(extensions,
                  [&](const Extension& it) { return it.commands && it.commands == commands && it.event == event; });
}

void Camera::remove_feature(const std::shared_ptr<const Feature>& feature) {
    std::erase_if(extensions, [&](const Extension& it) { return it.feature && it.feature == feature; });
}

std::vector<Mat4f> world_matrices(const std::vector<Object>& objects, double time) {
    const DefaultFloatEnvironment environment;
    enum class Progress : uint8_t { untouched, waiting_for_parent, done };
    std::vector<Progress> progress(objects.size());
    std::vector<Mat4f> world(objects.size());
    parallel_ranges(objects.size(), objects_per_task, [&](size_t first, size_t end) {
        for (size_t i = first; i < end; ++i) {
            world[i] = objects[i].local_matrix(time);
            if (!objects[i].parent) progress[i] = Progress::done;
        }
    });
    std::vector<size_t> chain;  // Not recursion, since a hierarchy may be as deep as it likes.
    for (size_t first = 0; first < objects.size(); ++first) {
        for (std::optional<size_t> next = first; next && progress[*next] != Progress::done;
             next = objects[*next].parent) {
            const Object& object = objects[*next];
            if (progress[*next] == Progress::waiting_for_parent) {
                throw Error(object.place, fmt::format(R"(the object "{}" is its own ancestor)", object.name));
            }
            if (object.parent && *object.parent >= objects.size()) {
                throw Error(object.place, fmt::format(R"(the parent of the object "{}" does not exist)", object.name));
            }
            progress[*next] = Progress::waiting_for_parent;
            chain.push_back(*next);
        }
        for (; !chain.empty(); chain.pop_back()) {
            world[chain.back()] = world[*objects[chain.back()].parent] * world[chain.back()];
            progress[chain.back()] = Progress::done;
        }
    }
    return world;
}

}  // namespace tessera
