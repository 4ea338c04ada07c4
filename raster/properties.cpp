#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/core.h>

#include <tessera/core/error.h>
#include <tessera/raster/resource_views.h>

#include "core/codecs/textures/shipped_texture.h"
#include "core/parallel/float_environment.h"
#include "core/support/spelling.h"

namespace tessera {
namespace {

const char* kind_of(const Value& value) {
    constexpr const char* kinds[] = {"a number",  "a vector", "a matrix",  "a name",
                                     "a texture", "a buffer", "a sampler", "a list of numbers"};
    return kinds[value.index()];
}

template <class T>
const T& expect(const PropertyInfo& property, const Value& value) {
    if (const T* held = std::get_if<T>(&value)) return *held;
    throw Error(fmt::format(R"(the property "{}" is of type {}, but was given {})", property.name,
                            name_of(property.type), kind_of(value)));
}

int choice_index(const PropertyInfo& property, const Value& value) {
    const auto& name = expect<std::string>(property, value);
    const auto found = std::ranges::find(property.choice_names, name);
    if (found == property.choice_names.end()) throw Error(unknown_name(property.name, name, property.choice_names));
    return static_cast<int>(found - property.choice_names.begin());
}

void check_number(const PropertyInfo& property, double number) {
    const bool whole = std::floor(number) == number && number >= INT32_MIN && number <= INT32_MAX;
    if (property.type == PropertyType::integer && !whole) {
        throw Error(fmt::format(R"(the property "{}" must be a whole number, not {})", property.name, number));
    }
    // Compared as floats, so that 0.1 lies within a range that ends at 0.1f.
    const auto rounded = [](double x) { return static_cast<float>(x); };
    if (rounded(number) < rounded(property.lowest) || rounded(number) > rounded(property.highest)) {
        const std::string range = std::isinf(property.highest)
                                      ? fmt::format("at least {}", rounded(property.lowest))
                                      : fmt::format("{} to {}", rounded(property.lowest), rounded(property.highest));
        throw Error(fmt::format(R"(the property "{}" must be {}, not {})", property.name, range, number));
    }
}

void check_sampler(const Sampler& sampler) {
    if (sampler.anisotropy < 1 || sampler.anisotropy > max_anisotropy)
        throw Error(fmt::format("the anisotropy must be 1 to {}", max_anisotropy));
    if (!(std::abs(sampler.level_bias) <= max_level_bias))
        throw Error(fmt::format("the level bias must be -{0} to {0}, not {1}", max_level_bias, sampler.level_bias));
    if (!(sampler.min_level <= sampler.max_level))
        throw Error(fmt::format("the min level, {}, is above the max level, {}", sampler.min_level, sampler.max_level));
}

/// A value as the numbers of a `numbers` property. A vector or a matrix may be larger than it, and a list shorter.
std::vector<double> numbers_of(const PropertyInfo& property, const Value& value) {
    const NumberLayout& layout = property.layout;
    std::vector<double> numbers;
    const auto add_column = [&](const Vec4f& column) {
        for (int row = 0; row < layout.rows; ++row) numbers.push_back(column[row]);
    };
    if (const auto* number = std::get_if<double>(&value); number != nullptr && layout.rows == 1) {
        numbers = {*number};
    } else if (const auto* vector = std::get_if<Vec4f>(&value); vector != nullptr && layout.columns == 1) {
        add_column(*vector);
    } else if (const auto* matrix = std::get_if<Mat4f>(&value); matrix != nullptr && layout.count() > layout.rows) {
        // Some compilers make a matrix an array of its columns.
        const int columns = layout.columns > 1 ? layout.columns : std::min(layout.elements, 4);
        for (const Vec4f& column : std::span(matrix->column).first(columns)) add_column(column);
    } else {
        numbers = expect<std::vector<double>>(property, value);
    }
    const int each = layout.rows * layout.columns;
    if (numbers.size() % each != 0 || std::ssize(numbers) > layout.count()) {
        const std::string wanted =
            layout.elements == 1 ? std::to_string(each) : fmt::format("up to {} times {}", layout.elements, each);
        throw Error(
            fmt::format(R"(the property "{}" takes {} numbers, not {})", property.name, wanted, numbers.size()));
    }
    return numbers;
}

uint32_t word_of(const PropertyInfo& property, double number) {
    const NumberType type = property.layout.type;
    if (type == NumberType::real) return std::bit_cast<uint32_t>(static_cast<float>(number));
    if (type == NumberType::boolean) return number != 0 ? 1 : 0;
    const double lowest = type == NumberType::signed_integer ? INT32_MIN : 0, highest = lowest + UINT32_MAX;
    if (std::floor(number) == number && number >= lowest && number <= highest)
        return static_cast<uint32_t>(static_cast<int64_t>(number));
    throw Error(fmt::format(R"(the property "{}" takes whole numbers from {} to {}, not {})", property.name, lowest,
                            highest, number));
}

double number_of(NumberType type, uint32_t word) {
    if (type == NumberType::real) return std::bit_cast<float>(word);
    return type == NumberType::signed_integer ? static_cast<double>(static_cast<int32_t>(word)) : word;
}

void check_texture(const PropertyInfo& property, const TextureBinding& texture) {
    if (!texture.image) throw Error(fmt::format(R"(the texture for "{}" has no image)", property.name));
    texture.image->check(texture.first);
    if (texture.level_count < 1) throw Error("a texture must show at least one mip level");
    check_sampler(texture.sampler);
    const ImageDesc& desc = texture.image->desc();
    if (is_written(property.type) && block_format_of(*texture.image))
        throw Error(
            fmt::format(R"(the property "{}" is written, which a block-compressed texture cannot be)", property.name));
    const bool fits =
        property.type == PropertyType::texture_cube ? desc.kind == ImageKind::cube
        : property.type == PropertyType::texture_3d ? desc.kind == ImageKind::volume
        : property.type == PropertyType::texture_array
            ? desc.kind != ImageKind::volume
            : property.type == PropertyType::storage_image || desc.kind != ImageKind::volume || desc.levels == 1;
    if (!fits || (is_written(property.type) && (desc.samples > 1 || is_depth(desc.format)))) {
        throw Error(fmt::format(R"(the property "{}" is of type {}, but was given another kind of image)",
                                property.name, name_of(property.type)));
    }
}

template <class T>
T member_value(const void* member, size_t bytes = sizeof(T), T value = {}) {
    std::memcpy(static_cast<void*>(&value), member, bytes);
    return value;
}

}  // namespace

std::shared_ptr<Image> default_texture(PropertyType type, DefaultTexture which) {
    constexpr Vec4f colors[] = {{1, 1, 1, 1}, {0, 0, 0, 1}, {0.5f, 0.5f, 0.5f, 1}, {0.5f, 0.5f, 1, 1}};
    ImageDesc desc{.format = Format::rgba32f};
    if (type == PropertyType::texture_3d) desc.kind = ImageKind::volume;
    if (type == PropertyType::texture_cube) desc = {.format = desc.format, .kind = ImageKind::cube, .layers = 6};
    auto image = std::make_shared<Image>(desc);
    for (int layer = 0; layer < desc.layers; ++layer)
        image->write_row(0, {&colors[static_cast<int>(which)], 1}, {0, layer});
    return image;
}

void PropertyInfo::check(const Value& value) const {
    if (type == PropertyType::choice) {
        choice_index(*this, value);
    } else if (info(type).components == 1) {
        check_number(*this, expect<double>(*this, value));
    } else if (info(type).components > 1) {
        expect<Vec4f>(*this, value);
    } else if (type == PropertyType::matrix) {
        expect<Mat4f>(*this, value);
    } else if (type == PropertyType::numbers) {
        for (const double number : numbers_of(*this, value)) word_of(*this, number);
    } else if (type == PropertyType::custom) {
        custom->check(name, value);
    } else if (type == PropertyType::sampler) {
        check_sampler(expect<Sampler>(*this, value));
    } else if (is_image(type)) {
        check_texture(*this, expect<TextureBinding>(*this, value));
    } else if (!expect<std::shared_ptr<Buffer>>(*this, value)) {
        throw Error(fmt::format(R"(the buffer for "{}" is null)", name));
    }
}

void PropertyInfo::store(const Value& value, void* object) const {
    check(value);
    void* member = static_cast<char*>(object) + offset;
    const auto write = [&](const auto& typed) { std::memcpy(member, &typed, sizeof typed); };
    switch (type) {
        case PropertyType::boolean: return write(std::get<double>(value) != 0);
        case PropertyType::integer: return write(static_cast<int>(std::get<double>(value)));
        case PropertyType::choice: return write(choice_index(*this, value));
        case PropertyType::number: {
            const DefaultFloatEnvironment environment;
            return write(static_cast<float>(std::get<double>(value)));
        }
        case PropertyType::vector2: return write(std::get<Vec4f>(value).xy());
        case PropertyType::vector3: return write(std::get<Vec4f>(value).xyz());
        case PropertyType::vector4: return write(std::get<Vec4f>(value));
        case PropertyType::matrix: return write(std::get<Mat4f>(value));
        case PropertyType::numbers: {
            const DefaultFloatEnvironment environment;
            for (size_t index = 0; const double number : numbers_of(*this, value)) {
                const uint32_t word = word_of(*this, number);
                std::memcpy(static_cast<char*>(member) + layout.offset_of(index++), &word, sizeof word);
            }
            return;
        }
        case PropertyType::custom: return custom->store(value, member);
        default: throw Error(fmt::format(R"(the property "{}" is a resource, which only a shader can have)", name));
    }
}

Value PropertyInfo::load(const void* object) const {
    const void* member = static_cast<const char*>(object) + offset;
    switch (type) {
        case PropertyType::boolean: return member_value<bool>(member);
        case PropertyType::integer: return member_value<int>(member);
        case PropertyType::choice: return choice_names.at(member_value<unsigned>(member));
        case PropertyType::number: return member_value<float>(member);
        case PropertyType::vector2:
        case PropertyType::vector3:
        case PropertyType::vector4:
            return member_value(member, sizeof(float) * info(type).components, Vec4f{0, 0, 0, 1});
        case PropertyType::matrix: return member_value<Mat4f>(member);
        case PropertyType::numbers: {
            std::vector<double> numbers(layout.count());
            for (size_t i = 0; i < numbers.size(); ++i)
                numbers[i] = number_of(layout.type,
                                       member_value<uint32_t>(static_cast<const char*>(member) + layout.offset_of(i)));
            return Value(std::move(numbers));
        }
        case PropertyType::custom: return custom->load(member);
        default: throw Error(fmt::format(R"(the property "{}" has no plain value)", name));
    }
}

void detail::fail_for_undeclared(PropertyType type) {
    throw Error(
        fmt::format("it uses a member of type {} that its function `declare` does not add or include", name_of(type)));
}

const PropertyInfo& find_property(std::span<const PropertyInfo> properties, std::string_view name) {
    const auto found = std::ranges::find(properties, name, &PropertyInfo::name);
    if (found != properties.end()) return *found;
    for (const PropertyInfo& property : properties) {
        if (std::ranges::count(property.aliases, name) > 0) return property;
    }
    std::vector<std::string> known;
    for (const PropertyInfo& property : properties) {
        if (!property.is_automatic) known.push_back(property.name);
    }
    throw Error(unknown_name("property", name, known));
}

}  // namespace tessera
