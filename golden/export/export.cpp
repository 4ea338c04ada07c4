#include <algorithm>
#include <deque>

#include <tessera/golden/export.h>

#include "core/support/spelling.h"
#include "golden/export/built_in_glsl.h"
#include "golden/export/manifest.h"
#include "golden/output/file_names.h"
#include "golden/output/result_folder.h"
#include "pipeline/unity/unity_pass.h"
#include "scenes/json/state_keys.h"

namespace tessera {
namespace portable {
namespace {

struct ExportedPass {
    const Program* program;
    std::vector<RenderState> states{};
    std::string tag{};
};

/// "lit.frag.shadow_caster" gives "lit.shadow_caster".
std::string file_stem_of(std::string name) {
    name = name.substr(name.rfind('#') + 1) + '.';
    for (const std::string_view ending :
         {".frag.", ".vert.", ".comp.", ".glsl.", ".hlsl.", ".spv.", ".shader.", ".compute."}) {
        if (const size_t at = name.find(ending); at != std::string::npos) name.erase(at, ending.size() - 1);
    }
    name = safe_file_name(name.substr(0, name.size() - 1));
    return name.empty() || name[0] == '.' ? "shader" + name : name;
}

/// Gathers all files before it writes any.
class Exporter {
public:
    explicit Exporter(const ExportOptions& options) : options_(options) {}

    void add(const ExportedPass& pass) {
        std::shared_ptr<const Program> from_glsl;
        if (!pass.program->source) from_glsl = program_from_glsl(*pass.program, options_.glsl_folder);
        const Program& program = from_glsl ? *from_glsl : *pass.program;
        const PortableProgram portable = make_portable(program);
        std::string stem = file_stem_of(program.name);
        for (int number = 2; files_.contains(stem + ".json"); ++number)
            stem = fmt::format("{}-{}", file_stem_of(program.name), number);

        OrderedJson manifest = describe_program(program, portable);
        if (!pass.tag.empty()) manifest["pass"] = pass.tag;
        for (const RenderState& state : pass.states) manifest["states"].push_back(json_of_state(state));
        const bool wants_all = options_.languages.empty();
        for (size_t index = 0; index < std::size(export_language_names); ++index) {
            const auto language = static_cast<ExportLanguage>(index);
            if (!wants_all && std::ranges::count(options_.languages, language) == 0) continue;
            try {
                manifest[export_language_names[index]] = add_stages(
                    program,
                    language == ExportLanguage::hlsl ? make_portable(program, {.is_for_hlsl = true}) : portable,
                    language, stem);
            } catch (const Error& error) {
                if (!wants_all) throw;
                manifest[export_language_names[index]] = {{"refused", error.cause()}};
                if (options_.warn) options_.warn(fmt::format("{}: {}", program.name, error.cause()));
            }
        }
        files_[stem + ".json"] = json_text(manifest, 1) + '\n';
    }

    std::vector<std::filesystem::path> write(const RunFiles& run_files) const {
        const ResultFolder folder(options_.folder);
        std::vector<std::filesystem::path> paths;
        for (const auto& [name, bytes] : files_) {
            run_files.check_output(paths.emplace_back(options_.folder / name));
            folder.check_free(name);
        }
        for (const auto& [name, bytes] : files_) folder.write(name, bytes);
        folder.save_list();
        return paths;
    }

private:
    OrderedJson add_stages(const Program& program, const PortableProgram& portable, ExportLanguage language,
                           const std::string& stem) {
        constexpr const char *stages[] = {"vert", "tesc", "tese", "geom", "frag", "comp"},
                             *extensions[] = {"glsl", "hlsl", "metal", "spv"};
        const WrittenProgram written = write_program(portable, language);
        std::vector<std::string> names;
        for (size_t i = 0; i < portable.stages.size(); ++i) {
            names.push_back(fmt::format("{}.{}.{}", stem, stages[static_cast<int>(portable.stages[i].kind)],
                                        extensions[static_cast<int>(language)]));
            files_[names.back()] = written.stages[i];
        }
        return describe_written(program, portable, written, language, names);
    }

