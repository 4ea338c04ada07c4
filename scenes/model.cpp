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
        if (extension_of(path) == ".obj" && !(context.options.scene + context.options.variant).empty())
            throw Error("an OBJ file has neither scenes nor variants");
        return extension_of(path) == ".obj" ? import_obj(path, context) : import_gltf(path, context);
    });
}

void play_animation(Model& model, size_t animation, bool loop) {
    if (animation >= model.animations.size()) throw Error("the model has no such animation");
    const ModelAnimation& played = model.animations[animation];
    for (const ModelAnimation::Channel& channel : played.channels)
        channel.attach(model, loop ? channel.keys.repeated(played.duration) : channel.keys);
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
