// Properties: the members of a shader or feature that are set from outside. Each is declared once, and scene loading,
// error messages and `tessera shaders` all work from that declaration.
#pragma once

#include <limits>
#include <map>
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
    // These two are for features and generators alone.
    text,
    list,
    // The rest are resources.
    texture,
    texture_cube,
    texture_array,
    texture_3d,
    output_image,
    buffer,
    output_buffer,
};

inline bool is_resource(PropertyType type) { return type >= PropertyType::texture; }
inline bool is_image(PropertyType type) { return is_resource(type) && type <= PropertyType::output_image; }
TESSERA_API std::string_view name_of(PropertyType type);

/// What an unset texture property shows. `bump` is the normal map that changes nothing.
enum class DefaultTexture : uint8_t { white, black, gray, bump };
inline constexpr std::string_view default_texture_names[] = {"white", "black", "gray", "bump"};

/// An image of one texel, of the kind that a property of this type takes.
TESSERA_API std::shared_ptr<Image> default_texture(PropertyType type, DefaultTexture which);

/// A property's value. A string names a choice or, in the pipeline, a target or global that holds the value.
class Value : public std::variant<double, Vec4f, Mat4f, std::string, TextureBinding, std::shared_ptr<Buffer>> {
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
};

using PropertyValues = std::map<std::string, Value, std::less<>>;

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
    /// For a list, which is a std::vector of structs that declare their own properties.
    std::vector<PropertyInfo> members{};
    void (*clear_list)(void* list) = nullptr;
    void* (*append_to_list)(void* list) = nullptr;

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
    else if constexpr (std::is_same_v<T, std::string>)
        return PropertyType::text;
    else if constexpr (requires(T list) { list.emplace_back(); })
        return PropertyType::list;
    else {
        static_assert(
            requires { T::property_type; },
            "A property is a bool, int, enum, float, Vec2f, Vec3f, Vec4f, Mat4f, texture or buffer; never a wide type");
        return T::property_type;
    }
}

}  // namespace detail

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
        PropertyInfo property{std::move(name), std::move(help), detail::property_type<T>(), offset_of(owner_.*member)};
        if constexpr (detail::property_type<T>() == PropertyType::list) {
            property.members = declared_properties(typename T::value_type());
            property.clear_list = [](void* list) { static_cast<T*>(list)->clear(); };
            property.append_to_list = [](void* list) -> void* { return &static_cast<T*>(list)->emplace_back(); };
        }
        return list_.emplace_back(std::move(property));
    }

    /// Adds the elements of an array as `name`0, `name`1 and so on.
    template <class T, size_t Count, class Base>
    std::span<PropertyInfo> add_each(const std::string& name, std::array<T, Count> Base::*member,
                                     const std::string& help) {
        for (size_t i = 0; i < Count; ++i) {
            list_.push_back(
                {name + std::to_string(i), help, detail::property_type<T>(), offset_of((owner_.*member)[i])});
        }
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
    size_t offset_of(const T& member) const {
        return static_cast<size_t>(reinterpret_cast<const char*>(&member) - static_cast<const char*>(whole_));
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
