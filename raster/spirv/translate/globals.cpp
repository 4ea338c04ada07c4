#include "raster/spirv/translate/globals.h"

#include <fmt/core.h>

#include "raster/spirv/translate/memory.h"

namespace tessera::spirv {
namespace {

constexpr uint32_t most_shared_bytes = 65536;

class Globals {
public:
    Globals(Translation& t, const SpirvSource& source, const DeclareInterface& declare_interface)
        : t_(t), module_(t.module), source_(source), declare_interface_(declare_interface) {}

    std::vector<std::string> specialization_keys;

    void translate(const Instruction& in) {
        if (t_.types.declare(in, [&](Id id) { return t_.constant(id); }) || translate_composite(t_, in)) return;
        switch (in.opcode) {
            case spv::OpConstant: return t_.define(in, {t_.builder.bits(in[0])});
            case spv::OpConstantTrue:
            case spv::OpConstantFalse:
                return t_.define(in, {t_.builder.bits(in.opcode == spv::OpConstantTrue ? all_bits : 0)});
            case spv::OpSpecConstant: return specialize(in, in[0]);
            case spv::OpSpecConstantTrue: return specialize(in, all_bits);
            case spv::OpSpecConstantFalse: return specialize(in, 0);
            case spv::OpSpecConstantOp: {
                const Instruction inner{in[0], in.type, in.result, in.operands.subspan(1)};
                if (translate_arithmetic(t_, inner) || translate_composite(t_, inner)) return;
                break;
            }
            case spv::OpVariable: return declare_variable(in);
            default: break;
        }
        throw Error(
            fmt::format("Tessera does not support SPIR-V's instruction with opcode {} outside a function", in.opcode));
    }

private:
    static uint32_t bits_of(double value, NumberType type, const std::string& key) {
        if (type == NumberType::boolean) return value != 0 ? all_bits : 0;
        if (type == NumberType::real) return std::bit_cast<uint32_t>(static_cast<float>(value));
        const double lowest = type == NumberType::signed_integer ? INT32_MIN : 0;
        if (value == std::floor(value) && value >= lowest && value <= lowest + UINT32_MAX)
            return static_cast<uint32_t>(static_cast<int64_t>(value));
        throw Error(fmt::format(R"(the constant "{}" is an integer, and cannot be {})", key, value));
    }

    void specialize(const Instruction& in, uint32_t bits) {
        const std::optional<uint32_t> id = module_.decoration({in.result}, spv::DecorationSpecId);
        for (const std::string& key : {id ? std::to_string(*id) : "", module_.name({in.result})}) {
            if (key.empty()) continue;
            specialization_keys.push_back(key);
            if (const auto given = source_.specialization.find(key); given != source_.specialization.end())
                bits = bits_of(given->second, t_.types[in.type].number, key);
        }
        t_.define(in, {t_.builder.bits(bits)});
    }

    void declare_variable(const Instruction& in) {
        if (t_.types[in.type].kind != Type::Kind::pointer) throw Error("a variable's type must be a pointer");
        const Type& type = *t_.types[in.type].element;
        switch (in[0]) {
            case spv::StorageClassPrivate:
                return define_private(t_, in, t_.flows.of(t_.entry.function).partly_written.contains(in.result));
            case spv::StorageClassInput:
            case spv::StorageClassOutput:
                // A module's other entry points have inputs and outputs of their own.
                if (std::ranges::count(t_.entry.interface, in.result) == 0) return;
                define_variable(in, type, declare_interface_(in));
                if (in.size() > 1) store(t_, t_[in.result], t_.words(in[1]));
                return;
            case spv::StorageClassUniformConstant: return declare_loose(in, type);
            case spv::StorageClassUniform:
            case spv::StorageClassPushConstant:
            case spv::StorageClassStorageBuffer: return declare_blocks(in, type);
            case spv::StorageClassAtomicCounter: return declare_counter(in, type);
            case spv::StorageClassWorkgroup: return declare_shared(in, type);
            default: throw Error(fmt::format("Tessera does not support variables of storage class {}", in[0]));
        }
    }

    void define_variable(const Instruction& in, const Type& type, Words words) {
        define_pointer(t_, in, {.layout = &t_.types.layout_of(type), .variable = t_.add_variable(std::move(words))});
    }

