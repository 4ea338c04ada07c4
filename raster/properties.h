// Properties: the members of a shader that are set from outside. Each is declared once, and scene loading, error
// messages and `tessera shaders` all work from that declaration.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tessera/raster/resources.h>

namespace tessera {

enum class PropertyType : uint8_t {
    boolean,
    integer,
    choice,
    number,
    vector2,
    vector3,
    vector4,
    matrix,
    numbers,  ///< Any other vector, matrix or array of those, as a source shader declares it.
    texture,
    texture_cube,
    texture_array,
    texture_3d,
    output_image,
    storage_image,
    sampler,
    buffer,
    output_buffer,
    storage_buffer,
    custom,  ///< No shader has one: see CustomType.
};

enum class PropertyKind : uint8_t { plain, image, sampler, buffer };

struct PropertyTypeInfo {
    std::string_view name;
    PropertyKind kind = PropertyKind::plain;
    int components = 0;       ///< 1 for a single number or a boolean, and 2 to 4 for a vector.
    bool is_written = false;  ///< A resource that the shader changes.
};

constexpr PropertyTypeInfo info(PropertyType type) {
    switch (type) {
        case PropertyType::boolean: return {"boolean", PropertyKind::plain, 1};
        case PropertyType::integer: return {"integer", PropertyKind::plain, 1};
        case PropertyType::choice: return {"choice"};
        case PropertyType::number: return {"number", PropertyKind::plain, 1};
        case PropertyType::vector2: return {"vector2", PropertyKind::plain, 2};
        case PropertyType::vector3: return {"vector3", PropertyKind::plain, 3};
        case PropertyType::vector4: return {"vector4", PropertyKind::plain, 4};
        case PropertyType::matrix: return {"matrix"};
        case PropertyType::numbers: return {"numbers"};
        case PropertyType::texture: return {"texture", PropertyKind::image};
        case PropertyType::texture_cube: return {"texture_cube", PropertyKind::image};
        case PropertyType::texture_array: return {"texture_array", PropertyKind::image};
        case PropertyType::texture_3d: return {"texture_3d", PropertyKind::image};
        case PropertyType::output_image: return {"output_image", PropertyKind::image, 0, true};
        case PropertyType::storage_image: return {"storage_image", PropertyKind::image, 0, true};
        case PropertyType::sampler: return {"sampler", PropertyKind::sampler};
        case PropertyType::buffer: return {"buffer", PropertyKind::buffer};
        case PropertyType::output_buffer: return {"output_buffer", PropertyKind::buffer, 0, true};
        case PropertyType::storage_buffer: return {"storage_buffer", PropertyKind::buffer, 0, true};
        case PropertyType::custom: break;
    }
    return {"custom"};
}

constexpr std::string_view name_of(PropertyType type) { return info(type).name; }
constexpr bool is_resource(PropertyType type) { return info(type).kind != PropertyKind::plain; }
constexpr bool is_image(PropertyType type) { return info(type).kind == PropertyKind::image; }
constexpr bool is_buffer(PropertyType type) { return info(type).kind == PropertyKind::buffer; }
constexpr bool is_written(PropertyType type) { return info(type).is_written; }
constexpr bool is_sampled(PropertyType type) { return is_image(type) && !is_written(type); }

/// Where the 32-bit words of a `numbers` property lie, in bytes from its first. A vector is one column.
struct NumberLayout {
    NumberType type = NumberType::real;
    int rows = 1, columns = 1, elements = 1;
    uint32_t row_stride = 4, column_stride = 0, element_stride = 0;

