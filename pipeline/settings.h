// The settings of features and generators are declared as a shader's properties are. They may also be text, or a
// std::vector of structs that declare their own.
#pragma once

#include <tessera/raster/properties.h>

namespace tessera {

class TESSERA_API TextSetting final : public CustomType {
public:
    std::string_view name() const override { return "text"; }
    void check(const std::string& property, const Value& value) const override;
    void store(const Value& value, void* member) const override;
    Value load(const void* member) const override;
};

/// No Value holds a list: it is filled element by element, and `load` gives none of them.
class TESSERA_API ListSetting final : public CustomType {
public:
    std::vector<PropertyInfo> members;
    void (*clear)(void* list) = nullptr;
    void* (*append)(void* list) = nullptr;  ///< Returns the new element.

    /// Null if the property is no list.
    static const ListSetting* of(const PropertyInfo& property);

    std::string_view name() const override { return "list"; }
    void check(const std::string& property, const Value& value) const override;
    void store(const Value&, void*) const override {}
    Value load(const void*) const override { return Value(std::vector<double>()); }
};

template <>
struct MemberType<std::string> {
    static void describe(PropertyInfo& property) {
        property.type = PropertyType::custom;
        property.custom = std::make_shared<TextSetting>();
    }
};

template <class Element>
struct MemberType<std::vector<Element>> {
    static void describe(PropertyInfo& property) {
        const auto list = std::make_shared<ListSetting>();
        list->members = declared_properties(Element());
        list->clear = [](void* elements) { static_cast<std::vector<Element>*>(elements)->clear(); };
        list->append = [](void* elements) -> void* {
            return &static_cast<std::vector<Element>*>(elements)->emplace_back();
        };
        property.type = PropertyType::custom;
        property.custom = list;
    }
};

}  // namespace tessera
