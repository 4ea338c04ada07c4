#include "scenes/shaders/glsl/glslang_stage.h"

#include <mutex>

#include <fmt/format.h>
#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "core/parallel/float_environment.h"
#include "scenes/shaders/glsl/folding.h"
#include "scenes/shaders/glsl/listing.h"
#include "scenes/shaders/glsl/source_limits.h"
#include "scenes/shaders/glsl/spirv_words.h"

// GlslangToSpv calls these only if asked to. Defining them keeps SPIRV-Tools' optimiser out of the library.
// NOLINTBEGIN(readability-identifier-naming)
namespace glslang {
void SpirvToolsTransform(const TIntermediate&, std::vector<unsigned>&, spv::SpvBuildLogger*, const SpvOptions*) {}
void SpirvToolsStripDebugInfo(const TIntermediate&, std::vector<unsigned>&, spv::SpvBuildLogger*) {}
void SpirvToolsValidate(const TIntermediate&, std::vector<unsigned>&, spv::SpvBuildLogger*, bool) {}
void SpirvToolsDisassemble(std::ostream&, const std::vector<unsigned>&) {}
}  // namespace glslang
// NOLINTEND(readability-identifier-naming)

namespace tessera::glsl {
namespace {

/// How many numbers all comparisons and copies of whole arrays and structs may touch. glslang spells them out.
constexpr double max_numbers_spelled_out = 1 << 18;

EShLanguage language_of(StageKind stage) {
    constexpr EShLanguage languages[] = {EShLangVertex,   EShLangTessControl, EShLangTessEvaluation,
                                         EShLangGeometry, EShLangFragment,    EShLangCompute};
    return languages[static_cast<int>(stage)];
}

/// What gl_MaxDrawBuffers and the like say.
TBuiltInResource device_limits() {
    TBuiltInResource limits = *GetDefaultResources();
    limits.maxDrawBuffers = max_color_targets;
    limits.maxTextureCoords = limits.maxLights = 8;
    limits.maxVertexAttribs = 32;
    limits.maxVaryingFloats = limits.maxVaryingComponents = max_varyings;
    limits.maxVertexOutputComponents = limits.maxFragmentInputComponents = max_varyings;
    limits.maxVaryingVectors = limits.maxVertexOutputVectors = limits.maxFragmentInputVectors = max_varyings / 4;
    limits.maxGeometryInputComponents = limits.maxGeometryOutputComponents = max_varyings;
    limits.maxGeometryOutputVertices = max_emitted_vertices;
    limits.maxGeometryTotalOutputComponents = max_emitted_vertices * max_varyings;
    limits.maxPatchVertices = max_patch_size;
    limits.maxTessGenLevel = max_tessellation_level;
    limits.maxClipPlanes = limits.maxClipDistances = limits.maxCullDistances = limits.maxCombinedClipAndCullDistances =
        max_distances;
    limits.maxAtomicCounterBindings = 16;
    limits.minProgramTexelOffset = -32;
    limits.maxProgramTexelOffset = 31;
    return limits;
}

double numbers_in(const glslang::TType& type) {
    double count = type.isStruct()   ? 0
                   : type.isMatrix() ? type.getMatrixCols() * type.getMatrixRows()
                                     : type.getVectorSize();
    if (type.isStruct()) {
        for (const glslang::TTypeLoc& member : *type.getStruct()) count += numbers_in(*member.type);
    }
    for (int i = 0; type.isArray() && i < type.getArraySizes()->getNumDims(); ++i)
        count *= std::max(1, type.getArraySizes()->getDimSize(i));
    return count;
}

/// Finds the first line with an array that is too large to go on with.
class SizeCheck : public glslang::TIntermTraverser {
public:
    std::optional<int> line;

    void visitSymbol(glslang::TIntermSymbol* symbol) override {
        // Beyond this, glslang's own sums of offsets overflow.
        if (!line && numbers_in(symbol->getType()) > (1 << 26)) line = symbol->getLoc().line;
    }

    bool visitBinary(glslang::TVisit, glslang::TIntermBinary* node) override {
        const glslang::TOperator op = node->getOp();
        const bool compares = op == glslang::EOpEqual || op == glslang::EOpNotEqual;
        if (compares) spell_out(*node->getLeft());
        if (op == glslang::EOpAssign && (is_in_block(*node->getLeft()) || is_in_block(*node->getRight())))
            spell_out(*node->getLeft());
        return true;
    }

    bool visitAggregate(glslang::TVisit, glslang::TIntermAggregate* node) override {
        if (node->getOp() != glslang::EOpFunctionCall && !node->isConstructor()) return true;
        for (const TIntermNode* argument : node->getSequence()) {
            if (argument->getAsTyped() != nullptr && is_in_block(*argument->getAsTyped()))
                spell_out(*argument->getAsTyped());
        }
        return true;
    }

private:
    static bool is_in_block(const glslang::TIntermTyped& node) {
        const glslang::TIntermTyped* whole = &node;
        while (whole->getAsBinaryNode() != nullptr) whole = whole->getAsBinaryNode()->getLeft();
        return whole->getBasicType() == glslang::EbtBlock;
    }

