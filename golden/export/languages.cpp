#include "golden/export/languages.h"

#include <algorithm>
#include <cctype>
#include <deque>
#include <set>

#include <fmt/format.h>
#include <spirv_cross/spirv_hlsl.hpp>
#include <spirv_cross/spirv_msl.hpp>

namespace tessera::portable {
namespace {

namespace cross = spirv_cross;

constexpr const char* language_titles[] = {"GLSL", "HLSL", "Metal", "SPIR-V"};

/// HLSL's keywords that GLSL or a scene may well use for a name.
constexpr std::string_view hlsl_keywords =
    " asm bool break case cbuffer centroid class column_major compile const continue default discard do double dword "
    "else export extern false float for groupshared half if in inline inout int interface line lineadj linear matrix "
    "namespace nointerpolation noperspective out packoffset pass point precise register return row_major sample "
    "sampler shared snorm static string struct switch tbuffer technique texture triangle triangleadj true typedef uint "
    "uniform unorm unsigned vector void volatile while ";

/// A stage's variables that are resources, by their bindings.
std::multimap<uint32_t, uint32_t> resources_in(const cross::Compiler& compiler) {
    std::multimap<uint32_t, uint32_t> variables;
    for (uint32_t id = 1; id < compiler.get_current_id_bound(); ++id) {
        if (compiler.has_decoration(id, spv::DecorationBinding))
            variables.emplace(compiler.get_decoration(id, spv::DecorationBinding), id);
    }
    return variables;
}

/// The names of a struct's members, and of those of its structs.
void add_member_names(const cross::Compiler& compiler, const cross::SPIRType& type, std::vector<std::string>& names) {
    for (uint32_t index = 0; index < type.member_types.size(); ++index) {
        names.push_back(compiler.get_member_name(type.self, index));
        add_member_names(compiler, compiler.get_type(type.member_types[index]), names);
    }
}

void replace_everywhere(std::string& text, const std::string& old, const std::string& replacement) {
    for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + replacement.size()))
        text.replace(at, old.size(), replacement);
}

/// What all languages share: numbering the slots, and learning what each name has become.
class ProgramWriter {
public:
    explicit ProgramWriter(const PortableProgram& program) : program_(program) {}
    virtual ~ProgramWriter() = default;

    WrittenProgram write() {
        for (const StageModule& stage : program_.stages) written_.stages.push_back(write_stage(stage));
        finish();
        for (Slot& slot : written_.slots) {
            for (const BlockMember& member : program_.resources[slot.resource].elements[0].members)
                slot.members.push_back(renamed(slot.resource, member.path));
        }
        return {std::move(written_.stages), {written_.slots.begin(), written_.slots.end()}};
    }

protected:
    virtual std::string write_stage(const StageModule& stage) = 0;
    virtual void finish() {}

    /// Returns null if the slot is there already, as it is for a second stage.
    Slot* add_slot(uint32_t resource, std::optional<uint32_t> sampler = {}) {
        if (find_slot(resource, sampler) != nullptr) return nullptr;
        return &written_.slots.emplace_back(Slot{resource, program_.resources[resource].name, 0, "", sampler});
    }

    Slot* find_slot(uint32_t resource, std::optional<uint32_t> sampler = {}) {
        const auto found = std::ranges::find_if(
            written_.slots, [&](const Slot& slot) { return slot.resource == resource && slot.sampler == sampler; });
        return found != written_.slots.end() ? &*found : nullptr;
    }

    uint32_t next_number(char kind, const Resource& resource) {
        return std::exchange(counts_[kind], counts_[kind] + static_cast<uint32_t>(resource.elements.size()));
    }

    /// SPIRV-Cross changes a name that is a keyword. `slots` are by their variables.
    std::string compile(cross::CompilerGLSL& compiler, const std::map<uint32_t, Slot*>& slots) {
        cross::CompilerGLSL::Options options = compiler.get_common_options();
        options.force_zero_initialized_variables = true;
        compiler.set_common_options(options);
        const auto member_names = [&] {
            std::vector<std::string> names;
            for (const auto& [id, slot] : slots) add_member_names(compiler, compiler.get_type_from_variable(id), names);
            return names;
        };
        const std::vector<std::string> before = member_names();
        std::string text = compiler.compile();
        const std::vector<std::string> after = member_names();
        for (size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
            if (before[i] != after[i]) new_names_[before[i]] = after[i];
        }
        return text;
    }

    std::string renamed(uint32_t resource, const std::string& path) const {
        std::string result;
        for (size_t start = 0, end = 0; start < path.size(); start = end + 1) {
            end = std::min(path.find_first_of(".[", start), path.size());
            const std::string word = path.substr(start, end - start);
            const auto outer = start == 0 ? outer_names_.find({resource, word}) : outer_names_.end();
            result += outer != outer_names_.end() ? outer->second
                      : new_names_.contains(word) ? new_names_.at(word)
                                                  : word;
            result += path.substr(end, 1);
        }
        return result;
    }

