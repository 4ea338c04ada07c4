#include "golden/export/locations.h"

#include <algorithm>

#include <fmt/core.h>

#include "raster/spirv/translate/interface.h"
#include "raster/spirv/translate/stage_inputs.h"

namespace tessera::portable {
namespace {

/// OpenGL promises no more.
constexpr uint32_t most_attribute_locations = 16;

uint32_t locations_in(const spirv::Type& type) {
    if (type.kind == spirv::Type::Kind::scalar || type.kind == spirv::Type::Kind::vector) return 1;
    uint32_t sum = type.element != nullptr ? type.count * locations_in(*type.element) : 0;
    for (const spirv::Type* member : type.members) sum += locations_in(*member);
    return sum;
}

/// An input or output that is not built in.
struct Varying {
    const spirv::Instruction* variable;
    const spirv::Type* whole;
    const spirv::Type* type;  ///< Of one vertex's, where the stage sees several.
    std::string name;
    std::optional<uint32_t> location;
    uint32_t component;
    bool has_located_members = false;

    Id id() const { return variable->result; }
    uint32_t end() const { return location.value_or(0) + locations_in(*type); }
    bool overlaps(const Varying& other) const {
        return location && other.location && *location < other.end() && *other.location < end();
    }
};

std::vector<Varying> varyings_of(const StageInWork& stage, spv::StorageClass storage) {
    const spirv::Module& module = stage.module;
    const bool sees_several = stage.kind == StageKind::tess_control ||
                              (storage == spv::StorageClassInput &&
                               (stage.kind == StageKind::tess_evaluation || stage.kind == StageKind::geometry));
    std::vector<Varying> varyings;
    for (const spirv::Instruction& variable : module.globals()) {
        if (variable.opcode != spv::OpVariable || variable[0] != storage ||
            stage.editor.find_global(variable.result) == nullptr)
            continue;
        const spirv::Type &whole = stage.type_of(variable), &inner = innermost(whole);
        const auto given = [&](spv::Decoration kind) {
            const std::optional<uint32_t> own = module.decoration({variable.result}, kind);
            return own ? own : module.decoration({inner.id, 0}, kind);
        };
        if (given(spv::DecorationBuiltIn)) continue;
        const bool is_block = module.decoration({inner.id}, spv::DecorationBlock).has_value();
        varyings.push_back({&variable, &whole, sees_several && !given(spv::DecorationPatch) ? whole.element : &whole,
                            module.name({is_block ? inner.id : variable.result}), given(spv::DecorationLocation),
                            module.decoration({variable.result}, spv::DecorationComponent).value_or(0),
                            module.decoration({inner.id, 0}, spv::DecorationLocation).has_value()});
    }
    return varyings;
}

void set_location(ModuleEditor& editor, Varying& varying, uint32_t location, uint32_t component = 0) {
    varying.location = location;
    varying.component = component;
    if (!varying.has_located_members) editor.decorate({varying.id()}, spv::DecorationLocation, {location});
    editor.undecorate({varying.id()}, spv::DecorationComponent);
    if (component != 0) editor.decorate({varying.id()}, spv::DecorationComponent, {component});
}

/// Makes an input or output an ordinary variable, which starts as zero. Its decorations go to `heirs`.
void make_private(ModuleEditor& editor, const Varying& varying, const std::vector<Id>& heirs = {}) {
    const Id id = varying.id();
    const auto is_own = [&](const Op& note) { return note.code == spv::OpDecorate && note.operands[0] == id; };
    for (Op note : Code(editor.notes)) {
        for (const Id heir : is_own(note) ? heirs : std::vector<Id>()) {
            note.operands[0] = heir;
            editor.notes.push_back(note);
        }
    }
    std::erase_if(editor.notes, is_own);
    editor.undecorate({innermost(*varying.whole).id}, spv::DecorationBlock);
    editor.remove_global(id);
    if (!editor.is_used(id)) return;

    const Id type = editor.pointer_type(spv::StorageClassPrivate, varying.whole->id);
    const Id zero = editor.shared_global(spv::OpConstantNull, varying.whole->id, {});
    editor.globals.push_back({spv::OpVariable, type, id, {spv::StorageClassPrivate, zero}});
    std::set<Id> pointers{id};
    for (auto& [function, code] : editor.functions) {
        for (Op& op : code) {
            if ((op.code != spv::OpAccessChain && op.code != spv::OpInBoundsAccessChain) ||
                !pointers.contains(op.operands[0]))
                continue;
            pointers.insert(op.result);
            op.type = editor.pointer_type(spv::StorageClassPrivate, editor.find_global(op.type)->operands[1]);
        }
    }
}

/// Numbers, vectors, and arrays of those, which can be copied part by part.
struct Plain {
    NumberType number;
    uint32_t components;
    std::vector<uint32_t> dimensions{};

