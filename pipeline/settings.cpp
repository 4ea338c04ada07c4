#include <fmt/core.h>

#include <tessera/core/error.h>
#include <tessera/pipeline/settings.h>

namespace tessera {

void TextSetting::check(const std::string& property, const Value& value) const {
    if (!std::holds_alternative<std::string>(value))
        throw Error(fmt::format(R"(the property "{}" must be text)", property));
}

void TextSetting::store(const Value& value, void* member) const {
    *static_cast<std::string*>(member) = std::get<std::string>(value);
}

Value TextSetting::load(const void* member) const { return *static_cast<const std::string*>(member); }

const ListSetting* ListSetting::of(const PropertyInfo& property) {
    return dynamic_cast<const ListSetting*>(property.custom.get());
}

void ListSetting::check(const std::string& property, const Value& /*value*/) const {
    throw Error(fmt::format(R"(the property "{}" is a list, which is set through its struct)", property));
}

}  // namespace tessera
