// Accessors say how numbers lie in a buffer view.
#pragma once

#include <compare>

#include "scenes/models/gltf/buffers.h"

namespace tessera::gltf {

/// What the file says of an accessor.
struct AccessorEntry {
    /// Elements in a view, or zeros if there is none.
    struct Run {
        std::optional<int> view{};
        int offset = 0, count = 0, components = 1, component_type = 0;

        auto operator<=>(const Run&) const = default;  // NOLINT(modernize-use-nullptr)
    };

    Run values{};
    bool normalized = false;
    /// A sparse accessor replaces the elements that these name.
    Run sparse_indices{}, sparse_values{};

    auto operator<=>(const AccessorEntry&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// An accessor whose bounds have been checked. It reads from the buffer, so only what is asked for takes memory.
class Accessor {
public:
    Accessor(const AccessorEntry& entry, Place place, const Buffers& buffers, MemoryBudget& budget);
    /// Of numbers that a decoder has made, which must outlive it.
    Accessor(std::span<const float> numbers, int components, Place place, MemoryBudget& budget);
    Accessor(std::span<const uint32_t> indices, Place place, MemoryBudget& budget);

    size_t size() const { return entry_.values.count; }
    int components() const { return entry_.values.components; }
    size_t number_count() const { return size() * components(); }

    /// Numbers are counted through all its elements. Normalised integers are scaled.
    float number(size_t index) const;
    /// All its elements, or only those of a list.
    VertexStream stream(const std::vector<uint32_t>* chosen = nullptr) const;
    /// Throws unless it has one or more unsigned scalars.
    std::vector<uint32_t> indices() const;

private:
    struct Elements {
        const char* first = nullptr;
        size_t stride = 0;

        const char* operator[](size_t index) const { return first + index * stride; }
    };
    struct Replacement {
        uint32_t element, sparse_value;
    };

    static Elements locate(const AccessorEntry::Run& run, const Buffers& buffers);
    const char* bytes_of(size_t element) const;

    AccessorEntry entry_;
    Place place_;
    MemoryBudget& budget_;
    Elements values_, sparse_values_;
    std::vector<Replacement> replacements_;  ///< In the order of their elements.
};

/// The accessors of a primitive, a morph target or a node's instances, by what they hold.
using Attributes = std::map<std::string, int>;
Attributes read_attributes(const Node& table);

class Accessors {
public:
    Accessors(const Document& document, const Buffers& buffers, MemoryBudget& budget);

    /// Entries that say the same give the same object, so its address tells whether work on it can be shared.
    const Accessor& operator[](int index);
    /// Null if there is no attribute of that name.
    const Accessor* find(const Attributes& attributes, const std::string& name);

    /// Each returns the index of a new accessor, which no file can name. It holds what the file's own accessor would,
    /// had it not been compressed, and normalises that as the file's does.
    int stand_in_for(int index, std::vector<float> numbers, int components);
    int add_indices(std::vector<uint32_t> indices, const Place& place);

private:
    const Buffers& buffers_;
    MemoryBudget& budget_;
    List<AccessorEntry> entries_;
    std::map<AccessorEntry, Accessor> checked_;
    std::deque<std::vector<float>> decoded_numbers_;
    std::deque<std::vector<uint32_t>> decoded_indices_;
    std::deque<Accessor> stand_ins_;  ///< From index -1 down.
};

}  // namespace tessera::gltf
