// Piglit's shader_test format: sections of requirements, shaders, vertex data and commands.
#pragma once

#include <tessera/scenes/glsl.h>

namespace tessera::shader_test {

/// A line of a section, read word by word. Brackets and commas part words as spaces do, and # starts a comment.
class Line {
public:
    Line(std::string_view text, int number);

    int number() const { return number_; }
    bool is_done() const { return next_ == words_.size(); }
    /// Takes these words if the line goes on with all of them.
    bool accept(std::string_view words);
    /// These throw an Error if the line does not go on with such a word.
    const std::string& word();
    double real();
    int64_t integer();
    int small_integer() { return static_cast<int>(integer()); }
    /// A number of this type. A float may be given by its bits, in hexadecimal.
    double number_of(NumberType type);
    Vec4f reals(int count);

private:
    std::vector<std::string> words_;
    size_t next_ = 0;
    int number_;
};

struct TestFile {
    GlslShader shader{};
    Vec2i size{250, 250};
    std::map<std::string, VertexStream, std::less<>> vertex_data{};
    std::vector<Line> commands{};
};

TestFile read_test_file(const std::filesystem::path& path);

/// What a 32-bit word holds for a number of this type, and back.
uint32_t bits_of(double number, NumberType type);
double number_from(uint32_t bits, NumberType type);
/// Of a type such as `float`, `ivec3` or `mat2x4`. Throws for those of 64 bits.
NumberType number_type_of(std::string_view glsl_type);

}  // namespace tessera::shader_test
