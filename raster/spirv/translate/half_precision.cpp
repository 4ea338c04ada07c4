// A phone keeps what is relaxed in 16-bit floats: it rounds a relaxed operation's operands and its result, and whatever
// goes into or comes out of a relaxed variable.
#include <spirv/unified1/GLSL.std.450.h>

#include "raster/spirv/translate/instrument.h"
#include "raster/spirv/translate/variable_paths.h"

namespace tessera::spirv {
namespace {

bool holds_floats(const Type& type) { return type.is_numeric() && type.number == NumberType::real; }

/// These round each product and sum, so that the length of a vector overflows from 256 on, as it does on a phone.
bool sums_products(const Instruction& in) {
    if (in.opcode != spv::OpExtInst) return in.opcode >= spv::OpVectorTimesMatrix && in.opcode <= spv::OpDot;
    return in[1] == GLSLstd450Length || in[1] == GLSLstd450Distance || in[1] == GLSLstd450Normalize;
}

class HalfPrecision : public Instrument {
public:
    explicit HalfPrecision(Translation& t) : t_(t), paths_(t) {}

    void before(const Instruction& in) override {
        if (in.opcode == spv::OpStore) {
            t_.adjust_operand = [this, value = in[1], path = paths_.of(in[0])](Id id, Object& object) {
                if (id == value && object.type == path.type) round_relaxed(object.words, path);
            };
        } else if (computes_in_halves(in)) {
            t_.adjust_operand = [this](Id, Object& object) {
                if (holds_floats(*object.type)) round_relaxed(object.words, {"", object.type, {}, true});
            };
            t_.builder.rounds_to_half = sums_products(in);
        }
    }

    void after(const Instruction& in) override {
        t_.adjust_operand = nullptr;
        t_.builder.rounds_to_half = false;
        paths_.note(in);
        if (in.type == 0 || t_.types[in.type].kind == Type::Kind::pointer) return;
        const bool is_relaxed_result =
            is_relaxed(in.result) || (in.opcode == spv::OpLoad && paths_.of(in[0]).is_relaxed);
        if (!is_relaxed_result && in.opcode != spv::OpLoad) return;
        Words words = t_.words(in.result);
        round_relaxed(words, {"", &t_.types[in.type], {}, is_relaxed_result});
        t_.define(in, std::move(words));
    }

private:
    bool is_relaxed(Id id) const { return t_.module.decoration({id}, spv::DecorationRelaxedPrecision).has_value(); }

    /// Sampling is not among these: its result may be relaxed, but its coordinates keep their own precision.
    bool computes_in_halves(const Instruction& in) {
        if (in.opcode >= spv::OpFOrdEqual && in.opcode <= spv::OpFUnordGreaterThanEqual) {
            // A truth value has no precision, and a literal takes that of the other side.
            const auto is_half = [&](Id id) { return is_relaxed(id) || t_.globals.objects.contains(id); };
            return is_half(in[0]) && is_half(in[1]) && (is_relaxed(in[0]) || is_relaxed(in[1]));
        }
        const bool computes = in.opcode == spv::OpExtInst || (in.opcode >= spv::OpFNegate && in.opcode <= spv::OpDot) ||
                              (in.opcode >= spv::OpDPdx && in.opcode <= spv::OpFwidthCoarse);
        return computes && is_relaxed(in.result) && holds_floats(t_.types[in.type]);
    }

    void round_relaxed(Words& words, const VariablePath& path) const {
        for (uint32_t first = 0; first < words.size();) {
            const VariablePath leaf = paths_.leaf_of({"", path.type, {}, path.is_relaxed}, first);
            for (const uint32_t end = first + leaf.type->size(); first < end; ++first) {
                if (leaf.is_relaxed && holds_floats(*leaf.type)) words[first] = t_.builder.as_half(words[first]);
            }
        }
    }

    Translation& t_;
    VariablePaths paths_;
};

}  // namespace

std::unique_ptr<Instrument> half_precision(Translation& translation) {
    return std::make_unique<HalfPrecision>(translation);
}

}  // namespace tessera::spirv
