// The format of vkd3d's shader tests: sections of requirements, shaders, resources and commands.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <tessera/raster/resources.h>

namespace tessera::shader_test::hlsl {

/// A line, read word by word. Brackets and commas part words as spaces do.
class Words {
public:
    /// Drops a comment, and what only says which of vkd3d's own back ends get the line wrong.
    explicit Words(std::string_view text, int number = 0);

    int number = 0;
    bool applies = true;     ///< False if it is under an `if` for another shader model.
    bool must_fail = false;  ///< For a shader's heading.

    bool is_done() const { return next_ == words_.size(); }
    bool is_at_number() const;
    bool is_past_brackets() const { return next_ >= in_brackets_; }
    /// Takes these words if the line goes on with all of them.
    bool accept(std::string_view words);
    /// These throw an Error if the line does not go on with such a word.
    std::string word();
    int integer() { return static_cast<int>(bits(NumberType::signed_integer)); }
    float real() { return std::bit_cast<float>(bits(NumberType::real)); }
    uint32_t bits(NumberType type);
    Compare comparison();

private:
    std::vector<std::string> words_;
    size_t next_ = 0, in_brackets_ = 0;
};

struct Section {
    Words heading;
    std::string text{};
    std::vector<Words> lines{};  ///< Those that apply, and are not empty.
};

std::vector<Section> read_sections(const std::filesystem::path& file);

/// Whether a condition such as `sm>=4 & sm<6 | glsl` holds for shader model 5.0, on none of the named back ends.
bool holds(std::string condition);

}  // namespace tessera::shader_test::hlsl
