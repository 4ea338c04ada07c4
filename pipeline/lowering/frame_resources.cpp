#include "pipeline/lowering/frame_resources.h"

#include <fmt/core.h>

#include "core/support/spelling.h"

namespace tessera {

FrameResources::FrameResources(const Scene& scene, ImagePool& pool, MemoryBudget& budget, CommandList& list,
                               std::string output_name)
    : names(scene),
      contents(names, pool, list),
      bound(names, contents, list),
      buffers(scene, budget, list),
      output(std::move(output_name), names, contents, pool),
      pool_(pool),
      scene_size_(scene.size),
      default_size_(scene.size) {
    for (const auto& [name, desc] : scene.targets) create(name, desc, Lifetime::frame);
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
    default_size_ = scene_size_;
    default_format_ = Format::rgba8;
}

void FrameResources::create(const std::string& name, const TargetDesc& desc, Lifetime lifetime) {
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