    std::optional<int> binding_of(const Instruction& in) const {
        const std::optional<uint32_t> binding = module_.decoration({in.result}, spv::DecorationBinding);
        return binding ? std::optional(static_cast<int>(*binding)) : std::nullopt;
    }

    void declare_loose(const Instruction& in, const Type& type) {
        if (type.has_handles) {
            Words words;
            words.reserve(type.size());
            add_with_handles({uniform_name(module_, in), {}, binding_of(in)}, type, words);
            return define_variable(in, type, std::move(words));
        }
        const Layout& layout = t_.types.layout_of(type);
        std::vector<uint32_t> initial;
        if (in.size() > 1) {
            const Words words = part_of(t_.words(in[1]), 0, type.size());
            layout.for_each_word(0, [&](uint32_t offset, NumberType number) {
                initial.push_back(words[offset / 4].constant().value_or(0) &
                                  (number == NumberType::boolean ? 1 : all_bits));
            });
        }
        define_pointer(t_, in,
                       {.layout = &layout,
                        .offset = t_.uniforms.add_loose(uniform_name(module_, in), module_, layout, initial),
                        .regions = {region::uniforms},
                        .never_changes = true});
    }

    /// Appends the words of a uniform that is, or holds, an image or a sampler.
    void add_with_handles(const Uniforms::Name& name, const Type& type, Words& words) {
        Builder& builder = t_.builder;
        const std::string& whole = name.text;
        builder.spend(16);
        if (!type.has_handles) {
            const Layout& layout = t_.types.layout_of(type);
            layout.for_each_word(t_.uniforms.add_loose(whole, module_, layout, {}),
                                 [&](uint32_t offset, NumberType number) {
                                     const Word word = builder.load(region::uniforms, builder.bits(0), offset, true);
                                     words.push_back(number == NumberType::boolean ? ~same_bits(word, 0U) : word);
                                 });
        } else if (type.kind == Type::Kind::array) {
            if (type.size() == 0)
                throw Error("it needs arrays of resources without a size, which Tessera does not support");
            size_t each = 1;
            for (const Type* inner = type.element; inner->kind == Type::Kind::array; inner = inner->element)
                each *= inner->count;
            for (uint32_t index = 0; index < type.count; ++index)
                add_with_handles({fmt::format("{}[{}]", whole, index), {}, element_binding(name.binding, index * each)},
                                 *type.element, words);
        } else if (type.kind == Type::Kind::structure) {
            for (uint32_t index = 0; index < type.members.size(); ++index) {
                const std::string member = module_.name({type.id, index});
                add_with_handles(
                    {member.empty() ? fmt::format("{}.member{}", whole, index) : fmt::format("{}.{}", whole, member)},
                    *type.members[index], words);
            }
        } else {
            const bool is_combined = type.kind == Type::Kind::sampled_image;
            words.push_back(builder.bits(t_.uniforms.add_handle(name, is_combined ? *type.element : type)));
            if (is_combined) words.push_back(builder.bits(0));
        }
    }

    /// In OpenGL each element of an array has the next binding.
    std::optional<int> element_binding(std::optional<int> first, size_t index) const {
        return first && t_.is_opengl() ? std::optional(static_cast<int>(static_cast<size_t>(*first) + index)) : first;
    }

    void declare_blocks(const Instruction& in, const Type& type) {
        std::vector<std::string> indices{""};
        const Type* block = &type;
        for (; block->kind == Type::Kind::array; block = block->element) {
            t_.builder.spend(indices.size() * block->count * 16);
            if (block->count == 0)
                throw Error("it needs arrays of resources without a size, which Tessera does not support");
            std::vector<std::string> longer;
            for (const std::string& outer : indices) {
                for (uint32_t index = 0; index < block->count; ++index)
                    longer.push_back(fmt::format("{}[{}]", outer, index));
            }
            indices = std::move(longer);
        }
        if (block->has_handles) throw Error("a block cannot hold images or samplers");
        const bool is_storage =
            in[0] == spv::StorageClassStorageBuffer || module_.decoration({block->id}, spv::DecorationBufferBlock);
        const Layout& layout = t_.types.layout_of(
            *block, is_storage || in[0] == spv::StorageClassPushConstant ? Packing::std430 : Packing::std140);

        const std::string name = block_name(module_, in, *block), other = module_.name({in.result});
        Pointer pointer{.layout = &layout,
                        .array_of_blocks = block != &type ? &type : nullptr,
                        .never_changes = !is_storage || is_read_only(in, *block)};
        for (const std::string& index : indices) {
            Uniforms::Name names{name + index, {}, element_binding(binding_of(in), pointer.regions.size())};
            if (!other.empty() && other != name) names.aliases.push_back(other + index);
            pointer.regions.push_back(is_storage ? t_.uniforms.add_storage_block(names)
                                                 : t_.uniforms.add_block(names, module_, layout));
        }
        if (in.size() > 1 && !is_storage && block == &type) initialize_block(pointer.regions[0], layout, in[1]);
        define_pointer(t_, in, std::move(pointer));
    }

