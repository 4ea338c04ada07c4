#include "pipeline/lowering/target_contents.h"

#include <cassert>

namespace tessera {

void TargetContents::note_changed(const Image& image) {
    const auto entry = resolved_copies_.extract(&image);
    if (!entry) return;
    pool_.give_back(entry.mapped());
    ++version_;
}

Attachment TargetContents::to_read(const TargetRef& ref) {
    const std::shared_ptr<Image>& image = names_.texture(ref.name).image;
    const auto [name, part] = names_.canonical(ref);
    image->check(part);
    zero_if_new(image, name);
    return {list_.add(image, name), part};
}

Attachment TargetContents::to_write(const TargetRef& ref, bool overwritten) {
    note_changed(*names_.target_image(ref.name));
    return to_bind(ref, overwritten);
}

Attachment TargetContents::to_bind(const TargetRef& ref, bool overwritten) {
    const Image& image = *names_.target_image(ref.name);
    if (persistent_.contains(&image)) ++persistent_writes_;
    if (overwritten && image.desc().levels == 1 && image.desc().layers == 1) not_yet_zeroed_.erase(&image);
    return to_read(ref);
}

TextureBinding TargetContents::to_sample(const TargetRef& ref) {
    TextureBinding texture = names_.texture(ref.name);
    const Subresource part = to_read(ref).part;
    if (part != Subresource{}) texture.first = part;
    texture.image = single_sampled(texture.image, names_.canonical(ref).name);
    return texture;
}

TextureBinding TargetContents::to_sample_copy(const TargetRef& ref) {
    TextureBinding texture = to_sample(ref);
    const std::shared_ptr<Image>& image = names_.target_image(ref.name);
    std::shared_ptr<Image>& copy = resolved_copies_[image.get()];  // A multisampled target has one by now.
    if (!copy) {
        const std::string name = names_.canonical(ref).name;
        copy = pool_.take(image->desc());
        copy_whole(image, name, copy, name + " copied");
        ++version_;
    }
    texture.image = copy;
    return texture;
}

std::shared_ptr<Image> TargetContents::single_sampled(const std::shared_ptr<Image>& image, const std::string& name) {
    zero_if_new(image, name);
    if (image->desc().samples == 1) return image;
    if (const auto found = resolved_copies_.find(image.get()); found != resolved_copies_.end()) return found->second;
    const auto copy = pool_.take({.format = image->format(), .width = image->width(), .height = image->height()});
    list_.record(command::Resolve{{list_.add(image, name)}, {list_.add(copy, name + " resolved")}});
    ++version_;  // So that the next draw is lowered afresh, and drops the copy if it writes the image.
    return resolved_copies_[image.get()] = copy;
}

void TargetContents::copy_out(const std::string& name, const std::shared_ptr<Image>& copy,
                              const std::string& copy_name) {
    const Attachment source = to_read(name), destination{list_.add(copy, copy_name)};
    assert(copy->format() == list_[source.image].format());
    if (list_[source.image].desc().samples > 1) return list_.record(command::Resolve{source, destination});
    list_.record(command::Copy{source, destination, {0, 0, copy->width(), copy->height()}});
}

void TargetContents::copy_whole(const std::shared_ptr<Image>& image, const std::string& name,
                                const std::shared_ptr<Image>& copy, const std::string& copy_name) {
    assert(copy->desc() == image->desc());
    for (int level = 0; level < image->desc().levels; ++level) {
        const Image::Level& size = image->level(level);
        for (int layer = 0; layer < size.layers; ++layer) {
            list_.record(command::Copy{{list_.add(image, name), {level, layer}},
                                       {list_.add(copy, copy_name), {level, layer}},
                                       {0, 0, size.width, size.height}});
        }
    }
}

void TargetContents::zero_if_new(const std::shared_ptr<Image>& image, const std::string& name) {
    if (not_yet_zeroed_.erase(image.get()) == 0) return;
    for (int level = 0; level < image->desc().levels; ++level) {
        for (int layer = 0; layer < image->level(level).layers; ++layer) {
            command::SetTargets targets;
            Attachment& slot = is_depth(image->format()) ? targets.depth : targets.colors[0];
            slot = {list_.add(image, name), {level, layer}};
            list_.record(targets);
            list_.record(command::Clear{Vec4f{}, 0.0f, 0});
        }
    }
    ++zeroed_count_;
}

}  // namespace tessera
