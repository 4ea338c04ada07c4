// First all stages are looked through, since what they declare under one name they must declare alike. Then each gets
// its new variables.
#include "golden/export/bindings.h"

#include <algorithm>

#include <fmt/core.h>

#include "golden/export/moved_pointers.h"
#include "raster/spirv/translate/globals.h"

namespace tessera::portable {
namespace {

using spirv::Instruction;
using spirv::Packing;
using spirv::Type;

/// No shader can have a block of this name, which is changed for the one that is written.
constexpr const char* loose_block = "";

std::vector<uint32_t> dimensions_of(const Type& type) {
    std::vector<uint32_t> dimensions;
    for (const Type* part = &type; part->kind == Type::Kind::array; part = part->element)
        dimensions.push_back(part->count);
    return dimensions;
}

/// Each name with every index of such an array after it.
std::vector<std::string> with_indices(std::vector<std::string> names, const std::vector<uint32_t>& dimensions) {
    for (const uint32_t count : dimensions) {
        for (const std::string& name : std::exchange(names, {})) {
            for (uint32_t index = 0; index < count; ++index) names.push_back(fmt::format("{}[{}]", name, index));
        }
    }
    return names;
}

ImageType image_type_of(const Type& image) {
    using Shape = ImageType::Shape;
    const auto has = [&](auto... formats) { return ((image.format == formats) || ...); };
    return {image.dimension == spv::Dim1D       ? Shape::row
            : image.dimension == spv::DimRect   ? Shape::rectangle
            : image.dimension == spv::Dim3D     ? Shape::volume
            : image.dimension == spv::DimCube   ? Shape::cube
            : image.dimension == spv::DimBuffer ? Shape::buffer
                                                : Shape::flat,
            image.is_arrayed, image.is_multisampled, image.number,
            has(spv::ImageFormatR32f, spv::ImageFormatR32i, spv::ImageFormatR32ui)      ? 1
            : has(spv::ImageFormatRg32f, spv::ImageFormatRg32i, spv::ImageFormatRg32ui) ? 2
                                                                                        : 4};
}

NumberLayout layout_of_leaf(const Stored& leaf) {
    NumberLayout layout{.type = leaf.number};
    const Stored* part = &leaf;
    const auto descend = [&](Type::Kind kind, int& count, uint32_t& stride) {
        if (part->kind != kind) return;
        count = static_cast<int>(part->count);
        stride = part->stride;
        part = part->parts.data();
    };
    descend(Type::Kind::array, layout.elements, layout.element_stride);
    descend(Type::Kind::matrix, layout.columns, layout.column_stride);
    descend(Type::Kind::vector, layout.rows, layout.row_stride);
    return layout;
}

class Binder {
public:
    explicit Binder(const Program& program) {
        for (uint32_t index = 0; index < program.properties.size(); ++index) {
            properties_.emplace(program.properties[index].name, index);
            for (const std::string& alias : program.properties[index].aliases) properties_.emplace(alias, index);
        }
    }

    std::vector<Resource> resources;

    void collect(StageInWork& stage) {
        for (const Instruction& variable : stage.module.globals()) {
            if (variable.opcode != spv::OpVariable) continue;
            switch (variable[0]) {
                case spv::StorageClassUniformConstant: collect_loose(stage, variable); break;
                case spv::StorageClassUniform:
                case spv::StorageClassPushConstant:
                case spv::StorageClassStorageBuffer: collect_block(stage, variable); break;
                case spv::StorageClassAtomicCounter: collect_counter(stage, variable); break;
                default: break;
            }
        }
    }

    void finish_blocks(const Variant& variant) {
        std::string name = "Uniforms";
        while (std::ranges::count(resources, name, &Resource::name) > 0) name += "Too";
        for (auto& [binding, block] : blocks_) {
            if (resources[binding].name == loose_block) resources[binding].name = block.stored.type_name = name;
            if (variant.is_for_hlsl && resources[binding].kind == ResourceKind::uniform_block)
                block.stored.transpose_matrices();
        }
    }

