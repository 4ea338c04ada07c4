// A module's types, and how their values lie in memory.
#pragma once

#include <deque>

#include "raster/spirv/module/module.h"

namespace tessera::spirv {

/// No value that is held whole, such as an array that is not in a buffer, may have more words.
inline constexpr uint32_t most_words = 1 << 16;

struct Type {
    enum class Kind : uint8_t {
        none,
        scalar,
        vector,
        matrix,
        array,
        structure,
        pointer,
        image,
        sampler,
        sampled_image
    };

    Id id = 0;
    Kind kind = Kind::none;
    NumberType number = NumberType::real;  ///< Of its scalars, or of an image's texels.
    const Type* element = nullptr;         ///< A component, a column, what it points to, or a sampled image's image.
    uint32_t count = 0;                    ///< Of elements. An array that goes to the end of its buffer has 0.
    std::vector<const Type*> members{};
    /// A value is a flat list of words. An image and a sampler are one each, and a sampled image is both.
    uint64_t words = 0;
    int depth = 0;
    bool has_handles = false;

    // Of an image.
    uint32_t dimension = 0, format = 0;
    bool is_arrayed = false, is_multisampled = false, is_storage = false;

    bool is_numeric() const { return kind == Kind::scalar || kind == Kind::vector || kind == Kind::matrix; }
    /// `words`, but it throws if those are more than a value may have.
    uint32_t size() const;
};

enum class Packing : uint8_t {
    words,  ///< One after another, as in a value.
    // These follow the module's offsets and strides, and their own rules only where it gives none.
    std140,
    std430,
};

/// Where the parts of a value lie, in bytes from its start.
struct Layout {
    struct Part {
        uint32_t offset;
        const Layout* layout;
    };

    const Type* type = nullptr;
    uint32_t size = 0, alignment = 4;
    const Layout* element = nullptr;
    uint32_t stride = 0;
    std::vector<Part> members{};

    /// Throws if it has no such member or element.
    Part part(uint32_t index) const;
    /// Calls `visit` for each word of a value, in order.
    void for_each_word(uint32_t offset, const std::function<void(uint32_t offset, NumberType number)>& visit) const;
};

class Types {
public:
    explicit Types(const Module& module) : module_(module) {}

    /// Returns false for an instruction that declares no type. `constant` gives an array's length.
    bool declare(const Instruction& instruction, const std::function<uint32_t(Id)>& constant);
    const Type& operator[](Id id) const;
    const Layout& layout_of(const Type& type, Packing packing = Packing::words) { return layout_of(type, packing, {}); }

private:
    /// A struct's member says how the matrices within it lie.
    struct MatrixOrder {
        bool is_row_major = false;
        uint32_t stride = 0;
    };

    const Layout& layout_of(const Type& type, Packing packing, MatrixOrder order);
    Layout matrix_layout(const Type& type, Packing packing, MatrixOrder order);
    Layout struct_layout(const Type& type, Packing packing);

    const Module& module_;
    std::unordered_map<Id, Type> types_;
    std::map<std::tuple<Id, Packing, bool, uint32_t>, Layout> layouts_;
    std::deque<Layout> columns_;
};

}  // namespace tessera::spirv