    const ExportOptions& options_;
    std::map<std::string, std::string> files_;
};

std::vector<std::filesystem::path> export_passes(const std::vector<ExportedPass>& passes, const ExportOptions& options,
                                                 const RunFiles& files) {
    Exporter exporter(options);
    for (const ExportedPass& pass : passes) at_place({pass.program->name}, [&] { exporter.add(pass); });
    return exporter.write(files);
}

/// A ShaderLab pass's usual variant. Its uniforms' defaults are those of the Properties block.
Program with_defaults(const UnityPass& pass) {
    Program program = *pass.usual_variant(pass.shared->defaults);
    for (PropertyInfo& property : program.properties) {
        const auto value = pass.shared->defaults.find(property.name);
        if (is_resource(property.type) || value == pass.shared->defaults.end()) continue;
        try {
            property.store(value->second, program.default_constants.data());
            property.lacks_default = false;
        } catch (const Error&) {
            property.lacks_default = true;  // Unity lets a uniform have another type than its property.
        }
    }
    return program;
}

std::vector<ExportedPass> passes_in(const CommandList& list) {
    std::vector<ExportedPass> passes;
    for (const Command& command : list.commands()) {
        const auto* const draw = std::get_if<command::Draw>(&command);
        const auto* const dispatch = std::get_if<command::Dispatch>(&command);
        if (draw == nullptr && dispatch == nullptr) continue;
        const Program* const program = &list.program_of(draw != nullptr ? draw->constants : dispatch->constants);
        auto pass = std::ranges::find(passes, program, &ExportedPass::program);
        if (pass == passes.end()) pass = passes.insert(pass, {program});
        if (draw == nullptr) continue;
        if (draw->pass && pass->tag.empty()) pass->tag = list[draw->pass];
        if (std::ranges::count(pass->states, list[draw->state]) == 0) pass->states.push_back(list[draw->state]);
    }
    return passes;
}

}  // namespace
}  // namespace portable

std::vector<std::filesystem::path> export_shader(const Shader& shader, const ExportOptions& options,
                                                 const RunFiles& files) {
    std::vector<portable::ExportedPass> passes;
    std::deque<Program> variants;
    for (const ShaderPass& pass : shader.passes) {
        if (pass.unity && pass.unity->mode == unity::LightMode::grab) continue;
        const Program& program =
            pass.unity ? variants.emplace_back(portable::with_defaults(*pass.unity)) : *pass.program;
        passes.push_back(
            {&program, program.is_kernel() ? std::vector<RenderState>() : std::vector{pass.state}, pass.tag});
    }
    return portable::export_passes(passes, options, files);
}

std::vector<std::filesystem::path> export_frame(const CommandList& list, const ExportOptions& options,
                                                const std::vector<std::string>& names, const RunFiles& files) {
    std::vector<portable::ExportedPass> passes = portable::passes_in(list);
    if (passes.empty()) throw Error("the frame runs no shader");
    // A pass is called after its shader, as "pbr.gbuffer" is.
    const auto belongs = [](const std::string& program, const std::string& name) {
        return program == name || program.starts_with(name + '.');
    };
    std::vector<std::string> known;
    known.reserve(passes.size());
    for (const portable::ExportedPass& pass : passes) known.push_back(pass.program->name);
    for (const std::string& name : names) {
        if (std::ranges::none_of(known, [&](const std::string& program) { return belongs(program, name); }))
            throw Error(unknown_name("shader of this frame", name, known));
    }
    std::erase_if(passes, [&](const portable::ExportedPass& pass) {
        return !names.empty() &&
               std::ranges::none_of(names, [&](const std::string& name) { return belongs(pass.program->name, name); });
    });
    return portable::export_passes(passes, options, files);
}

}  // namespace tessera
