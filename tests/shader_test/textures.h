// The textures that a test's commands make. They count rows from the bottom, as OpenGL does, and are stored upright.
#pragma once

#include "shader_test/test_file.h"

namespace tessera::shader_test {

class TextureUnits {
public:
    /// Each takes the rest of the line, after `texture` or `texparameter`.
    void make(Line& line);
    void set_parameter(Line& line);

    /// Null if the unit has no texture.
    const TextureBinding* find(int unit) const;
    /// Throws if it has none.
    const TextureBinding& at(int unit) const;

private:
    std::map<int, TextureBinding> units_;
    int active_ = 0;
    /// What the active texture held before any swizzle.
    std::shared_ptr<Image> unswizzled_;
};

/// Throws for one that Tessera lacks.
Format format_named(const std::string& name);
Compare comparison_named(std::string name);

}  // namespace tessera::shader_test