    int count() const { return rows * columns * elements; }
    /// Numbers are counted element by element, and within each column by column.
    size_t offset_of(size_t number) const {
        return number % rows * row_stride + number / rows % columns * column_stride +
               number / rows / columns * element_stride;
    }
};

/// What an unset texture property shows. `bump` is the normal map that changes nothing.
enum class DefaultTexture : uint8_t { white, black, gray, bump };
inline constexpr std::string_view default_texture_names[] = {"white", "black", "gray", "bump"};

/// An image of one texel, of the kind that a property of this type takes.
TESSERA_API std::shared_ptr<Image> default_texture(PropertyType type, DefaultTexture which);

/// A property's value. A string names a choice or, in the pipeline, a target or global that holds the value.
class Value : public std::variant<double, Vec4f, Mat4f, std::string, TextureBinding, std::shared_ptr<Buffer>, Sampler,
                                  std::vector<double>> {
public:
    Value() = default;
    template <class Number>
    requires std::is_arithmetic_v<Number> Value(Number number) : variant(static_cast<double>(number)) {}
    Value(Vec2f v) : variant(Vec4f{v, 0, 0}) {}
    Value(Vec3f v) : variant(Vec4f{v, 1}) {}
    Value(Vec4f v) : variant(v) {}
    Value(const Mat4f& m) : variant(m) {}
    Value(std::string name) : variant(std::move(name)) {}
    Value(const char* name) : variant(std::string(name)) {}
    Value(TextureBinding texture) : variant(std::move(texture)) {}
    Value(std::shared_ptr<Buffer> buffer) : variant(std::move(buffer)) {}
    Value(std::shared_ptr<Image> image) : variant(TextureBinding{std::move(image)}) {}
    Value(const Sampler& sampler) : variant(sampler) {}
    explicit Value(std::vector<double> numbers) : variant(std::move(numbers)) {}
};

using PropertyValues = std::map<std::string, Value, std::less<>>;

/// A kind of member that a higher layer defines, so that its own structs can be declared as shaders are.
class TESSERA_API CustomType {
public:
    virtual ~CustomType() = default;
    virtual std::string_view name() const = 0;
    /// Throws if the value does not suit.
    virtual void check(const std::string& property, const Value& value) const = 0;
    virtual void store(const Value& value, void* member) const = 0;
    virtual Value load(const void* member) const = 0;
};

struct TESSERA_API PropertyInfo {
    std::string name;
    std::string help;
    PropertyType type = PropertyType::number;
    size_t offset = 0;  ///< Of the member, in its struct.
    double lowest = -std::numeric_limits<double>::infinity();
    double highest = std::numeric_limits<double>::infinity();
    std::vector<std::string> choice_names{};
    DefaultTexture fallback = DefaultTexture::white;
    bool is_color = false;
    bool is_data = false;
    bool is_automatic = false;
    /// The frame's value or global that fills it when a draw and its material do not. If it is empty, none does.
    std::string source = name;
    /// Other names that `find_property` takes for it, such as `Block.member` for `member`.
    std::vector<std::string> aliases{};
    std::optional<int> binding{};                ///< A source shader's own number for a resource.
    bool lacks_default = false;                  ///< A source shader reads it, and gives it no value of its own.
    NumberLayout layout{};                       ///< For `numbers`.
    std::shared_ptr<const CustomType> custom{};  ///< For `custom`.

    std::string_view type_name() const { return custom ? custom->name() : name_of(type); }

    PropertyInfo& from(std::string global) {
        source = std::move(global);
        return *this;
    }
    PropertyInfo& range(double low, double high = std::numeric_limits<double>::infinity()) {
        lowest = low;
        highest = high;
        return *this;
    }
    /// For an enum: the names of its values, from 0 up.
    PropertyInfo& choices(std::vector<std::string> names) {
        choice_names = std::move(names);
        return *this;
    }
    /// A vector that holds a colour, so that a scene may write it as "#rrggbb".
    PropertyInfo& color() {
        is_color = true;
        return *this;
    }
    /// A texture that holds numbers rather than colours, so that its file is not taken as sRGB.
    PropertyInfo& data() {
        is_data = true;
        return *this;
    }
    PropertyInfo& otherwise(DefaultTexture texture) {
        fallback = texture;
        return *this;
    }
    PropertyInfo& normal_map() { return data().otherwise(DefaultTexture::bump); }
    /// The pipeline sets it, so it is not offered to scenes.
    PropertyInfo& automatic() {
        is_automatic = true;
        return *this;
    }