    Id declare(ModuleEditor& editor) const {
        Id type = editor.number_type(number, components);
        for (auto count = dimensions.rbegin(); count != dimensions.rend(); ++count)
            type = editor.array_type(type, *count);
        return type;
    }
    bool operator==(const Plain&) const = default;
};

std::optional<Plain> plain_of(const spirv::Type& type) {
    const spirv::Type& inner = innermost(type);
    if (inner.kind != spirv::Type::Kind::scalar && inner.kind != spirv::Type::Kind::vector) return std::nullopt;
    Plain plain{inner.number, inner.size()};
    for (const spirv::Type* part = &type; part != &inner; part = part->element) plain.dimensions.push_back(part->count);
    return plain;
}

struct PlainVariable {
    Id id;
    spv::StorageClass storage;
    Plain type;
};

/// Copies what both have. A vector's further components are those of (0, 0, 0, 1).
void copy_parts(const Emitter& emit, const PlainVariable& from, const PlainVariable& to, const Operands& indices = {}) {
    ModuleEditor& editor = emit.editor;
    if (const size_t depth = indices.size(); depth < from.type.dimensions.size()) {
        for (uint32_t index = 0; index < std::min(from.type.dimensions[depth], to.type.dimensions.at(depth)); ++index) {
            Operands deeper = indices;
            deeper.push_back(editor.constant(index));
            copy_parts(emit, from, to, deeper);
        }
        return;
    }
    const NumberType number = to.type.number;
    const Id from_type = editor.number_type(number, from.type.components),
             to_type = editor.number_type(number, to.type.components);
    Id value = emit(spv::OpLoad, from_type, {emit.pointer(from.storage, from_type, from.id, indices)});
    if (from_type != to_type) {
        const uint32_t one = number == NumberType::real ? std::bit_cast<uint32_t>(1.0f) : 1;
        Operands parts;
        for (uint32_t c = 0; c < to.type.components; ++c) {
            parts.push_back(c >= from.type.components ? editor.constant(c == 3 ? one : 0, number)
                            : from.type.components > 1
                                ? emit(spv::OpCompositeExtract, editor.number_type(number), {value, c})
                                : value);
        }
        value = parts.size() > 1 ? emit(spv::OpCompositeConstruct, to_type, parts) : parts[0];
    }
    emit.store(emit.pointer(to.storage, to_type, to.id, indices), value);
}

/// If the input is shorter or longer than the output, the stage gets one that is alike, and copies it first.
void match_types(ModuleEditor& editor, const Varying& input, const Varying& output) {
    const std::optional<Plain> own = plain_of(*input.whole), wanted = plain_of(*input.type);
    std::optional<Plain> given = plain_of(*output.type);
    if (!own || !given || given == wanted || given->dimensions.size() != wanted->dimensions.size()) return;
    if (input.whole != input.type) given->dimensions.insert(given->dimensions.begin(), input.whole->count);
    const Id alike = editor.add_variable(spv::StorageClassInput, given->declare(editor), input.name + "_in");
    make_private(editor, input, {alike});
    Code copy;
    copy_parts({editor, copy}, {alike, spv::StorageClassInput, *given}, {input.id(), spv::StorageClassPrivate, *own});
    Code& main = editor.entry_function();
    const auto start =
        std::find_if(main.begin() + 2, main.end(), [](const Op& op) { return op.code != spv::OpVariable; });
    main.insert(start, copy.begin(), copy.end());
}

/// `kept` has the new index of each member that stays.
void keep_members(ModuleEditor& editor, Id variable, const spirv::Type& whole,
                  const std::map<uint32_t, uint32_t>& kept) {
    const Id block = innermost(whole).id;
    const size_t place = whole.id == block ? 1 : 2;
    for (auto& [id, function] : editor.functions) {
        for (Op& op : function) {
            if (op.code != spv::OpAccessChain || op.operands[0] != variable || op.operands.size() <= place) continue;
            const auto member = kept.find(editor.find_global(op.operands[place])->operands[0]);
            if (member == kept.end()) throw Error("it uses a member of gl_PerVertex that only old OpenGL has");
            op.operands[place] = editor.constant(member->second);
        }
    }
    const auto is_of_member = [&](const Op& note) {
        return (note.code == spv::OpMemberName || note.code == spv::OpMemberDecorate) && note.operands[0] == block;
    };
    std::erase_if(editor.notes, [&](const Op& note) { return is_of_member(note) && !kept.contains(note.operands[1]); });
    for (Op& note : editor.notes) {
        if (is_of_member(note)) note.operands[1] = kept.at(note.operands[1]);
    }
    Operands members;
    for (const auto& [old_index, new_index] : kept) members.push_back(innermost(whole).members[old_index]->id);
    std::ranges::find(editor.globals, block, &Op::result)->operands = members;
}

}  // namespace

void trim_built_in_blocks(StageInWork& stage) {
    for (const spirv::Instruction& variable : stage.module.globals()) {
        if (variable.opcode != spv::OpVariable || !stage.module.is_trusted()) continue;
        const spirv::Type &whole = stage.type_of(variable), &block = innermost(whole);
        std::map<uint32_t, uint32_t> kept;
        for (uint32_t index = 0; index < block.members.size(); ++index) {
            if (stage.module.decoration({block.id, index}, spv::DecorationBuiltIn))
                kept.emplace(index, static_cast<uint32_t>(kept.size()));
        }
        if (!kept.empty() && kept.size() < block.members.size())
            keep_members(stage.editor, variable.result, whole, kept);
    }
}

std::vector<VertexInput> locate_vertex_inputs(StageInWork& vertex, const SpirvSource& source) {
    std::vector<Varying> variables = varyings_of(vertex, spv::StorageClassInput);
    const bool keeps_own = std::ranges::all_of(variables, [](const Varying& input) {
        return input.location && input.component == 0 && input.end() <= most_attribute_locations;
    });
    std::vector<VertexInput> inputs;
    uint32_t next = 0;
    for (Varying& input : variables) {
        if (!vertex.editor.is_used(input.id())) {
            make_private(vertex.editor, input);
            continue;
        }
        if (keeps_own) next = input.location.value_or(0);
        set_location(vertex.editor, input, next);
        vertex.editor.set_name({input.id()}, input.name);
        for (const spirv::Port& port : spirv::ports_of(vertex.translation, *input.variable))
            inputs.push_back(
                {port.name, next++, port.type, static_cast<int>(port.size), spirv::stream_of(port, source)});
    }
    return inputs;
}

void link_stages(StageInWork& stage, StageInWork* next) {
    std::vector<Varying> outputs = varyings_of(stage, spv::StorageClassOutput), inputs;
    if (next != nullptr) inputs = varyings_of(*next, spv::StorageClassInput);
    // The stages join these by their locations if both have one, and otherwise by their names.
    const std::vector<Varying> declared = outputs;
    uint32_t free = 0;
    for (const Varying& output : outputs) free = std::max(free, output.location ? output.end() : 0);
    const auto locate = [&](Varying& output) {
        if (output.location) return;
        set_location(stage.editor, output, free);
        free = output.end();
    };

    std::set<Id> needed;
    for (Varying& input : inputs) {
        const auto is_joined = [&](const Varying& output) {
            return input.location && output.location
                       ? input.location == output.location && input.component == output.component
                       : input.name == output.name;
        };
        bool is_fed = false;
        if (next->editor.is_used(input.id())) {
            for (const Varying& output : declared) {
                if (!is_joined(output) && !output.overlaps(input)) continue;
                needed.insert(output.id());
                is_fed = true;
            }
        }
        const auto joined = std::ranges::find_if(declared, is_joined);
        if (is_fed) next->editor.set_name({input.id()}, next->module.name({input.id()}));
        if (!is_fed) {
            make_private(next->editor, input);
        } else if (joined != declared.end()) {
            Varying& output = outputs[joined - declared.begin()];
            locate(output);
            set_location(next->editor, input, output.location.value_or(0), output.component);
            match_types(next->editor, input, output);
        }
    }
    for (Varying& output : outputs) {
        stage.editor.set_name({output.id()}, stage.module.name({output.id()}));
        // A control stage's invocations read each other's outputs.
        if (needed.contains(output.id()) || stage.kind == StageKind::tess_control) {
            locate(output);
        } else {
            make_private(stage.editor, output);
        }
    }
}

void locate_fragment_outputs(StageInWork& fragment, int targets) {
    ModuleEditor& editor = fragment.editor;
    std::vector<Varying> outputs = varyings_of(fragment, spv::StorageClassOutput);
    const bool shares_locations = std::ranges::any_of(outputs, &Varying::component);
    uint32_t next = 0;
    Code copies;
    for (Varying& output : outputs) {
        if (!output.location) {
            set_location(editor, output, next);
            next = output.end();
        }
        editor.set_name({output.id()}, output.name);
        const std::optional<Plain> own = plain_of(*output.whole);
        const int count = output.name == "gl_FragColor" ? targets : 1;
        if (!editor.is_used(output.id())) {
            make_private(editor, output);
        } else if (own && !shares_locations && (own->components < 4 || count > 1)) {
            const Plain wide{own->number, 4, own->dimensions};
            std::vector<Id> heirs;
            while (std::ssize(heirs) < count) {
                heirs.push_back(editor.add_variable(spv::StorageClassOutput, wide.declare(editor),
                                                    fmt::format("{}_out{}", output.name, heirs.size())));
                copy_parts({editor, copies}, {output.id(), spv::StorageClassPrivate, *own},
                           {heirs.back(), spv::StorageClassOutput, wide});
            }
            make_private(editor, output, heirs);
            for (uint32_t target = 1; target < heirs.size(); ++target)
                editor.decorate({heirs[target]}, spv::DecorationLocation, {target});
        }
    }
    if (!copies.empty()) editor.run_after_entry(copies);
}

}  // namespace tessera::portable
