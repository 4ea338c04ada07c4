#pragma once

#include <set>

#include <tessera/pipeline/scene.h>

#include "pipeline/lowering/image_pool.h"

namespace tessera {

/// What names mean while a frame is recorded (targets, temporaries and globals), and which targets are bound.
/// Zeroing and binding reach the command list only when something needs them.
class FrameResources {
public:
    enum class Lifetime { frame, camera, temporary };

    struct Binding {
        std::vector<TargetRef> colors{};
        std::optional<TargetRef> depth{};
        std::optional<Rect> viewport{}, scissor{};
    };

    /// The last image that had the name `kept_name` is never used again for anything else.
    FrameResources(const Scene& scene, ImagePool& pool, CommandList& list, std::string kept_name);

    /// The size and format that a new target has, unless it says otherwise.
    void set_defaults(Vec2i size, Format format);
    Vec2i default_size() const { return default_size_; }

    void create(const std::string& name, const TargetDesc& desc, Lifetime lifetime);
    /// A second name for a target, until the camera ends.
    void alias(const std::string& name, const std::string& existing);
    void release(const std::string& name);
    void end_camera();
    bool is_target(std::string_view name) const { return targets_.contains(name); }
    const Image& image(const std::string& name) const { return *texture_named(name).image; }
    /// The same, but it throws for a texture that cannot be drawn to.
    const std::shared_ptr<Image>& target_image(const std::string& name) const {
        return target_named(name).texture.image;
    }
    /// Copies or resolves a target to an image of its size and format.
    void copy_out(const std::string& name, const std::shared_ptr<Image>& copy, const std::string& copy_name);
    /// If this is the kept name, what it holds now is kept, whatever is drawn to it later.
    void keep_as_it_stands(const std::string& name);
    /// The kept image, with one sample a pixel. Throws if nothing ever had its name.
    std::shared_ptr<Image> kept_image();

    /// Saves zeroing a new target, all of which will be written before any is read.
    void promise_to_fill(const std::string& name) { not_yet_zeroed_.erase(target_image(name).get()); }
    /// `overwritten` promises that the next command writes all of it, which saves zeroing a new target.
    Attachment to_write(const TargetRef& ref, bool overwritten = false);
    Attachment to_read(const TargetRef& ref);
    /// A multisampled target is resolved first, into a copy that serves until the target is written.
    TextureBinding to_sample(const TargetRef& ref);
    /// The buffer as this frame has left it. Writing goes to a copy, so that the next frame starts afresh.
    std::shared_ptr<Buffer> buffer(const std::shared_ptr<Buffer>& original, bool written);

    void set_global(const std::string& name, Value value);
    /// The global or the target of this name, if there is one.
    std::optional<Value> global(const std::string& name) const;
    /// Turns a name in a property's value into what it stands for now.
    Value resolved(const PropertyInfo& property, const Value& value);
    /// Changes whenever `global` or `resolved` might give another answer.
    uint64_t version() const { return version_; }

    const Binding& binding() const { return binding_; }
    void bind(Binding binding);
    void set_viewport(const Rect& rect);
    void set_scissor(const Rect& rect);
    /// One of these must come before each clear or draw.
    void prepare_for(const command::Clear& clear);
    void prepare_for(const RenderState& draw);

private:
    struct Target {
        TextureBinding texture;
        Lifetime lifetime;
        bool owns_image = true;
    };

    std::string canonical(const std::string& name) const;
    const TextureBinding& texture_named(const std::string& name) const;
    const Target& target_named(const std::string& name) const;
    [[noreturn]] void fail_unknown(const std::string& name) const;
    void zero_if_new(const std::shared_ptr<Image>& image, const std::string& name);
    Attachment to_bind(const TargetRef& ref, bool overwritten);
    /// `overwritten` says what of the bound targets the next command writes in full.
    void apply_binding(const command::Clear& overwritten = {});
    std::shared_ptr<Image> resolve(const std::shared_ptr<Image>& image, const std::string& name);
    void drop_resolved_copy(const Image& image);
    void note_written(bool colors, bool depth);
    void note_kept();
    void remove(const std::string& name);

    const Scene& scene_;
    ImagePool& pool_;
    CommandList& list_;
    Vec2i default_size_;
    Format default_format_ = Format::rgba8;

    std::map<std::string, Target, std::less<>> targets_;
    std::set<std::string> released_;
    std::set<const Image*> not_yet_zeroed_;
    std::map<const Image*, std::shared_ptr<Image>> resolved_copies_;
    std::map<std::shared_ptr<Buffer>, std::shared_ptr<Buffer>> written_buffers_;
    PropertyValues globals_;
    uint64_t version_ = 0;

    std::string kept_name_;
    std::shared_ptr<Image> kept_, kept_copy_;
    std::set<std::string> every_name_;

    Binding binding_;
    bool binding_applied_ = false;
};

}  // namespace tessera