    static bool is_block(const Resource& resource) {
        return resource.kind == ResourceKind::uniform_block || resource.kind == ResourceKind::storage_block;
    }

    const PortableProgram& program_;
    struct {
        std::vector<std::string> stages;
        std::deque<Slot> slots;
    } written_;
    std::map<std::pair<uint32_t, std::string>, std::string> outer_names_;  ///< Of a block's own members.

private:
    std::map<char, uint32_t> counts_;
    std::map<std::string, std::string> new_names_;
};

class GlslWriter : public ProgramWriter {
public:
    GlslWriter(const PortableProgram& program, const PortChanges* changes)
        : ProgramWriter(program), changes_(changes) {}

private:
    std::string write_stage(const StageModule& stage) override {
        cross::CompilerGLSL compiler(stage.words);
        cross::CompilerGLSL::Options options;
        options.version = 450;
        options.vertex.support_nonzero_base_instance = !stage.counts_instances_from_zero;
        compiler.set_common_options(options);
        const std::multimap<uint32_t, uint32_t> variables = resources_in(compiler);
        const uint32_t no_sampler = compiler.build_dummy_sampler_for_combined_images();
        const auto used = compiler.get_active_interface_variables();
        if (changes_ != nullptr) {
            compiler.set_enabled_interface_variables(used);
            change_for_port(compiler, stage.kind);
        } else if (stage.kind == StageKind::fragment) {
            compiler.add_header_line(
                pixel_origin_in_glsl(program_.pixels_start_at_top, program_.pixel_centers_are_whole));
        }
        compiler.build_combined_image_samplers();

        std::map<uint32_t, Slot*> slots;
        for (const cross::CombinedImageSampler& pair : compiler.get_combined_image_samplers()) {
            const auto binding = [&](uint32_t id) { return compiler.get_decoration(id, spv::DecorationBinding); };
            slots[pair.combined_id] = slot_for(binding(pair.image_id), uint32_t{pair.sampler_id} != no_sampler
                                                                           ? std::optional(binding(pair.sampler_id))
                                                                           : std::nullopt);
        }
        for (const auto& [binding, id] : variables) {
            const Resource& resource = program_.resources[binding];
            const bool is_half =
                resource.kind == ResourceKind::sampler ||
                (resource.kind == ResourceKind::texture && resource.image.shape != ImageType::Shape::buffer);
            if (is_half) compiler.set_name(id, "");
            if (!is_half && (changes_ == nullptr || used.contains(id))) slots[id] = slot_for(binding, {});
        }
        for (const auto& [id, slot] : slots) {
            compiler.set_decoration(id, spv::DecorationBinding, slot->number);
            if (!is_block(program_.resources[slot->resource])) compiler.set_name(id, slot->name);
        }
        std::string text = compile(compiler, slots);
        for (const auto& [id, slot] : slots) {
            const bool has_members = is_block(program_.resources[slot->resource]);
            slot->name = has_members ? compiler.get_remapped_declared_block_name(id) : compiler.get_name(id);
            slot->compares = slot->compares || (!has_members && compiler.variable_is_depth_or_compare(id));
        }
        if (changes_ == nullptr || !changes_->stages.contains(stage.kind)) return text;
        const Wrapping& wrapping = changes_->stages.at(stage.kind);
        for (const auto& [old, replacement] : wrapping.replacements) replace_everywhere(text, old, replacement);
        replace_everywhere(text, header_mark, wrapping.header);
        return text + wrapping.footer;
    }

    Slot* slot_for(uint32_t binding, std::optional<uint32_t> sampler) {
        const bool is_another = std::ranges::count(written_.slots, binding, &Slot::resource) > 0;
        if (Slot* const slot = add_slot(binding, sampler)) {
            const Resource& resource = program_.resources[binding];
            if (sampler && program_.resources[*sampler].is_array) throw Error("it has an array of separate samplers");
            slot->name =
                identifier_for(is_another ? fmt::format("{}_{}", resource.name, written_.slots.size()) : resource.name);
            slot->number = next_number(resource.kind == ResourceKind::uniform_block   ? 'b'
                                       : resource.kind == ResourceKind::storage_block ? 's'
                                       : resource.kind == ResourceKind::image         ? 'i'
                                                                                      : 't',
                                       resource);
            slot->place = fmt::format("binding = {}", slot->number);
        }
        return find_slot(binding, sampler);
    }

