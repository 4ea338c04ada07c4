#pragma once

#include "shader_test/test_file.h"

namespace tessera::shader_test {

/// A program's plain uniforms, set by OpenGL's names for them, and the units that its samplers and images read.
class Uniforms {
public:
    explicit Uniforms(const Program& program) : program_(program) {}

    /// Takes the line after `uniform`.
    void set(Line& line);
    /// Sets those of old GLSL's matrices that the program has. The model-view matrix stays the identity.
    void set_projection(const Mat4f& projection);

    const PropertyValues& values() const { return values_; }
    int unit_of(const PropertyInfo& image) const;

    /// Which block of an array of them a member's name means, with all dimensions counted as one.
    int block_index = 0;

private:
    const PropertyInfo* find(const std::string& name) const;

    const Program& program_;
    PropertyValues values_;
    std::map<std::string, int> units_;
};

}  // namespace tessera::shader_test