    /// Throws if the value has the wrong type or is out of range.
    void check(const Value& value) const;
    /// Checks a value and writes it to the member in `object`. Not for resources, which a CommandList binds.
    void store(const Value& value, void* object) const;
    /// The member's value in `object`. Not for resources.
    Value load(const void* object) const;
};

/// Throws an Error that suggests the nearest name, if there is no such property.
TESSERA_API const PropertyInfo& find_property(std::span<const PropertyInfo> properties, std::string_view name);

namespace detail {

template <class T>
constexpr PropertyType property_type() {
    if constexpr (std::is_same_v<T, bool>)
        return PropertyType::boolean;
    else if constexpr (std::is_same_v<T, int>)
        return PropertyType::integer;
    else if constexpr (std::is_enum_v<T> && sizeof(T) == sizeof(int))
        return PropertyType::choice;
    else if constexpr (std::is_same_v<T, float>)
        return PropertyType::number;
    else if constexpr (std::is_same_v<T, Vec2f>)
        return PropertyType::vector2;
    else if constexpr (std::is_same_v<T, Vec3f>)
        return PropertyType::vector3;
    else if constexpr (std::is_same_v<T, Vec4f>)
        return PropertyType::vector4;
    else if constexpr (std::is_same_v<T, Mat4f>)
        return PropertyType::matrix;
    else {
        static_assert(
            requires { T::property_type; },
            "A property is a bool, int, enum, float, Vec2f, Vec3f, Vec4f, Mat4f, texture or buffer; never a wide type");
        return T::property_type;
    }
}

}  // namespace detail

/// Says of what type a member is. A higher layer specialises it for its custom types.
template <class T>
struct MemberType {
    static void describe(PropertyInfo& property) { property.type = detail::property_type<T>(); }
};

/// What `T::declare` declares, if there is one.
template <class T>
std::vector<PropertyInfo> declared_properties(const T& prototype);

/// Handed to `static void declare(Properties<Owner>&)`. A property's default is its member's initial value.
template <class Owner>
class Properties {
public:
    Properties(std::vector<PropertyInfo>& list, const Owner& owner, const void* whole)
        : list_(list), owner_(owner), whole_(whole) {}

    template <class T, class Base>
    PropertyInfo& add(std::string name, T Base::*member, std::string help) {
        return add_member(std::move(name), owner_.*member, std::move(help));
    }

    /// Adds the elements of an array as `name`0, `name`1 and so on.
    template <class T, size_t Count, class Base>
    std::span<PropertyInfo> add_each(const std::string& name, std::array<T, Count> Base::*member,
                                     const std::string& help) {
        for (size_t i = 0; i < Count; ++i) add_member(name + std::to_string(i), (owner_.*member)[i], help);
        return std::span(list_).last(Count);
    }

    /// Adds the properties that a member declares.
    template <class Part, class Base>
    void include(Part Base::*member) {
        declare_through(&Part::declare, owner_.*member);
    }

    /// Adds the properties that a base class declares.
    template <class Base>
    void inherit() {
        declare_through(&Base::declare, owner_);
    }

private:
    template <class T>
    PropertyInfo& add_member(std::string name, const T& member, std::string help) {
        PropertyInfo& property = list_.emplace_back(PropertyInfo{std::move(name), std::move(help)});
        property.offset =
            static_cast<size_t>(reinterpret_cast<const char*>(&member) - static_cast<const char*>(whole_));
        MemberType<T>::describe(property);
        return property;
    }

    template <class Part>
    void declare_through(void (*declare)(Properties<Part>&), const std::type_identity_t<Part>& part) {
        Properties<Part> properties(list_, part, whole_);
        declare(properties);
    }

    std::vector<PropertyInfo>& list_;
    const Owner& owner_;
    const void* whole_;
};

template <class T>
std::vector<PropertyInfo> declared_properties(const T& prototype) {
    std::vector<PropertyInfo> list;
    if constexpr (requires { &T::declare; }) Properties<T>(list, prototype, &prototype).template inherit<T>();
    return list;
}

}  // namespace tessera