    void rewrite(StageInWork& stage, const Variant& variant) {
        StoredTypes types(stage);
        Moves moves;
        std::map<uint32_t, Id> declared;
        for (Use use : uses_[&stage]) {
            if (use.kind == Use::Kind::whole_handle) {
                set_binding(stage.editor, use.variable, use.binding);
                stage.editor.set_name({use.variable}, resources[use.binding].name);
                if (variant.placements.contains(resources[use.binding].elements[0].property.value_or(0))) {
                    moves.handles[use.path] = use.variable;
                    moves.places[use.variable] = use.place;
                }
                continue;
            }
            Id& variable = declared[use.binding];
            if (variable == 0) variable = declare(stage, types, use);
            stage.editor.remove_global(use.variable);
            if (use.kind == Use::Kind::inner_handle) {
                moves.handles[use.path] = variable;
                moves.places.try_emplace(use.variable, use.place);
                continue;
            }
            const Stored& block = blocks_.at(use.binding).stored;
            use.place.variable = variable;
            if (!blocks_.at(use.binding).is_words) {
                use.place.stored = &block;
                use.place.layout = nullptr;
            }
            if (use.kind == Use::Kind::loose) {
                use.place.stored = block.member(use.path);
                use.place.indices = {
                    stage.editor.constant(static_cast<uint32_t>(use.place.stored - block.parts.data()))};
            }
            moves.places[use.variable] = use.place;
        }
        move_pointers(stage, types, moves);
    }

private:
    /// What becomes of a variable, or of a part of it.
    struct Use {
        enum class Kind : uint8_t { block, loose, whole_handle, inner_handle };

        Kind kind;
        Id variable;
        uint32_t binding;
        NewPlace place{};
        std::string path{};
        std::vector<uint32_t> dimensions{};
        const Type* handle = nullptr;
    };

    struct Block {
        Stored stored{};
        bool is_words = false, is_coherent = false;
    };

    uint32_t property_named(const std::string& name) const {
        const auto found = properties_.find(name);
        if (found == properties_.end()) throw Error(fmt::format(R"(the uniform "{}" has no property)", name));
        return found->second;
    }

    /// `names` are the properties of its elements.
    uint32_t binding_of(ResourceKind kind, const std::string& name, const std::vector<std::string>& names) {
        const auto known =
            std::ranges::find_if(resources, [&](const Resource& it) { return it.kind == kind && it.name == name; });
        if (known != resources.end()) return static_cast<uint32_t>(known - resources.begin());
        Resource& resource = resources.emplace_back(Resource{kind, name});
        resource.is_array = names[0] != name;
        resource.is_array_of_arrays = std::ranges::count(names[0], '[') > std::ranges::count(name, '[') + 1;
        for (const std::string& element : names)
            resource.elements.push_back(
                {element == loose_block ? std::nullopt : std::optional(property_named(element))});
        return static_cast<uint32_t>(resources.size() - 1);
    }

    /// Adds a property for each number, vector or matrix, and for each array of those.
    void add_members(const Stored& stored, const spirv::Layout* source, const std::string& property, BlockMember at,
                     std::vector<BlockMember>& members) const {
        const bool is_array = stored.kind == Type::Kind::array;
        const Type::Kind inner = is_array ? stored.parts[0].kind : stored.kind;
        if (inner != Type::Kind::array && inner != Type::Kind::structure) {
            at.property = property_named(property);
            at.layout = layout_of_leaf(stored);
            return members.push_back(at);
        }
        for (uint32_t index = 0; index < (is_array ? stored.count : stored.parts.size()); ++index) {
            const Stored& part = stored.parts[is_array ? 0 : index];
            if (!is_array && !part.source_index) continue;
            const std::string step = is_array ? fmt::format("[{}]", index) : "." + part.name;
            const bool only_wraps = !is_array && part.is_nameless && stored.parts.size() == 1;
            const spirv::Layout::Part in_source =
                source != nullptr ? source->part(part.source_index.value_or(index)) : spirv::Layout::Part{};
            add_members(part, in_source.layout, only_wraps ? property : property + step,
                        {0,
                         at.path + (is_array ? step : "." + identifier_for(part.name)),
                         at.offset + (is_array ? index * stored.stride : part.offset),
                         {},
                         at.source_offset + in_source.offset},
                        members);
        }
    }

