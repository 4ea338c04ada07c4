#include <algorithm>
#include <cmath>
#include <cstring>

#include <fmt/core.h>

#include <tessera/core/error.h>
#include <tessera/raster/properties.h>

#include "core/parallel/float_environment.h"
#include "core/support/spelling.h"

namespace tessera {
namespace {

const char* kind_of(const Value& value) {
    constexpr const char* kinds[] = {"a number", "a vector", "a matrix", "a name", "a texture", "a buffer"};
    return kinds[value.index()];
}

template <class T>
const T& expect(const PropertyInfo& property, const Value& value) {
    if (const T* held = std::get_if<T>(&value)) return *held;
    throw Error(fmt::format(R"(the property "{}" is of type {}, but was given {})", property.name,
                            name_of(property.type), kind_of(value)));
}

size_t vector_bytes(PropertyType type) {
    return type == PropertyType::vector2   ? sizeof(Vec2f)
           : type == PropertyType::vector3 ? sizeof(Vec3f)
                                           : sizeof(Vec4f);
}

int choice_index(const PropertyInfo& property, const Value& value) {
    const auto& name = expect<std::string>(property, value);
    const auto found = std::ranges::find(property.choice_names, name);
    if (found == property.choice_names.end()) throw Error(unknown_name(property.name, name, property.choice_names));
    return static_cast<int>(found - property.choice_names.begin());
}

void check_number(const PropertyInfo& property, double number) {
    const bool whole = std::floor(number) == number && std::abs(number) <= std::numeric_limits<int>::max();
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

void check_texture(const PropertyInfo& property, const TextureBinding& texture) {
    if (!texture.image) throw Error(fmt::format(R"(the texture for "{}" has no image)", property.name));
    texture.image->check(texture.first);
    if (texture.level_count < 1) throw Error("a texture must show at least one mip level");
    if (texture.sampler.anisotropy < 1 || texture.sampler.anisotropy > max_anisotropy) {
        throw Error(fmt::format("the anisotropy must be 1 to {}", max_anisotropy));
    }
    const ImageDesc& desc = texture.image->desc();
    const bool fits = property.type == PropertyType::texture_cube ? desc.kind == ImageKind::cube
                      : property.type == PropertyType::texture_3d ? desc.kind == ImageKind::volume
                      : property.type == PropertyType::texture_array
                          ? desc.kind != ImageKind::volume
                          : desc.kind != ImageKind::volume || desc.levels == 1;
    if (!fits || (property.type == PropertyType::output_image && (desc.samples > 1 || is_depth(desc.format)))) {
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

std::string_view name_of(PropertyType type) {
    constexpr std::string_view names[] = {"boolean", "integer",      "choice",        "number",     "vector2",
                                          "vector3", "vector4",      "matrix",        "text",       "list",
                                          "texture", "texture_cube", "texture_array", "texture_3d", "output_image",
                                          "buffer",  "output_buffer"};
    return names[static_cast<size_t>(type)];
}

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
    } else if (type <= PropertyType::number) {
        check_number(*this, expect<double>(*this, value));
    } else if (type <= PropertyType::vector4) {
        expect<Vec4f>(*this, value);
    } else if (type == PropertyType::matrix) {
        expect<Mat4f>(*this, value);
    } else if (type == PropertyType::text) {
        expect<std::string>(*this, value);
    } else if (type == PropertyType::list) {
        throw Error(fmt::format(R"(the property "{}" is a list, which is set through its struct)", name));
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
        case PropertyType::text: *static_cast<std::string*>(member) = std::get<std::string>(value); return;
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
        case PropertyType::vector4: return member_value(member, vector_bytes(type), Vec4f{0, 0, 0, 1});
        case PropertyType::matrix: return member_value<Mat4f>(member);
        case PropertyType::text: return *static_cast<const std::string*>(member);
        default: throw Error(fmt::format(R"(the property "{}" has no plain value)", name));
    }
}

const PropertyInfo& find_property(std::span<const PropertyInfo> properties, std::string_view name) {
    const auto found = std::ranges::find(properties, name, &PropertyInfo::name);
    if (found != properties.end()) return *found;
    std::vector<std::string> known;
    for (const PropertyInfo& property : properties) {
        if (!property.is_automatic) known.push_back(property.name);
    }
    throw Error(unknown_name("property", name, known));
}

}  // namespace tessera
