#include "core/parallel/float_environment.h"
#include "core/support/file.h"
#include "scenes/models/importers.h"

namespace tessera {

bool is_model_file(const std::filesystem::path& path) {
    const std::string extension = extension_of(path);
    return extension == ".gltf" || extension == ".glb" || extension == ".obj";
}

Model load_model(const std::filesystem::path& path, const Registry& registry, const ModelOptions& options) {
    MemoryBudget budget(options.max_memory);
    TextureFiles textures(budget);
    return import_model(path, {registry, options, budget, textures});
}

Model import_model(const std::filesystem::path& path, const Import& context) {
    const DefaultFloatEnvironment environment;
    return at_place({path.string()}, [&] {
        if (!is_model_file(path)) throw Error("a model's name must end in .gltf, .glb or .obj");
        return extension_of(path) == ".obj" ? import_obj(path, context) : import_gltf(path, context);
    });
}

void play_animation(Model& model, size_t animation, bool loop) {
    using Path = ModelAnimation::Path;
    if (animation >= model.animations.size()) throw Error("the model has no such animation");
    for (const ModelAnimation::Channel& channel : model.animations[animation].channels) {
        const Keyframes keys = loop ? channel.keys.repeated(model.animations[animation].duration) : channel.keys;
        Object& object = model.objects.at(channel.object);
        switch (channel.path) {
            case Path::position: object.position = keys; break;
            case Path::rotation: object.rotation = AnimatedRotation::of_quaternions(keys); break;
            case Path::scale: object.scale = keys; break;
            case Path::morph_weight: object.morph_weights.at(channel.morph_target) = keys; break;
        }
    }
}

std::vector<Camera> add_model(Scene& scene, const Model& model, std::optional<size_t> parent) {
    const size_t first = scene.objects.size();
    const auto adopt = [&](auto part) {
        part.parent = part.parent ? *part.parent + first : parent;
        return part;
    };
    for (const Object& object : model.objects) {
        for (Joint& joint : scene.objects.emplace_back(adopt(object)).skin) joint.object += first;
    }
    std::ranges::transform(model.lights, std::back_inserter(scene.lights), adopt);
    std::vector<Camera> cameras(model.cameras.size());
    std::ranges::transform(model.cameras, cameras.begin(), adopt);
    return cameras;
}

}  // namespace tessera