    void change_for_port(cross::CompilerGLSL& compiler, StageKind kind) const {
        compiler.add_header_line(header_mark);
        if (kind == StageKind::tess_evaluation && changes_->winding) {
            const bool is_ccw = changes_->winding == FrontFace::ccw;
            compiler.unset_execution_mode(is_ccw ? spv::ExecutionModeVertexOrderCw : spv::ExecutionModeVertexOrderCcw);
            compiler.set_execution_mode(is_ccw ? spv::ExecutionModeVertexOrderCcw : spv::ExecutionModeVertexOrderCw);
        }
        // The port may turn depth round, and these only promise which way it moves.
        compiler.unset_execution_mode(spv::ExecutionModeDepthGreater);
        compiler.unset_execution_mode(spv::ExecutionModeDepthLess);
    }

    static constexpr const char* header_mark = "// The port's header.";
    const PortChanges* changes_;
};

/// SPIRV-Cross puts a cbuffer's name before each of its members'. They are given marks instead, and get their own names
/// back in the text, so that a material's properties still fit.
class HlslWriter : public ProgramWriter {
public:
    using ProgramWriter::ProgramWriter;

private:
    std::string write_stage(const StageModule& stage) override {
        if (stage.kind > StageKind::vertex && stage.kind < StageKind::fragment)
            throw Error("SPIRV-Cross writes no tessellation or geometry stage in it");
        cross::CompilerHLSL compiler(stage.words);
        compiler.set_hlsl_options({.shader_model = 50, .flatten_matrix_vertex_input_semantics = true});
        std::map<uint32_t, Slot*> slots;
        for (const auto& [binding, id] : resources_in(compiler)) {
            const Resource& resource = program_.resources[binding];
            if (Slot* const slot = add_slot(binding)) choose_registers(*slot, resource);
            slots[id] = find_slot(binding);
            cross::HLSLResourceBinding registers = registers_[binding];
            registers.stage = compiler.get_execution_model();
            compiler.add_hlsl_resource_binding(registers);
            const cross::SPIRType& type = compiler.get_type_from_variable(id);
            if (resource.kind == ResourceKind::storage_block) {
                compiler.set_name(type.self, "");
                compiler.set_name(id, identifier_for(resource.name));
            }
            if (resource.kind != ResourceKind::uniform_block) continue;
            compiler.set_name(id, fmt::format("tesseraBlock{}", binding));
            for (uint32_t index = 0; index < type.member_types.size(); ++index) {
                marks_[{binding, index}] = compiler.get_member_name(type.self, index);
                compiler.set_member_name(type.self, index, fmt::format("mark{}end", index));
            }
        }
        std::string text = compile(compiler, slots);
        for (const auto& [id, slot] : slots) {
            slot->name = program_.resources[slot->resource].kind == ResourceKind::uniform_block
                             ? compiler.get_remapped_declared_block_name(id)
                             : compiler.get_name(id);
        }
        for (uint32_t id = 1; id < compiler.get_current_id_bound(); ++id) taken_.insert(compiler.get_name(id));
        return text;
    }

    void choose_registers(Slot& slot, const Resource& resource) {
        cross::HLSLResourceBinding& registers = registers_[slot.resource];
        registers.binding = slot.resource;
        const auto take = [&](char kind, cross::HLSLResourceBinding::Binding& binding) {
            binding.register_binding = next_number(kind, resource);
            slot.place += fmt::format("{}{}{}", slot.place.empty() ? "" : ", ", kind, binding.register_binding);
        };
        const ResourceKind kind = resource.kind;
        if (kind == ResourceKind::uniform_block) {
            take('b', registers.cbv);
        } else if (kind == ResourceKind::image || (kind == ResourceKind::storage_block && !resource.is_read_only)) {
            take('u', registers.uav);
        } else if (kind != ResourceKind::sampler) {
            take('t', registers.srv);
        }
        if (kind == ResourceKind::sampler || kind == ResourceKind::texture_with_sampler) take('s', registers.sampler);
    }

    bool is_free(const std::string& name) const {
        const auto calls_it = [&](const std::string& text) {
            for (size_t at = text.find(name + '('); at != std::string::npos; at = text.find(name + '(', at + 1)) {
                if (std::isalnum(static_cast<unsigned char>(text[at - 1])) == 0 && text[at - 1] != '_') return true;
            }
            return false;
        };
        return !taken_.contains(name) && hlsl_keywords.find(' ' + name + ' ') == std::string_view::npos &&
               std::ranges::none_of(written_.stages, calls_it);
    }

