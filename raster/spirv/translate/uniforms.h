#pragma once

#include <set>

#include "raster/spirv/code/wide_code.h"
#include "raster/spirv/module/types.h"
#include "raster/spirv/run/stage.h"

namespace tessera::spirv {

/// What takes an image of this type, if shaders may write it.
PropertyType property_type_of(const Type& image);

/// Collects a program's properties and resource slots from its stages. What two stages declare alike, they share.
class Uniforms {
public:
    struct Name {
        std::string text;
        std::vector<std::string> aliases{};
        std::optional<int> binding{};
    };

    /// A uniform outside any block. Returns its offset among the uniforms.
    uint32_t add_loose(const std::string& name, const Module& module, const Layout& layout,
                       std::span<const uint32_t> initial);
    /// These two return the region.
    uint16_t add_block(const Name& name, const Module& module, const Layout& layout);
    uint16_t add_storage_block(const Name& name);
    /// Gives one word of a uniform block its default.
    void initialize(uint16_t block, uint32_t offset, uint32_t bits);
    /// An image or a sampler. Returns its handle, which is never 0.
    uint32_t add_handle(const Name& name, const Type& type);
    /// The sampler's handle may be 0. Throws unless the image is of this type.
    uint16_t region_of(uint32_t image, uint32_t sampler, PropertyType type);

    /// Notes what a stage's optimised code reads and writes. Returns whether it writes any resource.
    bool note_uses(const WideCode& code, const std::map<uint16_t, Access>& accesses);
    /// Fills in the program's properties, their defaults and its slots.
    StageShape finish(const SpirvSource& source, Program& program);

private:
    /// A number, vector or matrix, or an array of those.
    struct Leaf {
        std::string path;
        uint32_t offset;
        NumberLayout layout;

        bool operator==(const Leaf& other) const;
    };
    /// A loose uniform or a uniform block.
    struct Declared {
        Name name;
        std::vector<Leaf> leaves;
        uint32_t offset;
        size_t first_property;
        uint16_t region = region::uniforms;
    };

    static void add_leaves(const Module& module, const Layout& layout, const std::string& path, uint32_t offset,
                           std::vector<Leaf>& leaves);
    uint32_t allocate(uint32_t bytes);
    PropertyInfo& add_property(const Name& name, PropertyType type, uint32_t offset);
    void add_leaf_property(const Name& name, const Leaf& leaf, uint32_t start);
    uint32_t resource_property(const Name& name, PropertyType type);
    uint16_t slot_region(uint32_t property, std::optional<uint32_t> sampler);
    void prefer_bare_names();

    std::vector<PropertyInfo> properties_;
    std::vector<std::byte> defaults_;
    std::multimap<std::string, Declared> declared_;
    std::multimap<std::string, uint32_t> resources_;  ///< Their properties, by name.
    std::vector<ResourceSlot> slots_;
    std::vector<SlotMemory> memory_;
    std::map<std::pair<uint32_t, std::optional<uint32_t>>, uint16_t> regions_;
    std::map<uint32_t, uint32_t> plain_by_offset_;
    std::map<uint32_t, std::string> bare_names_;         ///< Of the blocks' members.
    std::map<uint32_t, PropertyType> if_never_written_;  ///< The type that a storage resource's property then has.
    std::set<uint32_t> initialised_, written_;
};

}  // namespace tessera::spirv