    void spell_out(const glslang::TIntermTyped& node) {
        if (node.isArray() || node.isStruct()) spelled_out_ += numbers_in(node.getType());
        if (!line && spelled_out_ > max_numbers_spelled_out) line = node.getLoc().line;
    }

    double spelled_out_ = 0;
};

/// glslang gives binding 0 to whatever has none. This marks those, so that they can be told from the real ones.
class BindingMarker : public glslang::TIntermTraverser {
public:
    static constexpr uint32_t none = glslang::TQualifier::layoutBindingEnd - 1;

    void visitSymbol(glslang::TIntermSymbol* symbol) override {
        glslang::TQualifier& qualifier = symbol->getQualifier();
        if (qualifier.isUniformOrBuffer() && !qualifier.hasBinding()) qualifier.layoutBinding = none;
    }
};

std::unique_ptr<glslang::TShader> parse(const Unit& unit, Listing& listing) {
    check_limits(unit.tokens);
    const std::string text = listing.add(unit);
    const char* start = text.c_str();
    auto shader = std::make_unique<glslang::TShader>(language_of(unit.stage));
    shader->setStrings(&start, 1);
    // SPIR-V's rules for OpenGL refuse old versions and loose uniforms, so that dialect is parsed without any.
    if (unit.is_vulkan) {
        shader->setEnvInput(glslang::EShSourceGlsl, language_of(unit.stage), glslang::EShClientVulkan, 100);
        shader->setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_1);
        shader->setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_3);
        shader->setAutoMapLocations(true);
        shader->setAutoMapBindings(true);
    }
    const TBuiltInResource limits = device_limits();
    folding_budget = {};
    const bool is_parsed = shader->parse(&limits, unit.version.number, false, EShMsgDefault);
    if (folding_budget.exhausted_in_line) {
        throw Error(listing.source_of(*folding_budget.exhausted_in_line).place(),
                    fmt::format("the shader's constants hold more than {} numbers", FoldingBudget::max_numbers));
    }
    if (!is_parsed) throw listing.error_from(shader->getInfoLog());
    return shader;
}

/// Corrects what glslang makes up, or decides by the dialect.
std::vector<uint32_t> amended(std::span<const uint32_t> words, bool is_vulkan, Conventions conventions) {
    std::vector<uint32_t> result(words.begin(), words.begin() + spirv_header_words);
    for (Instruction& instruction : instructions_of(words)) {
        if (instruction.op == spv::OpDecorate && instruction.operands[1] == spv::DecorationBinding &&
            instruction.operands[2] == BindingMarker::none)
            continue;
        // GLSL leaves % of negative numbers open. OpenGL's drivers give what C does, and so do folded constants.
        if (instruction.op == spv::OpSMod && !is_vulkan) instruction.op = spv::OpSRem;
        const auto origin = [](bool is_top) {
            return is_top ? spv::ExecutionModeOriginUpperLeft : spv::ExecutionModeOriginLowerLeft;
        };
        if (instruction.op == spv::OpExecutionMode && instruction.operands[1] == origin(is_vulkan))
            instruction.operands[1] = origin(conventions != Conventions::opengl);
        append_words(instruction, result);
    }
    return result;
}

}  // namespace

SpirvModule compile_stage(std::span<const Unit> units, Conventions conventions) {
    static std::mutex turn;
    const std::scoped_lock lock(turn);
    [[maybe_unused]] static const bool is_initialised = glslang::InitializeProcess();
    const DefaultFloatEnvironment environment;

    Listing listing;
    std::vector<std::unique_ptr<glslang::TShader>> shaders;
    glslang::TProgram program;
    for (const Unit& unit : units) {
        if (units.size() > 1 && unit.version.is_es)
            throw Error({std::string(unit.start.file)}, "GLSL ES takes only one source for each stage");
        program.addShader(shaders.emplace_back(parse(unit, listing)).get());
    }
    if (!program.link(EShMsgDefault)) throw listing.error_from(program.getInfoLog());

    glslang::TIntermediate& tree = *program.getIntermediate(language_of(units[0].stage));
    SizeCheck sizes;
    tree.getTreeRoot()->traverse(&sizes);
    if (sizes.line) throw Error(listing.source_of(*sizes.line).place(), "an array or struct is too large");

    BindingMarker marker;
    tree.getTreeRoot()->traverse(&marker);

    std::vector<uint32_t> words;
    spv::SpvBuildLogger log;
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    glslang::GlslangToSpv(tree, words, &log, &options);
    const std::string file(units[0].start.file), complaints = log.getAllMessages();
    if (complaints.find("Missing functionality") != complaints.npos)
        throw Error({file}, "the shader uses a built-in function that has no form in SPIR-V");
    return {file, listing.with_users_names(amended(words, units[0].is_vulkan, conventions)), "main", true};
}

}  // namespace tessera::glsl