    void finish() override {
        for (const auto& [mark, own] : marks_) {
            std::string name = own;
            for (int tries = 1; !is_free(name); ++tries) name = fmt::format("{}_value{}", own, tries);
            taken_.insert(name);
            outer_names_[{mark.first, own}] = name;
            for (std::string& text : written_.stages)
                replace_everywhere(text, fmt::format("tesseraBlock{}_mark{}end", mark.first, mark.second), name);
        }
    }

    std::map<uint32_t, cross::HLSLResourceBinding> registers_;
    std::map<std::pair<uint32_t, uint32_t>, std::string> marks_;  ///< The name of each member of each block.
    std::set<std::string> taken_;
};

class MetalWriter : public ProgramWriter {
public:
    using ProgramWriter::ProgramWriter;

private:
    std::string write_stage(const StageModule& stage) override {
        if (stage.kind > StageKind::vertex && stage.kind < StageKind::fragment)
            throw Error("it has no geometry stage, and tessellates in another way");
        cross::CompilerMSL compiler(stage.words);
        cross::CompilerMSL::Options options;
        options.set_msl_version(2, 1);
        compiler.set_msl_options(options);
        std::map<uint32_t, Slot*> slots;
        for (const auto& [binding, id] : resources_in(compiler)) {
            if (Slot* const slot = add_slot(binding)) choose_indices(*slot, program_.resources[binding]);
            slots[id] = find_slot(binding);
            cross::MSLResourceBinding indices = indices_[binding];
            indices.stage = compiler.get_execution_model();
            compiler.add_msl_resource_binding(indices);
        }
        return compile(compiler, slots);
    }

    void choose_indices(Slot& slot, const Resource& resource) {
        cross::MSLResourceBinding& indices = indices_[slot.resource];
        indices.binding = slot.resource;
        const auto take = [&](const char* kind, uint32_t& index) {
            index = next_number(kind[0], resource);
            slot.place += fmt::format("{}{}({})", slot.place.empty() ? "" : ", ", kind, index);
        };
        const ResourceKind kind = resource.kind;
        slot.name = identifier_for(resource.name);
        if (is_block(resource)) return take("buffer", indices.msl_buffer);
        if (kind != ResourceKind::sampler) take("texture", indices.msl_texture);
        if (kind == ResourceKind::sampler || kind == ResourceKind::texture_with_sampler)
            take("sampler", indices.msl_sampler);
    }

    std::map<uint32_t, cross::MSLResourceBinding> indices_;
};

class SpirvWriter : public ProgramWriter {
public:
    using ProgramWriter::ProgramWriter;

private:
    std::string write_stage(const StageModule& stage) override {
        return {reinterpret_cast<const char*>(stage.words.data()), stage.words.size() * sizeof(uint32_t)};
    }

    void finish() override {
        for (uint32_t binding = 0; binding < program_.resources.size(); ++binding) {
            written_.slots.push_back({binding, identifier_for(program_.resources[binding].name), binding,
                                      fmt::format("set = 0, binding = {}", binding)});
        }
    }
};

WrittenProgram write_with(ProgramWriter&& writer, ExportLanguage language) {
    const auto refusal = [&](const std::string& cause) {
        return Error(fmt::format("it cannot be written in {}: {}", language_titles[static_cast<int>(language)], cause));
    };
    try {
        return writer.write();
    } catch (const cross::CompilerError& error) {
        throw refusal(error.what());
    } catch (const Error& error) {
        throw refusal(error.cause());
    }
}

}  // namespace

WrittenProgram write_program(const PortableProgram& program, ExportLanguage language) {
    if (language == ExportLanguage::glsl) return write_with(GlslWriter(program, nullptr), language);
    if (program.pixels_start_at_top || program.pixel_centers_are_whole)
        throw Error("only GLSL can choose where gl_FragCoord counts from");
    const auto nested = std::ranges::find_if(program.resources, &Resource::is_array_of_arrays);
    if (nested != program.resources.end())
        throw Error(fmt::format(R"(only GLSL can have an array of arrays of resources, such as "{}")", nested->name));
    if (language == ExportLanguage::hlsl) return write_with(HlslWriter(program), language);
    if (language == ExportLanguage::metal) return write_with(MetalWriter(program), language);
    return write_with(SpirvWriter(program), language);
}

WrittenProgram write_for_port(const PortableProgram& program, const PortChanges& changes) {
    return write_with(GlslWriter(program, &changes), ExportLanguage::glsl);
}

std::string pixel_origin_in_glsl(bool is_upper_left, bool centers_are_whole) {
    if (!is_upper_left && !centers_are_whole) return "";
    return fmt::format("layout({}{}{}) in vec4 gl_FragCoord;", is_upper_left ? "origin_upper_left" : "",
                       is_upper_left && centers_are_whole ? ", " : "", centers_are_whole ? "pixel_center_integer" : "");
}

}  // namespace tessera::portable
