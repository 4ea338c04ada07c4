#include "pipeline/lowering/frame_resources.h"

#include <fmt/core.h>

#include "core/support/spelling.h"

namespace tessera {

ImageDesc TargetDesc::image_desc(Vec2i default_size, Format default_format) const {
    if (downscale < 1) throw Error("the downscale must be at least 1");
    const Vec2i full_size = size.value_or(default_size);
    ImageDesc{.width = full_size.x, .height = full_size.y}.validate();
    ImageDesc desc{.format = format.value_or(default_format),
                   .width = std::max(1, full_size.x / downscale),
                   .height = std::max(1, full_size.y / downscale),
                   .kind = kind,
                   .layers = kind == ImageKind::cube ? 6 : layers,
                   .samples = samples};
    if (mipmaps) desc.levels = desc.full_mip_count();
    desc.validate();
    return desc;
}

FrameResources::FrameResources(const Scene& scene, ImagePool& pool, CommandList& list, std::string kept_name)
    : scene_(scene),
      pool_(pool),
      list_(list),
      default_size_(scene.size),
      globals_(scene.globals),
      kept_name_(std::move(kept_name)) {
    for (const auto& [name, desc] : scene.targets) create(name, desc, Lifetime::frame);
}

void FrameResources::set_defaults(Vec2i size, Format format) {
    default_size_ = size;
    default_format_ = format;
}

void FrameResources::create(const std::string& name, const TargetDesc& desc, Lifetime lifetime) {
    if (name.empty()) throw Error("a target needs a name");
    if (is_target(name) || name == target::active) throw Error(fmt::format(R"(there is already a target "{}")", name));
    const std::shared_ptr<Image> image = pool_.take(desc.image_desc(default_size_, default_format_));
    targets_.emplace(name, Target{{image, desc.sampler}, lifetime});
    not_yet_zeroed_.insert(image.get());
    globals_.erase(name);
    released_.erase(name);
    every_name_.insert(name);
    ++version_;
}

void FrameResources::alias(const std::string& name, const std::string& existing) {
    if (!targets_.emplace(name, Target{target_named(existing).texture, Lifetime::camera, false}).second) {
        throw Error(fmt::format(R"(there is already a target "{}")", name));
    }
    every_name_.insert(name);
    ++version_;
}

void FrameResources::release(const std::string& name) {
    if (name == target::active || target_named(name).lifetime != Lifetime::temporary) {
        throw Error(fmt::format(R"("{}" is not a temporary, and cannot be released)", name));
    }
    note_kept();
    remove(name);
}

void FrameResources::remove(const std::string& name) {
    const Target target = targets_.extract(name).mapped();
    drop_resolved_copy(*target.texture.image);
    if (target.owns_image && target.texture.image != kept_) pool_.give_back(target.texture.image);
    released_.insert(name);
    binding_applied_ = false;
    ++version_;
}

void FrameResources::end_camera() {
    note_kept();
    for (const std::string& name : keys_of(targets_)) {
        if (targets_.at(name).lifetime != Lifetime::frame) remove(name);
    }
    std::erase_if(globals_, [&](const auto& global) {
        const auto* name = std::get_if<std::string>(&global.second);
        return name != nullptr && released_.contains(*name);
    });
    bind({});
    set_defaults(scene_.size, Format::rgba8);
}

void FrameResources::note_kept() {
    const std::optional<Value> value = global(kept_name_);
    if (!value) return;
    const auto* name = std::get_if<std::string>(&*value);
    if (name != nullptr && is_target(*name)) kept_ = target_named(*name).texture.image;
    if (const auto* texture = std::get_if<TextureBinding>(&*value)) kept_ = texture->image;
}

void FrameResources::copy_out(const std::string& name, const std::shared_ptr<Image>& copy,
                              const std::string& copy_name) {
    const Attachment source = to_read(name), destination{list_.add(copy, copy_name)};
    if (list_[source.image].desc().samples > 1) return list_.record(command::Resolve{source, destination});
    list_.record(command::Copy{source, destination, {0, 0, copy->width(), copy->height()}});
}

void FrameResources::keep_as_it_stands(const std::string& name) {
    if (name != kept_name_) return;
    kept_copy_ = pool_.take(image(name).desc());
    copy_out(name, kept_copy_, name + " kept");
}

std::shared_ptr<Image> FrameResources::kept_image() {
    if (kept_copy_) return kept_copy_;
    note_kept();
    if (!kept_) throw Error(unknown_name("target", kept_name_, {every_name_.begin(), every_name_.end()}));
    zero_if_new(kept_, kept_name_);
    return kept_->desc().samples > 1 ? resolve(kept_, kept_name_) : kept_;
}

std::string FrameResources::canonical(const std::string& name) const {
    if (name == target::active) {
        if (binding_.colors.empty()) throw Error(R"(no colour target is bound, so "current_active" names nothing)");
        return binding_.colors.front().name;
    }
    const auto global = globals_.find(name);
    if (is_target(name) || global == globals_.end()) return name;
    const auto* named = std::get_if<std::string>(&global->second);
    return named != nullptr ? *named : name;
}

void FrameResources::fail_unknown(const std::string& name) const {
    if (released_.contains(name)) throw Error(fmt::format(R"(the temporary "{}" has been released)", name));
    if (name == target::camera || name == target::camera_depth)
        throw Error(fmt::format(R"("{}" needs a camera)", name));
    if (scene_.textures.contains(name))
        throw Error(fmt::format(R"("{}" is a texture, which cannot be drawn to)", name));
    throw Error(unknown_name("target", name, keys_of(targets_)));
}

const FrameResources::Target& FrameResources::target_named(const std::string& name) const {
    const auto found = targets_.find(canonical(name));
    if (found == targets_.end()) fail_unknown(canonical(name));
    return found->second;
}

const TextureBinding& FrameResources::texture_named(const std::string& name) const {
    const std::string own_name = canonical(name);
    if (!is_target(own_name)) {
        const auto global = globals_.find(own_name);
        if (global != globals_.end() && std::holds_alternative<TextureBinding>(global->second)) {
            return std::get<TextureBinding>(global->second);
        }
        if (const auto found = scene_.textures.find(own_name); found != scene_.textures.end()) return found->second;
    }
    return target_named(own_name).texture;
}

void FrameResources::zero_if_new(const std::shared_ptr<Image>& image, const std::string& name) {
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
    binding_applied_ = false;
}

Attachment FrameResources::to_write(const TargetRef& ref, bool overwritten) {
    drop_resolved_copy(*target_image(ref.name));
    return to_bind(ref, overwritten);
}

Attachment FrameResources::to_bind(const TargetRef& ref, bool overwritten) {
    const std::shared_ptr<Image>& image = target_named(ref.name).texture.image;
    if (overwritten && image->desc().levels == 1 && image->desc().layers == 1) not_yet_zeroed_.erase(image.get());
    return to_read(ref);
}

Attachment FrameResources::to_read(const TargetRef& ref) {
    const std::shared_ptr<Image>& image = texture_named(ref.name).image;
    const std::string name = canonical(ref.name);
    const Subresource part = ref.name == target::active ? binding_.colors.front().part : ref.part;
    image->check(part);
    zero_if_new(image, name);
    return {list_.add(image, name), part};
}

std::shared_ptr<Image> FrameResources::resolve(const std::shared_ptr<Image>& image, const std::string& name) {
    if (const auto found = resolved_copies_.find(image.get()); found != resolved_copies_.end()) return found->second;
    const auto copy = pool_.take({.format = image->format(), .width = image->width(), .height = image->height()});
    list_.record(command::Resolve{{list_.add(image, name)}, {list_.add(copy, name + " resolved")}});
    ++version_;  // A draw that is merely repeated would not drop the copy.
    return resolved_copies_[image.get()] = copy;
}

void FrameResources::drop_resolved_copy(const Image& image) {
    const auto entry = resolved_copies_.extract(&image);
    if (!entry) return;
    pool_.give_back(entry.mapped());
    ++version_;
}

TextureBinding FrameResources::to_sample(const TargetRef& ref) {
    TextureBinding texture = texture_named(ref.name);
    const Subresource part = to_read(ref).part;
    if (part != Subresource{}) texture.first = part;
    if (texture.image->desc().samples > 1) texture.image = resolve(texture.image, canonical(ref.name));
    return texture;
}

std::shared_ptr<Buffer> FrameResources::buffer(const std::shared_ptr<Buffer>& original, bool written) {
    if (!original) throw Error("a buffer is missing");
    if (const auto found = written_buffers_.find(original); found != written_buffers_.end()) return found->second;
    if (!written) return original;
    auto copy = std::make_shared<Buffer>(original->bytes().size());
    list_.record(command::CopyBuffer{list_.add(original), list_.add(copy)});
    ++version_;
    return written_buffers_[original] = copy;
}

void FrameResources::set_global(const std::string& name, Value value) {
    if (const auto* other = std::get_if<std::string>(&value)) {
        // A target is referred to by name, so that using it after its release is noticed.
        const std::string own_name = canonical(*other);
        if (is_target(own_name)) {
            value = own_name;
        } else {
            value = globals_.contains(own_name) ? globals_.at(own_name) : Value(texture_named(own_name));
        }
    }
    if (std::holds_alternative<std::string>(value)) every_name_.insert(name);
    globals_.insert_or_assign(name, std::move(value));
    ++version_;
}

std::optional<Value> FrameResources::global(const std::string& name) const {
    if (const auto found = globals_.find(name); found != globals_.end()) return found->second;
    return is_target(name) ? std::optional<Value>(name) : std::nullopt;
}

Value FrameResources::resolved(const PropertyInfo& property, const Value& value) {
    const auto* name = std::get_if<std::string>(&value);
    if (name != nullptr && property.type == PropertyType::output_image) {
        to_write(*name);
        if (image(*name).desc().samples > 1)
            throw Error(fmt::format(R"("{}" is multisampled, so only a draw can write it)", *name));
    }
    if (name != nullptr && is_image(property.type)) return to_sample(*name);
    if (name != nullptr && is_resource(property.type)) {
        const auto found = globals_.find(*name);
        if (found == globals_.end() || !std::holds_alternative<std::shared_ptr<Buffer>>(found->second)) {
            throw Error(fmt::format(R"(no buffer and no global buffer is called "{}")", *name));
        }
        return resolved(property, found->second);
    }
    if (const auto* original = std::get_if<std::shared_ptr<Buffer>>(&value)) {
        return buffer(*original, property.type == PropertyType::output_buffer);
    }
    return value;
}

void FrameResources::bind(Binding binding) {
    if (binding.colors.size() > max_color_targets)
        throw Error(fmt::format("at most {} colour targets can be bound", max_color_targets));
    for (TargetRef& color : binding.colors) {
        color = color.name == target::active ? TargetRef(canonical(color.name), binding_.colors.at(0).part)
                                             : TargetRef(canonical(color.name), color.part);
    }
    binding_ = std::move(binding);
    binding_applied_ = false;
    ++version_;
}

void FrameResources::set_viewport(const Rect& rect) {
    binding_.viewport = rect;
    binding_applied_ = false;
    apply_binding();
}

void FrameResources::set_scissor(const Rect& rect) {
    binding_.scissor = rect;
    binding_applied_ = false;
    apply_binding();
}

void FrameResources::prepare_for(const command::Clear& clear) {
    apply_binding(clear);
    note_written(clear.color.has_value(), clear.depth || clear.stencil);
}

void FrameResources::prepare_for(const RenderState& draw) {
    apply_binding();
    note_written(true, draw.depth_write || draw.stencil_front.writes() || draw.stencil_back.writes());
}

void FrameResources::note_written(bool colors, bool depth) {
    if (resolved_copies_.empty()) return;
    if (depth && binding_.depth) drop_resolved_copy(image(binding_.depth->name));
    if (!colors) return;
    for (const TargetRef& color : binding_.colors) drop_resolved_copy(image(color.name));
}

void FrameResources::apply_binding(const command::Clear& overwritten) {
    if (binding_applied_) return;
    if (binding_.colors.empty() && !binding_.depth) throw Error("no render target is set");
    const bool whole = !binding_.scissor;
    command::SetTargets targets;
    for (size_t i = 0; i < binding_.colors.size(); ++i)
        targets.colors[i] = to_bind(binding_.colors[i], whole && overwritten.color);
    if (binding_.depth) {
        const bool with_stencil = overwritten.stencil || !has_stencil(image(binding_.depth->name).format());
        targets.depth = to_bind(*binding_.depth, whole && overwritten.depth && with_stencil);
    }
    list_.record(targets);
    if (binding_.viewport) list_.record(command::SetViewport{*binding_.viewport});
    if (binding_.scissor) list_.record(command::SetScissor{*binding_.scissor});
    binding_applied_ = true;
}

}  // namespace tessera
