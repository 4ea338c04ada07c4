#pragma once

#include <set>

#include <tessera/pipeline/scene.h>

namespace tessera {

/// Until when a target lives. A temporary may also be released before its camera ends.
enum class Lifetime : uint8_t { frame, camera, temporary };

/// What each name means at this point of a frame: a target, else a global, else one of the scene's textures or buffers.
class FrameNames {
public:
    struct Target {
        TextureBinding texture;
        Lifetime lifetime;
        bool is_alias = false;  ///< Then the image belongs to another target.
    };

    explicit FrameNames(const Scene& scene) : scene_(scene), globals_(scene.globals) {}

    /// Throws if no new target can have the name.
    void check_is_free(const std::string& name) const;
    void add_target(const std::string& name, Target target);
    Target remove_target(const std::string& name);
    /// Says what `current_active` stands for.
    void set_active(std::optional<TargetRef> first_color) { active_ = std::move(first_color); }
    void set_global(const std::string& name, Value value);
    void remove_globals_of_removed_targets();

    bool is_target(std::string_view name) const { return targets_.contains(name); }
    const std::map<std::string, Target, std::less<>>& targets() const { return targets_; }
    /// The global of this name or, for a target, the name itself.
    std::optional<Value> global(const std::string& name) const;
    /// Null if the name stands for no buffer.
    std::shared_ptr<Buffer> buffer(const std::string& name) const;
    /// All that a target or buffer has been called so far, for errors.
    std::vector<std::string> every_name() const;

    /// Follows `current_active`, or a global that names a target, to the target's own name.
    TargetRef canonical(const TargetRef& ref) const;
    // These throw an Error that says why there is none.
    const Target& target(const std::string& name) const;
    const std::shared_ptr<Image>& target_image(const std::string& name) const { return target(name).texture.image; }
    /// A target's, or one that can only be read.
    const TextureBinding& texture(const std::string& name) const;
    const Image& image(const std::string& name) const { return *texture(name).image; }

    /// Grows whenever a target or a global changes.
    uint64_t version() const { return version_; }

private:
    [[noreturn]] void fail_unknown(const std::string& name) const;

    const Scene& scene_;
    std::map<std::string, Target, std::less<>> targets_;
    PropertyValues globals_;
    std::optional<TargetRef> active_;
    std::set<std::string> removed_, every_target_name_;
    uint64_t version_ = 0;
};

}  // namespace tessera