    /// A uniform block has every member that any stage gives it. `prefixes` begin the names of their properties.
    void add_to_block(uint32_t binding, const Stored& member, spirv::Layout::Part source,
                      const std::vector<std::string>& prefixes) {
        Stored& block = blocks_[binding].stored;
        Resource& resource = resources[binding];
        if (const Stored* known = block.member(member.name)) {
            if (known->size == member.size && known->number == member.number) return;
            throw Error(fmt::format(R"(the uniform "{}" has another type in another stage)", member.name));
        }
        block.type_name = resource.name;
        block.append(member, Packing::std140);
        resource.bytes = block.size;
        for (size_t element = 0; element < prefixes.size(); ++element)
            add_members(member, source.layout, prefixes[element] + member.name,
                        {0, identifier_for(member.name), block.parts.back().offset, {}, source.offset},
                        resource.elements.at(element).members);
    }

    void collect_loose(StageInWork& stage, const Instruction& variable) {
        const Type& type = stage.type_of(variable);
        const std::string name = spirv::uniform_name(stage.module, variable);
        const NewPlace place{.type = &type, .handle_path = name};
        if (type.has_handles)
            collect_handles(stage, {Use::Kind::inner_handle, variable.result, 0, place, name}, type, {name});
        if (!has_numbers(type)) return;
        const uint32_t binding = binding_of(ResourceKind::uniform_block, loose_block, {loose_block});
        Stored member = stored_type(stage.module, type, Packing::std140, true);
        member.name = name;
        add_to_block(binding, member, {}, {""});
        uses_[&stage].push_back({Use::Kind::loose, variable.result, binding, place, name});
    }

    void collect_handles(StageInWork& stage, Use use, const Type& type, std::vector<std::string> names) {
        const Type& inner = innermost(type);
        names = with_indices(std::move(names), dimensions_of(type));
        for (uint32_t index = 0; index < inner.members.size(); ++index) {
            if (!inner.members[index]->has_handles) continue;
            const std::string step = "." + member_name(stage.module, inner, index);
            Use member = use;
            member.path += step;
            std::ranges::copy(dimensions_of(type), std::back_inserter(member.dimensions));
            std::vector<std::string> member_names = names;
            for (std::string& name : member_names) name += step;
            collect_handles(stage, member, *inner.members[index], member_names);
        }
        if (!inner.members.empty()) return;
        const Type& image = inner.kind == Type::Kind::sampled_image ? *inner.element : inner;
        use.binding = binding_of(inner.kind == Type::Kind::sampler         ? ResourceKind::sampler
                                 : inner.kind == Type::Kind::sampled_image ? ResourceKind::texture_with_sampler
                                 : image.is_storage                        ? ResourceKind::image
                                                                           : ResourceKind::texture,
                                 use.path, names);
        if (inner.kind != Type::Kind::sampler) resources[use.binding].image = image_type_of(image);
        if (&type == use.place.type) use.kind = Use::Kind::whole_handle;
        use.handle = &type;
        uses_[&stage].push_back(use);
    }

    void collect_block(StageInWork& stage, const Instruction& variable) {
        const spirv::Module& module = stage.module;
        const Type &whole = stage.type_of(variable), &type = innermost(whole);
        const bool is_storage =
            variable[0] == spv::StorageClassStorageBuffer || module.decoration({type.id}, spv::DecorationBufferBlock);
        const spirv::Layout& layout = stage.translation.types.layout_of(
            type, is_storage || variable[0] == spv::StorageClassPushConstant ? Packing::std430 : Packing::std140);
        const std::string name = spirv::block_name(module, variable, type);
        const std::vector<uint32_t> dimensions = dimensions_of(whole);
        std::vector<std::string> names = with_indices({name}, dimensions);
        const uint32_t binding =
            binding_of(is_storage ? ResourceKind::storage_block : ResourceKind::uniform_block, name, names);
        NewPlace place{.type = &whole, .block_dimensions = static_cast<int>(dimensions.size())};
        if (is_storage) {
            const auto all_have = [&](spv::Decoration kind) {
                bool members_have = true;
                for (uint32_t index = 0; index < type.members.size(); ++index)
                    members_have = members_have && module.decoration({type.id, index}, kind);
                return members_have || module.decoration({variable.result}, kind);
            };
            const Stored stored = stored_type(module, type, Packing::std430);
            Block& block = add_storage(binding, stored, !lies_alike(stored, layout));
            block.is_coherent =
                block.is_coherent || all_have(spv::DecorationCoherent) || all_have(spv::DecorationVolatile);
            resources[binding].is_read_only = resources[binding].is_read_only && all_have(spv::DecorationNonWritable);
            place.storage = spv::StorageClassStorageBuffer;
            place.layout = &layout;
        } else {
            for (std::string& prefix : names) prefix += ".";
            for (uint32_t index = 0; index < type.members.size(); ++index) {
                if (!has_numbers(*type.members[index])) continue;
                Stored member = stored_type(module, *type.members[index], Packing::std140);
                member.name = member_name(module, type, index);
                add_to_block(binding, member, layout.members[index], names);
            }
            blocks_.try_emplace(binding);
        }
        uses_[&stage].push_back(
            {Use::Kind::block, variable.result, binding, place, module.name({variable.result}), dimensions});
    }