    /// A member that the initialiser leaves undefined has no default.
    void initialize_block(uint16_t region, const Layout& layout, Id initializer) {
        const auto definition = [&](Id id) {
            const auto found = std::ranges::find(module_.globals(), id, &Instruction::result);
            return found != module_.globals().end() ? *found : Instruction{};
        };
        const Instruction whole = definition(initializer);
        for (size_t index = 0; whole.opcode == spv::OpConstantComposite && index < layout.members.size(); ++index) {
            t_.builder.spend(module_.globals().size() / 16);
            if (definition(whole[index]).opcode == spv::OpUndef) continue;
            const Words words = t_.words(whole[index]);
            size_t next = 0;
            layout.members[index].layout->for_each_word(layout.members[index].offset, [&](uint32_t offset, NumberType) {
                t_.uniforms.initialize(region, offset, part_of(words, next++, 1)[0].constant().value_or(0));
            });
        }
    }

    bool is_read_only(const Instruction& variable, const Type& block) const {
        bool all_members = true;
        for (uint32_t index = 0; index < block.members.size(); ++index)
            all_members = all_members && module_.decoration({block.id, index}, spv::DecorationNonWritable);
        return all_members || module_.decoration({variable.result}, spv::DecorationNonWritable);
    }

    void declare_counter(const Instruction& in, const Type& type) {
        const int binding = binding_of(in).value_or(0);
        const uint32_t offset = module_.decoration({in.result}, spv::DecorationOffset).value_or(0);
        if (offset > 1 << 28) throw Error("a counter lies past any buffer");
        define_pointer(
            t_, in,
            {.layout = &t_.types.layout_of(type),
             .offset = offset,
             .regions = {t_.uniforms.add_storage_block({fmt::format("atomic_counters{}", binding), {}, binding})}});
    }

    void declare_shared(const Instruction& in, const Type& type) {
        uint32_t& bytes = t_.builder.code().shared_bytes;
        if (bytes + 4 * type.words > most_shared_bytes) throw Error("a workgroup's shared variables take over 64 KiB");
        define_pointer(t_, in,
                       {.layout = &t_.types.layout_of(type),
                        .offset = std::exchange(bytes, bytes + 4 * type.size()),
                        .regions = {region::shared}});
    }

    Translation& t_;
    const Module& module_;
    const SpirvSource& source_;
    const DeclareInterface& declare_interface_;
};

}  // namespace

std::string uniform_name(const Module& module, const Instruction& variable) {
    const auto given = [&](spv::Decoration kind) { return module.decoration({variable.result}, kind); };
    if (std::string name = module.name({variable.result}); !name.empty()) return name;
    if (variable[0] == spv::StorageClassPushConstant) return "push_constants";
    if (const std::optional<uint32_t> binding = given(spv::DecorationBinding))
        return fmt::format("set{}_binding{}", given(spv::DecorationDescriptorSet).value_or(0), *binding);
    return fmt::format("uniform{}", given(spv::DecorationLocation).value_or(variable.result));
}

std::string block_name(const Module& module, const Instruction& variable, const Type& block) {
    // GLSL names a block by its type. Other languages make up that name, and their users know the variable's.
    const std::string of_type = module.name({block.id});
    const bool goes_by_type = !of_type.empty() && (module.is_from_glsl() || module.name({variable.result}).empty());
    return goes_by_type ? of_type : uniform_name(module, variable);
}

std::vector<std::string> translate_globals(Translation& translation, const SpirvSource& source,
                                           const DeclareInterface& declare_interface) {
    Globals globals(translation, source, declare_interface);
    for (const Instruction& instruction : translation.module.globals()) {
        translation.module.at(instruction, [&] { globals.translate(instruction); });
    }
    return std::move(globals.specialization_keys);
}

}  // namespace tessera::spirv
