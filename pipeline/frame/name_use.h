#pragma once

#include <set>
#include <unordered_set>

#include <tessera/pipeline/command_buffer.h>

namespace tessera {

/// Which globals and targets some materials and commands may use, found without running them.
class NameUse {
public:
    using Names = std::set<std::string, std::less<>>;

    /// Either may be null.
    void add(const Material* material);
    void add(const CommandBuffer* buffer);
    /// The names among an object's or a draw's properties.
    void add(const PropertyValues& values);

    /// Whether they read it, and leave it to something else to give it a value.
    bool needs(std::string_view name) const { return read.contains(name) && !given.contains(name); }

    Names read;         ///< Each property's source, and all that is named as a value or a source.
    Names given;        ///< The globals that they set, and the temporaries and grabs that they make.
    Names images_left;  ///< Those of them that are images, and that they do not release again.
    Names overwritten;  ///< The destinations of blits and copies.
    bool draws_geometry = false;
    /// Of the shaders whose materials leave a global to the frame.
    std::map<std::string, std::shared_ptr<const Feature>> providers;

private:
    void add(const Shader& shader);
    void add(const Value& value);
    void add_operation(const Operation& operation);

    std::unordered_set<const void*> seen_;
};

}  // namespace tessera
