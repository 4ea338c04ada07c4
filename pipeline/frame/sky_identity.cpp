#include "pipeline/frame/sky_identity.h"

#include <xxhash.h>

#include "core/support/overloaded.h"
#include "pipeline/frame/name_use.h"
#include "pipeline/frame/scene_globals.h"
#include "pipeline/lowering/draw_recorder.h"

namespace tessera {
namespace {

uint64_t digest_of(const Image& image) {
    uint64_t digest = 0;
    for (int level = 0; level < image.desc().levels; ++level) {
        for (int layer = 0; layer < image.level(level).layers; ++layer) {
            const Plane plane = image.plane({level, layer});
            digest = XXH3_64bits_withSeed(plane.pixels, plane.pitch * plane.height, digest);
        }
    }
    return digest;
}

/// Whether it takes a value that the pipeline works out from the clock. It may be wrong only by saying yes.
bool reads_clock(const Shader& shader, const NameUse& use) {
    const auto is_timed = [](const PropertyInfo& property) {
        const DerivedValue* derived = derived_value_for(property);
        return derived != nullptr && derived->type != PropertyType::matrix && derived->name != "camera_position";
    };
    return std::ranges::any_of(use.read, [](const std::string& name) { return name.find("Time") != name.npos; }) ||
           std::ranges::any_of(shader.passes, [&](const ShaderPass& pass) {
               return std::ranges::any_of(pass.program->properties, is_timed);
           });
}

class IdentityWriter {
public:
    IdentityWriter(FrameResources& resources, TextureDigests& digests) : resources_(resources), digests_(digests) {}

    SkyIdentity identity;
    bool is_known = true;

    /// For types without padding.
    template <class... Plain>
    void add_bytes(const Plain&... values) {
        (identity.values.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    }

    void add(std::string_view name, const Value& value) {
        add_run(std::as_bytes(std::span(name)));
        add_bytes(value.index());
        std::visit(Overloaded{[&](const TextureBinding& texture) { add_texture(texture); },
                              [&](const Sampler& sampler) { identity.bindings.push_back({.sampler = sampler}); },
                              [&](const std::shared_ptr<Buffer>& buffer) { add_buffer(buffer); },
                              [&](const std::string& text) { add_named(text); },
                              [&](const std::vector<double>& numbers) { add_run(std::as_bytes(std::span(numbers))); },
                              [&](const auto& plain) { add_bytes(plain); }},
                   static_cast<const Value::variant&>(value));
    }

    void add_global(const std::string& name) {
        if (const std::optional<Value> value = resources_.names.global(name)) add(name, *value);
    }

private:
    void add_run(std::span<const std::byte> bytes) {
        add_bytes(bytes.size());
        identity.values.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }

    void add_texture(TextureBinding texture) {
        if (const std::shared_ptr<const Image> image = std::exchange(texture.image, nullptr)) {
            const auto [digest, is_new] = digests_.try_emplace(image);
            if (is_new) digest->second = digest_of(*image);
            add_bytes(digest->second, image->format(), image->desc().kind, image->width(), image->height());
        }
        identity.bindings.push_back(texture);
    }

    void add_buffer(const std::shared_ptr<Buffer>& buffer) {
        is_known = is_known && buffer && resources_.buffers.to_read(buffer) == buffer;
        if (is_known) add_run(buffer->bytes());
    }

    /// It is a choice, or else it names a global, a target, a texture or a buffer.
    void add_named(const std::string& name) {
        add_run(std::as_bytes(std::span(name)));
        is_known = is_known && !resources_.names.is_target(name) && name != target::active;
        const Scene& scene = resources_.scene();
        if (scene.textures.contains(name)) add_texture(scene.textures.at(name));
        if (scene.buffers.contains(name)) add_buffer(scene.buffers.at(name));
    }

    FrameResources& resources_;
    TextureDigests& digests_;
};

}  // namespace

std::optional<SkyIdentity> identity_of_sky(const Material& sky, FrameResources& resources, double time, double fps,
                                           TextureDigests& digests) {
    if (!sky.shader) return std::nullopt;
    const Scene& scene = resources.scene();
    IdentityWriter writer(resources, digests);
    writer.identity.shader = sky.shader;
    for (const ShaderPass& pass : sky.shader->passes) writer.identity.states.push_back(state_of(sky, pass));
    writer.add_bytes(scene.precision, scene.left_handed, scene.pipeline.reversed_z, scene.pipeline.color_space);

    for (const auto& [name, value] : sky.properties) writer.add(name, value);
    for (const auto& [name, keys] : sky.animated_properties) writer.add(name, keys.at(time));
    NameUse use;
    use.add(&sky);
    for (const std::string& name : use.read) writer.add_global(name);
    if (!sky.animated_placements.empty() || reads_clock(*sky.shader, use)) writer.add_bytes(time, fps);
    // Unity's variables and keywords follow from these.
    if (std::ranges::any_of(sky.shader->passes, [](const ShaderPass& pass) { return pass.unity != nullptr; })) {
        for (const auto& [name, value] : scene_globals(scene, 0)) writer.add(name, value);
        for (const auto& global : scene.globals) writer.add_global(global.first);
        writer.add_global("lights");
    }
    return writer.is_known ? std::optional(std::move(writer.identity)) : std::nullopt;
}

}  // namespace tessera
