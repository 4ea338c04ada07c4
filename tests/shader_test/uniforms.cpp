#include "shader_test/uniforms.h"

#include <fmt/format.h>

#include <tessera/core/error.h>
#include <tessera/core/transform.h>

namespace tessera::shader_test {
namespace {

size_t numbers_in(std::string_view type) {
    const auto digit = [](char c) { return c >= '2' && c <= '4' ? static_cast<size_t>(c - '0') : 1; };
    return type.starts_with("mat") && type.size() > 3 ? digit(type[3]) * digit(type.back()) : digit(type.back());
}

/// For a property of any plain type but `numbers`.
Value value_of(const PropertyInfo& property, const std::vector<double>& numbers) {
    const int components = property.type == PropertyType::matrix ? 16 : info(property.type).components;
    if (std::ssize(numbers) < components) throw Error(fmt::format("{} has another type", property.name));
    if (components == 1) return numbers[0];
    Mat4f columns;
    for (int i = 0; i < components; ++i) columns.column[i / 4][i % 4] = static_cast<float>(numbers[i]);
    return components == 16 ? Value(columns) : Value(columns.column[0]);
}

}  // namespace

const PropertyInfo* Uniforms::find(const std::string& name) const {
    const size_t dot = std::min(name.find('.'), name.size());
    const auto is_in_array_of_blocks = [&](const std::string& other) {
        return dot < name.size() && other.starts_with(name.substr(0, dot) + "[") &&
               other.substr(std::min(other.find('.'), other.size())) == name.substr(dot);
    };
    int blocks_before = block_index;
    for (const PropertyInfo& property : program_.properties) {
        std::vector<std::string> names = property.aliases;
        names.push_back(property.name);
        if (std::ranges::count(names, name) > 0 && !is_buffer(property.type)) return &property;
        if (std::ranges::any_of(names, is_in_array_of_blocks) && blocks_before-- == 0) return &property;
    }
    return nullptr;
}

void Uniforms::set(Line& line) {
    const std::string type = line.word(), name = line.word();
    std::vector<double> numbers(numbers_in(type));
    // As in piglit, numbers that are left out are 0.
    for (double& number : numbers) number = line.is_done() ? 0 : line.number_of(number_type_of(type));

    // An array's name stands for its first element, and the elements of an array of numbers are one property.
    size_t element = 0;
    const PropertyInfo* property = find(name);
    if (property == nullptr) property = find(name + "[0]");
    if (property == nullptr && name.ends_with(']')) {
        property = find(name.substr(0, name.rfind('[')));
        element = std::stoul(name.substr(name.rfind('[') + 1));
    }
    if (property == nullptr) throw Error(fmt::format("the program has no uniform {}", name));

    if (is_resource(property->type)) {
        units_[property->name] = static_cast<int>(numbers[0]);
    } else if (property->type != PropertyType::numbers) {
        values_[property->name] = value_of(*property, numbers);
    } else {
        const auto [entry, is_new] = values_.try_emplace(property->name);
        if (is_new) entry->second = property->load(program_.default_constants.data());
        auto& all = std::get<std::vector<double>>(entry->second);
        if ((element + 1) * numbers.size() > all.size()) throw Error(fmt::format("{} lies past the array's end", name));
        for (size_t i = 0; i < numbers.size(); ++i) {
            const NumberType stored = property->layout.type;
            all[element * numbers.size() + i] = number_from(bits_of(numbers[i], stored), stored);
        }
    }
}

void Uniforms::set_projection(const Mat4f& projection) {
    for (const PropertyInfo& property : program_.properties) {
        const std::string& name = property.name;
        if (!name.starts_with("gl_") || name.find("Matrix") == name.npos) continue;
        Mat4f matrix = name.find("Projection") != name.npos ? projection : Mat4f();
        if (name.find("Inverse") != name.npos) matrix = inverse(matrix);
        values_[name] = name.ends_with("Transpose") ? transpose(matrix) : matrix;
    }
}

int Uniforms::unit_of(const PropertyInfo& image) const {
    const auto given = units_.find(image.name);
    return given != units_.end() ? given->second : image.binding.value_or(0);
}

}  // namespace tessera::shader_test
