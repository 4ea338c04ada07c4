// HLSL's way to SPIR-V: the shared preprocessor makes tokens, parse/ a syntax tree of those, check/ a typed tree of
// what one entry point reaches, and emit/ a module of that.
#include <tessera/scenes/hlsl.h>

#include "core/parallel/float_environment.h"
#include "scenes/shaders/hlsl/emit/entry_point.h"

namespace tessera {
namespace hlsl {
namespace {

preprocessor::PreprocessorOptions options_of(const HlslSource& source) {
    preprocessor::PreprocessorOptions options{source.defines, source.include_paths, false,
                                              preprocessor::Language::hlsl};
    if (!source.built_in_include) return options;
    options.built_in_includes = [&source](const std::string& name) -> std::optional<preprocessor::BuiltInFile> {
        std::optional<HlslText> found = source.built_in_include(name);
        if (!found) return {};
        return preprocessor::BuiltInFile{found->file.string(), std::move(found->text)};
    };
    return options;
}

Tokens tokens_of(const HlslSource& source, preprocessor::SourceTexts& texts) {
    Tokens all;
    for (const HlslText& piece : source.pieces) {
        const Tokens tokens = piece.text ? texts.split(*piece.text, piece.file.string(), piece.first_line)
                                         : preprocessor::read_tokens(piece.file, texts);
        all.insert(all.end(), tokens.begin(), tokens.end());
    }
    return all;
}

std::vector<HlslPragma> listed(const std::vector<preprocessor::Pragma>& pragmas) {
    std::vector<HlslPragma> list;
    for (const preprocessor::Pragma& pragma : pragmas) {
        std::vector<std::string> words;
        for (const Token& token : pragma.tokens)
            (token.follows_space || words.empty() ? words.emplace_back() : words.back()) += token.text;
        list.push_back({pragma.where.place(), std::move(words)});
    }
    return list;
}

HlslVariable described(const syntax::Variable& variable) {
    const std::vector<std::string_view>& modifiers = variable.type->modifiers.words;
    return {std::string(variable.name->text),
            preprocessor::spelling_of(variable.type->tokens),
            preprocessor::spelling_of(variable.size_tokens),
            std::string(variable.semantic),
            {modifiers.begin(), modifiers.end()}};
}

std::vector<HlslVariable> described(const std::vector<const syntax::Variable*>& variables) {
    std::vector<HlslVariable> list(variables.size());
    std::ranges::transform(variables, list.begin(),
                           [](const syntax::Variable* variable) { return described(*variable); });
    return list;
}

/// In the order of Stage.
constexpr std::pair<std::optional<HlslStage> HlslShader::*, std::optional<SpirvModule> SpirvSource::*> stage_members[] =
    {{&HlslShader::vertex, &SpirvSource::vertex},          {&HlslShader::hull, &SpirvSource::tess_control},
     {&HlslShader::domain, &SpirvSource::tess_evaluation}, {&HlslShader::geometry, &SpirvSource::geometry},
     {&HlslShader::pixel, &SpirvSource::fragment},         {&HlslShader::compute, &SpirvSource::compute}};

/// A sampler's use decides what kind of property it is, so a stage that has no use for one must not declare it
/// otherwise.
void leave_objects_to_their_users(std::span<CheckedStage> stages) {
    std::set<std::string_view> used;
    for (const CheckedStage& stage : stages) {
        for (const Variable* global : stage.globals) {
            if (global->is_used && global->storage == Variable::Storage::uniform) used.insert(global->name);
        }
    }
    for (CheckedStage& stage : stages)
        std::erase_if(stage.globals, [&](const Variable* global) {
            return !global->is_used && global->type->is_object() && used.contains(global->name);
        });
}

/// Any other semantic reads the stream of its own name.
std::string stream_of(const Semantic& semantic) {
    constexpr std::pair<std::string_view, std::string_view> standard[] = {
        {"POSITION", "position"}, {"SV_POSITION", "position"}, {"NORMAL", "normal"},      {"TANGENT", "tangent"},
        {"COLOR", "color"},       {"TEXCOORD0", "uv"},         {"TEXCOORD1", "second_uv"}};
    for (const auto& [known, stream] : standard) {
        if (semantic.text() == known) return std::string(stream);
    }
    return semantic.text();
}

/// A key that names no input is kept, for `make_program` to refuse.
std::map<std::string, std::string, std::less<>> streams_of(
    const std::vector<Semantic>& attributes, const std::map<std::string, std::string, std::less<>>& given) {
    std::map<std::string, std::string, std::less<>> streams;
    for (const Semantic& attribute : attributes) streams[attribute.text()] = stream_of(attribute);
    for (const auto& [key, stream] : given) {
        const Semantic semantic = Semantic::of(key);
        const bool is_location = semantic.name.empty() && semantic.index < attributes.size();
        streams[(is_location ? attributes[semantic.index] : semantic).text()] = stream;
    }
    return streams;
}

}  // namespace
}  // namespace hlsl

std::vector<HlslPragma> find_hlsl_pragmas(const HlslSource& source) {
    preprocessor::SourceTexts texts;
    return hlsl::listed(preprocessor::find_pragmas(hlsl::tokens_of(source, texts), hlsl::options_of(source), texts));
}

ParsedHlsl::ParsedHlsl(const HlslSource& source) {
    const auto unit = std::make_shared<hlsl::Unit>();
    if (!source.pieces.empty()) unit->file = source.pieces.back().file.string();
    unit->source =
        preprocessor::preprocess(hlsl::tokens_of(source, unit->texts), hlsl::options_of(source), unit->texts);
    hlsl::parse(*unit);
    unit_ = unit;
}

std::vector<HlslPragma> ParsedHlsl::pragmas() const { return hlsl::listed(unit_->source.pragmas); }

std::vector<HlslStruct> ParsedHlsl::structs() const {
    std::vector<HlslStruct> list;
    for (const hlsl::syntax::Global& global : unit_->globals) {
        // `typedef struct {...} Name` counts too.
        const hlsl::syntax::Struct* structure = !global.is_type()            ? nullptr
                                                : global.variable != nullptr ? global.variable->type->definition
                                                                             : global.structure;
        if (structure != nullptr)
            list.push_back({global.name, hlsl::described(structure->members), global.where().place()});
    }
    return list;
}

std::vector<HlslFunction> ParsedHlsl::functions() const {
    std::vector<HlslFunction> list;
    for (const hlsl::syntax::Function& function : unit_->functions) {
        if (function.owner != nullptr) continue;
        list.push_back({function.full_name(), preprocessor::spelling_of(function.result->tokens),
                        std::string(function.semantic), hlsl::described(function.parameters),
                        function.name->where.place()});
    }
    return list;
}

std::vector<HlslVariable> ParsedHlsl::globals() const {
    std::vector<HlslVariable> list;
    for (const hlsl::syntax::Global& global : unit_->globals) {
        if (!global.is_type()) list.push_back(hlsl::described(*global.variable));
    }
    return list;
}

SpirvSource compile_hlsl(const HlslShader& shader) {
    using hlsl::Stage;
    if (shader.hull.has_value() != shader.domain.has_value())
        throw Error("a hull stage and a domain stage need each other");
    const DefaultFloatEnvironment environment;  // Constants are folded.
    const Stage last_before_pixels = shader.geometry ? Stage::geometry : shader.domain ? Stage::domain : Stage::vertex;
    std::array<hlsl::CheckedStage, std::size(hlsl::stage_members)> stages;
    for (size_t index = 0; index < stages.size(); ++index) {
        const std::optional<HlslStage>& given = shader.*hlsl::stage_members[index].first;
        stages[index].stage = static_cast<Stage>(index);
        if (given)
            at_place({given->source.unit().file},
                     [&] { hlsl::check(given->source.unit(), given->entry, shader.blocks, stages[index]); });
    }
    hlsl::leave_objects_to_their_users(stages);

    SpirvSource spirv{.name = shader.name, .conventions = shader.conventions};
    std::optional<hlsl::Link> link;
    for (hlsl::CheckedStage& checked : stages) {
        if (checked.entry == nullptr) continue;
        const auto [source, module] = hlsl::stage_members[static_cast<size_t>(checked.stage)];
        const std::string& file = (shader.*source)->source.unit().file;
        const hlsl::StageOptions options{shader.blocks, link ? &*link : nullptr, checked.stage == last_before_pixels};
        hlsl::EmittedStage emitted = at_place({file}, [&] { return hlsl::emit_stage(checked, options); });
        spirv.*module = {file, std::move(emitted.words)};
        link = std::move(emitted.link);
        if (checked.stage == Stage::vertex) spirv.inputs = hlsl::streams_of(emitted.attributes, shader.inputs);
    }
    return spirv;
}

}  // namespace tessera
