#include "scenes/models/gltf/accessors.h"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <limits>

#include <fmt/core.h>

namespace tessera::gltf {
namespace {

/// An accessor without a buffer view takes no room in the file, so only this bounds it.
constexpr int most_elements = 1 << 26;

enum ComponentType { int8 = 5120, uint8 = 5121, int16 = 5122, uint16 = 5123, uint32 = 5125, float32 = 5126 };

size_t component_bytes(int type) { return type == int8 || type == uint8 ? 1 : type == int16 || type == uint16 ? 2 : 4; }

template <class Stored>
Stored stored_at(const char* element, size_t component) {
    Stored value{};
    std::memcpy(&value, element + component * sizeof value, sizeof value);
    return value;
}

float float_at(const char* element, size_t component, int type, bool normalized) {
    const auto convert = [normalized]<class Integer>(Integer stored) {
        const auto value = static_cast<float>(stored);
        return normalized ? std::max(value / static_cast<float>(std::numeric_limits<Integer>::max()), -1.0f) : value;
    };
    switch (type) {
        case int8: return convert(stored_at<int8_t>(element, component));
        case uint8: return convert(stored_at<uint8_t>(element, component));
        case int16: return convert(stored_at<int16_t>(element, component));
        case uint16: return convert(stored_at<uint16_t>(element, component));
        case uint32: return convert(stored_at<uint32_t>(element, component));
        default: return stored_at<float>(element, component);
    }
}

uint32_t index_at(const char* element, int type) {
    switch (type) {
        case uint8: return stored_at<uint8_t>(element, 0);
        case uint16: return stored_at<uint16_t>(element, 0);
        case uint32: return stored_at<uint32_t>(element, 0);
        default: throw Error(fmt::format("the component type {} cannot be used here", type));
    }
}

AccessorEntry read_accessor(const Members& accessor) {
    constexpr int components_by_type[] = {1, 2, 3, 4, 4, 9, 16};
    const size_t type = accessor.at("type").choice("type", {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"});
    const AccessorEntry::Run values{
        accessor.reference("bufferView"), accessor.natural("byteOffset"), read_natural(accessor.at("count")),
        components_by_type[type],
        read_constant(accessor.at("componentType"), {int8, uint8, int16, uint16, uint32, float32})};
    AccessorEntry entry{values, accessor.boolean("normalized")};
    if (const Members sparse = accessor.object("sparse")) {
        const auto run_of = [&](const Members& part, int components, int component_type) {
            return AccessorEntry::Run{read_natural(part.at("bufferView")), part.natural("byteOffset"),
                                      read_natural(sparse.at("count")), components, component_type};
        };
        const Members indices = sparse.at("indices");
        entry.sparse_indices = run_of(indices, 1, read_constant(indices.at("componentType"), {uint8, uint16, uint32}));
        entry.sparse_values = run_of(sparse.at("values"), values.components, values.component_type);
    }
    return entry;
}

}  // namespace

Accessor::Accessor(const AccessorEntry& entry, Place place, const Buffers& buffers, MemoryBudget& budget)
    : entry_(entry),
      place_(std::move(place)),
      budget_(budget),
      values_(locate(entry.values, buffers)),
      sparse_values_(locate(entry.sparse_values, buffers)) {
    const Elements indices = locate(entry.sparse_indices, buffers);
    const uint32_t count = entry.sparse_indices.count;
    budget.charge(count * sizeof(Replacement));
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t element = index_at(indices[i], entry.sparse_indices.component_type);
        if (element >= size())
            throw Error(fmt::format("a sparse index is {}, but there are {} elements", element, size()));
        replacements_.push_back({element, i});
    }
    std::ranges::stable_sort(replacements_, {}, &Replacement::element);
}

Accessor::Accessor(std::span<const float> numbers, int components, Place place, MemoryBudget& budget)
    : entry_{{.count = static_cast<int>(numbers.size() / components),
              .components = components,
              .component_type = float32}},
      place_(std::move(place)),
      budget_(budget),
      values_{reinterpret_cast<const char*>(numbers.data()), components * sizeof(float)} {}

Accessor::Accessor(std::span<const uint32_t> indices, Place place, MemoryBudget& budget)
    : entry_{{.count = static_cast<int>(indices.size()), .component_type = uint32}},
      place_(std::move(place)),
      budget_(budget),
      values_{reinterpret_cast<const char*>(indices.data()), sizeof(uint32_t)} {}

Accessor::Elements Accessor::locate(const AccessorEntry::Run& run, const Buffers& buffers) {
    static constexpr char zeros[sizeof(Mat4f)] = {};
    if (run.count > most_elements) throw Error(fmt::format("an accessor may have at most {} elements", most_elements));
    if (!run.view) return {zeros, 0};

    const Buffers::View view = buffers.view(*run.view);
    const size_t element_bytes = component_bytes(run.component_type) * run.components;
    const size_t stride = view.stride != 0 ? view.stride : element_bytes;
    if (stride < element_bytes)
        throw Error(fmt::format("its elements take {} bytes, but the stride is {}", element_bytes, stride));
    if (run.offset + (run.count > 0 ? (run.count - 1) * stride + element_bytes : 0) > view.bytes.size()) {
        throw Error(fmt::format("{} elements from offset {} reach past the buffer view's {} bytes", run.count,
                                run.offset, view.bytes.size()));
    }
    return {view.bytes.data() + run.offset, stride};
}

const char* Accessor::bytes_of(size_t element) const {
    assert(element < size());
    // If an element is replaced twice, the last counts.
    const auto after = std::ranges::upper_bound(replacements_, element, {}, &Replacement::element);
    const bool is_replaced = after != replacements_.begin() && std::prev(after)->element == element;
    return is_replaced ? sparse_values_[std::prev(after)->sparse_value] : values_[element];
}

float Accessor::number(size_t index) const {
    return float_at(bytes_of(index / components()), index % components(), entry_.values.component_type,
                    entry_.normalized);
}

VertexStream Accessor::stream(const std::vector<uint32_t>* chosen) const {
    const size_t count = chosen != nullptr ? chosen->size() : size(), width = components();
    at_place(place_, [&] { budget_.charge(count * width * sizeof(float)); });
    std::vector<float> values(count * width);
    for (size_t i = 0; i < count; ++i) {
        const char* element = bytes_of(chosen != nullptr ? (*chosen)[i] : i);
        for (size_t c = 0; c < width; ++c)
            values[i * width + c] = float_at(element, c, entry_.values.component_type, entry_.normalized);
    }
    return {components(), std::move(values)};
}

std::vector<uint32_t> Accessor::indices() const {
    return at_place(place_, [&] {
        if (size() == 0 || components() != 1) throw Error("indices must be one or more scalars");
        budget_.charge(size() * sizeof(uint32_t));
        std::vector<uint32_t> values(size());
        for (size_t i = 0; i < size(); ++i) values[i] = index_at(bytes_of(i), entry_.values.component_type);
        return values;
    });
}

Attributes read_attributes(const Node& table) {
    Attributes attributes;
    table.for_each_member([&](const std::string& name, const Node& index) { attributes[name] = read_natural(index); });
    return attributes;
}

Accessors::Accessors(const Document& document, const Buffers& buffers, MemoryBudget& budget)
    : buffers_(buffers), budget_(budget), entries_(document.root(), "accessors", read_accessor) {}

int Accessors::stand_in_for(int index, std::vector<float> numbers, int components) {
    const int type = entries_[index].values.component_type;
    if (entries_[index].normalized && component_bytes(type) < 4) {
        const int bits = 8 * static_cast<int>(component_bytes(type)) - (type == int8 || type == int16 ? 1 : 0);
        for (float& number : numbers) number = std::max(number / static_cast<float>((1 << bits) - 1), -1.0f);
    }
    stand_ins_.emplace_back(decoded_numbers_.emplace_back(std::move(numbers)), components, entries_.place(index),
                            budget_);
    return -static_cast<int>(stand_ins_.size());
}

int Accessors::add_indices(std::vector<uint32_t> indices, const Place& place) {
    stand_ins_.emplace_back(decoded_indices_.emplace_back(std::move(indices)), place, budget_);
    return -static_cast<int>(stand_ins_.size());
}

const Accessor& Accessors::operator[](int index) {
    if (index < 0) return stand_ins_[-1 - index];
    const AccessorEntry& entry = entries_[index];
    const Place place = entries_.place(index);
    return at_place(place, [&] { return checked_.try_emplace(entry, entry, place, buffers_, budget_); }).first->second;
}

const Accessor* Accessors::find(const Attributes& attributes, const std::string& name) {
    const auto found = attributes.find(name);
    return found != attributes.end() ? &(*this)[found->second] : nullptr;
}

}  // namespace tessera::gltf