    /// Atomic counters are words of a storage block.
    void collect_counter(StageInWork& stage, const Instruction& variable) {
        const auto given = [&](spv::Decoration kind) {
            return stage.module.decoration({variable.result}, kind).value_or(0);
        };
        const std::string name = fmt::format("atomic_counters{}", given(spv::DecorationBinding));
        const uint32_t binding = binding_of(ResourceKind::storage_block, name, {name});
        add_storage(binding, {}, true);
        resources[binding].is_read_only = false;
        const Type& type = stage.type_of(variable);
        uses_[&stage].push_back({Use::Kind::block,
                                 variable.result,
                                 binding,
                                 {.type = &type,
                                  .storage = spv::StorageClassStorageBuffer,
                                  .layout = &stage.translation.types.layout_of(type),
                                  .first_word = given(spv::DecorationOffset) / 4}});
    }

    /// A storage block keeps its members if std430 puts them where they lie, in every stage. Otherwise it is words.
    Block& add_storage(uint32_t binding, Stored stored, bool needs_words) {
        stored.type_name = resources[binding].name;
        Block& block = blocks_.try_emplace(binding, Block{stored}).first->second;
        if (!needs_words && block.stored == stored) return block;
        const Stored word{Type::Kind::scalar, NumberType::unsigned_integer, 0, 4};
        block.is_words = true;
        block.stored.parts = {{.kind = Type::Kind::array, .stride = 4, .parts = {word}, .name = "words"}};
        return block;
    }

    static void set_binding(ModuleEditor& editor, Id variable, uint32_t binding) {
        editor.undecorate({variable}, spv::DecorationLocation);
        editor.decorate({variable}, spv::DecorationDescriptorSet, {0});
        editor.decorate({variable}, spv::DecorationBinding, {binding});
    }

    Id declare(StageInWork& stage, StoredTypes& types, const Use& use) {
        ModuleEditor& editor = stage.editor;
        const Resource& resource = resources[use.binding];
        const bool is_handle = use.kind == Use::Kind::inner_handle;
        Id type = is_handle ? use.handle->id : types.declare(blocks_.at(use.binding).stored);
        if (!is_handle) editor.decorate({type}, spv::DecorationBlock);
        for (auto count = use.dimensions.rbegin(); count != use.dimensions.rend(); ++count)
            type = editor.array_type(type, *count);
        const std::string name = use.kind == Use::Kind::loose ? "uniforms"
                                 : !is_handle && (use.path.empty() || use.path == resource.name)
                                     ? resource.name + "_block"
                                     : use.path;
        const Id variable =
            editor.add_variable(is_handle ? spv::StorageClassUniformConstant : use.place.storage, type, name);
        set_binding(editor, variable, use.binding);
        if (resource.kind == ResourceKind::storage_block) {
            if (resource.is_read_only) editor.decorate({variable}, spv::DecorationNonWritable);
            if (blocks_.at(use.binding).is_coherent) editor.decorate({variable}, spv::DecorationCoherent);
        }
        return variable;
    }

    std::map<std::string, uint32_t> properties_;
    std::map<uint32_t, Block> blocks_;  ///< By their bindings.
    std::map<const StageInWork*, std::vector<Use>> uses_;
};

}  // namespace

std::vector<Resource> bind_resources(const Program& program, const Variant& variant, std::deque<StageInWork>& stages) {
    Binder binder(program);
    for (StageInWork& stage : stages) at_place({stage.module.file()}, [&] { binder.collect(stage); });
    binder.finish_blocks(variant);
    for (StageInWork& stage : stages) at_place({stage.module.file()}, [&] { binder.rewrite(stage, variant); });
    return std::move(binder.resources);
}

}  // namespace tessera::portable
