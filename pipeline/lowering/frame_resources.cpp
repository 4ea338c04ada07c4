#include "pipeline/lowering/frame_resources.h"

#include <fmt/core.h>

#include "core/support/spelling.h"

namespace tessera {

FrameResources::FrameResources(const Scene& scene, const KeptResources& kept, ImagePool& pool, MemoryBudget& budget,
                               CommandList& list, std::string output_name)
    : names(scene),
      contents(names, pool, list),
      bound(names, contents, list),
      buffers(scene, kept.buffers, budget, list),
      output(std::move(output_name), names, contents, pool),
      reversed_z(scene.pipeline.reversed_z),
      scene_(scene),
      pool_(pool),
      default_size_(scene.size) {
    for (const auto& [name, desc] : scene.targets) {
        if (!desc.persistent) {
            create(name, desc, Lifetime::frame);
            continue;
        }
        names.check_is_free(name);
        names.add_target(name, {{kept.images.at(name), desc.sampler}, Lifetime::frame});
        contents.note_persistent(*kept.images.at(name));
    }
}

void FrameResources::reset_persistent() {
    for (const auto& [name, desc] : scene_.targets) {
        if (!desc.persistent) continue;
        contents.note_new(names.image(name));
        contents.to_read(name);  // Zeroes it now, for later frames, even if this one never uses it.
    }
    buffers.fill_persistent(scene_.persistent_buffers, " initial");
}

void FrameResources::restore_persistent(const KeptResources& earlier) {
    for (const auto& [name, image] : earlier.images)
        contents.copy_whole(image, name + " before", names.target_image(name), name);
    buffers.fill_persistent(earlier.buffers, " before");
}

void FrameResources::begin_camera(Vec2i size, Format format) {
    default_size_ = size;
    default_format_ = format;
}

void FrameResources::end_camera() {
    output.follow();
    for (const std::string& name : keys_of(names.targets())) {
        if (names.target(name).lifetime != Lifetime::frame) remove(name);
    }
    names.remove_globals_of_removed_targets();
    bound.bind({});
    camera.reset();
    default_size_ = scene_.size;
    default_format_ = Format::rgba8;
}

void FrameResources::create(const std::string& name, const TargetDesc& desc, Lifetime lifetime) {
    if (desc.persistent) throw Error(R"(a temporary cannot be persistent; make it one of the scene's "targets")");
    names.check_is_free(name);
    const std::shared_ptr<Image> image = pool_.take(desc.image_desc(default_size_, default_format_));
    names.add_target(name, {{image, desc.sampler}, lifetime});
    contents.note_new(*image);
}

void FrameResources::alias(const std::string& name, const std::string& existing) {
    names.check_is_free(name);
    names.add_target(name, {.texture = names.target(existing).texture, .lifetime = Lifetime::camera, .is_alias = true});
}

void FrameResources::release(const std::string& name) {
    // A global or `current_active` may lead to a temporary, but only its own name releases it.
    if (name == target::active || names.target(name).lifetime != Lifetime::temporary || !names.is_target(name))
        throw Error(fmt::format(R"("{}" is not a temporary, and cannot be released)", name));
    output.follow();
    remove(name);
}

void FrameResources::remove(const std::string& name) {
    const FrameNames::Target removed = names.remove_target(name);
    const std::shared_ptr<Image>& image = removed.texture.image;
    contents.note_changed(*image);
    if (!removed.is_alias && !output.holds(image)) pool_.give_back(image);
    bound.invalidate();
}

void FrameResources::set_global(const std::string& name, Value value) {
    if (const auto* buffer = std::get_if<std::shared_ptr<Buffer>>(&value)) buffers.name(*buffer, name);
    names.set_global(name, std::move(value));
}

}  // namespace tessera
