// The signatures of the intrinsic functions. Most work on any shape, so each is a pattern around one type, T.
#include "scenes/shaders/hlsl/check/checker.h"

namespace tessera::hlsl {
namespace {

/// What T is made of. Arguments of other numbers are converted, where that makes sense.
enum class Numbers : uint8_t { any, arithmetic, real, integer };
/// Its shape: whatever the arguments have in common, or that within limits.
enum class Shape : uint8_t { any, vector, three, four, square };

struct Intrinsic {
    std::string_view names;
    /// The result, and then each parameter. T is that type, and O an output of it. B, I, U and F have its shape, and
    /// are bool, int, uint and float. s is its scalar, 4 a vector of four of those, b a bool, and v void.
    std::string_view pattern;
    Numbers numbers = Numbers::real;
    Shape shape = Shape::any;
};

constexpr Intrinsic intrinsic_table[] = {
    {"acos asin atan ceil cos cosh degrees exp exp2 floor frac log log10 log2 radians rcp round rsqrt saturate sin "
     "sinh "
     "sqrt tan tanh trunc ddx ddy ddx_coarse ddy_coarse ddx_fine ddy_fine fwidth",
     "TT"},
    {"atan2 fmod ldexp pow step", "TTT"},
    {"lerp smoothstep", "TTTT"},
    {"frexp modf", "TTO"},
    {"sincos", "vTOO"},
    {"clip", "vT"},
    {"isfinite isinf isnan", "BT"},
    {"abs", "TT", Numbers::arithmetic},
    {"sign", "IT", Numbers::arithmetic},
    {"max min", "TTT", Numbers::arithmetic},
    {"clamp mad", "TTTT", Numbers::arithmetic},
    {"all any", "bT", Numbers::any},
    {"transpose", "TT", Numbers::any},
    {"asfloat", "FT", Numbers::arithmetic},
    {"asint", "IT", Numbers::arithmetic},
    {"asuint", "UT", Numbers::arithmetic},
    {"f16tof32", "FU", Numbers::any},
    {"f32tof16", "UF", Numbers::any},
    {"countbits firstbitlow reversebits", "UU", Numbers::any},
    {"firstbithigh", "TT", Numbers::integer},
    {"dot", "sTT", Numbers::arithmetic, Shape::vector},
    {"length", "sT", Numbers::real, Shape::vector},
    {"distance", "sTT", Numbers::real, Shape::vector},
    {"normalize", "TT", Numbers::real, Shape::vector},
    {"reflect", "TTT", Numbers::real, Shape::vector},
    {"refract", "TTTs", Numbers::real, Shape::vector},
    {"faceforward", "TTTT", Numbers::real, Shape::vector},
    {"cross", "TTT", Numbers::real, Shape::three},
    {"dst", "TTT", Numbers::arithmetic, Shape::four},
    {"D3DCOLORtoUBYTE4", "IF", Numbers::real, Shape::four},
    {"lit", "4TTT"},
    {"determinant", "sT", Numbers::real, Shape::square},
    {"AllMemoryBarrier AllMemoryBarrierWithGroupSync DeviceMemoryBarrier DeviceMemoryBarrierWithGroupSync "
     "GroupMemoryBarrier GroupMemoryBarrierWithGroupSync",
     "v"},
    // These have rules of their own.
    {"mul msad4 InterlockedAdd InterlockedAnd InterlockedCompareExchange InterlockedCompareStore InterlockedExchange "
     "InterlockedMax InterlockedMin InterlockedOr InterlockedXor tex1D tex1Dbias tex1Dgrad tex1Dlod tex1Dproj tex2D "
     "tex2Dbias tex2Dgrad tex2Dlod tex2Dproj tex3D tex3Dbias tex3Dgrad tex3Dlod tex3Dproj texCUBE texCUBEbias "
     "texCUBEgrad texCUBElod texCUBEproj",
     ""},
};

const std::map<std::string_view, const Intrinsic*>& intrinsics_by_name() {
    static const auto by_name = [] {
        std::map<std::string_view, const Intrinsic*> all;
        for (const Intrinsic& intrinsic : intrinsic_table) {
            for (std::string_view rest = intrinsic.names; !rest.empty();) {
                const std::string_view name = rest.substr(0, rest.find(' '));
                all[name] = &intrinsic;
                rest.remove_prefix(std::min(name.size() + 1, rest.size()));
            }
        }
        return all;
    }();
    return by_name;
}

const Type* type_for(Types& types, const Token& name, const Intrinsic& intrinsic, const Type* common) {
    Scalar scalar = common->scalar;
    if (intrinsic.numbers == Numbers::real && !is_real(scalar)) scalar = Scalar::real;
    if (intrinsic.numbers != Numbers::any) scalar = as_number(scalar);
    if (intrinsic.numbers == Numbers::integer && is_real(scalar)) scalar = Scalar::signed_int;
    switch (intrinsic.shape) {
        case Shape::any: break;
        case Shape::vector:
            if (common->rows > 1 && common->columns > 1)
                fail(name.where, "`{}` takes vectors, not `{}`", name.text, common->name);
            return types.numbers(scalar, common->components);
        case Shape::three: return types.vector(scalar, 3);
        case Shape::four: return types.vector(scalar, 4);
        case Shape::square: {
            if (common->kind == Type::Kind::vector)
                fail(name.where, "`{}` takes a matrix, not `{}`", name.text, common->name);
            const uint32_t side = std::min(common->rows, common->columns);
            return types.matrix(scalar, side, side);
        }
    }
    return types.with(common, scalar);
}

Parameter parameter_for(Types& types, char letter, const Type* type) {
    switch (letter) {
        case 'O': return {type, Direction::out};
        case 'B': return {types.with(type, Scalar::boolean)};
        case 'I': return {types.with(type, Scalar::signed_int)};
        case 'U': return {types.with(type, Scalar::unsigned_int)};
        case 'F': return {types.with(type, Scalar::real)};
        case 's': return {types.scalar(type->scalar)};
        case '4': return {types.vector(type->scalar, 4)};
        case 'b': return {types.scalar(Scalar::boolean)};
        case 'v': return {types.none()};
        default: return {type};
    }
}

}  // namespace

std::vector<std::string> Checker::intrinsic_names() {
    std::vector<std::string> names;
    for (const auto& entry : intrinsics_by_name()) names.emplace_back(entry.first);
    return names;
}

bool Checker::is_intrinsic(std::string_view name) { return intrinsics_by_name().contains(name); }

const Expression* Checker::check_intrinsic(const Token& name, Expressions arguments) {
    if (name.text.starts_with("tex")) return check_old_sampling(name, std::move(arguments));
    if (name.text.starts_with("Interlocked")) return check_atomic(name, std::move(arguments));
    if (name == "mul") return check_product(name, std::move(arguments));
    Expression call{Expression::Kind::intrinsic, nullptr, name.where, std::move(arguments), name.text};
    if (name == "msad4") {
        for (const uint32_t size : {1, 2, 4}) call.parameters.push_back({types_.numbers(Scalar::unsigned_int, size)});
        call.type = call.parameters.back().type;
        return finish_call(std::move(call));
    }

    const Intrinsic& intrinsic = *intrinsics_by_name().at(name.text);
    const std::string_view letters = intrinsic.pattern.substr(1);
    Expressions deciding;
    for (size_t index = 0; index < std::min(letters.size(), call.operands.size()); ++index) {
        if (letters[index] != 'O' && letters[index] != 's') deciding.push_back(call.operands[index]);
    }
    const Type* type = deciding.empty()
                           ? types_.scalar(Scalar::real)
                           : type_for(types_, name, intrinsic, common_type(deciding, name.text, name.where));
    if (name == "lit") type = types_.scalar(type->scalar);
    for (const char letter : letters) call.parameters.push_back(parameter_for(types_, letter, type));
    call.type = parameter_for(types_, intrinsic.pattern[0], type).type;
    if (name == "transpose" && type->kind != Type::Kind::scalar)
        call.type = types_.matrix(type->scalar, type->columns, type->rows);
    call.is_flexible =
        !deciding.empty() && std::ranges::all_of(deciding, &Expression::is_flexible) && call.type == type;
    return finish_call(std::move(call));
}

/// A vector is a row on the left, and a column on the right. Of two inner sizes that differ, the larger is cut.
const Expression* Checker::check_product(const Token& name, Expressions arguments) {
    if (arguments.size() != 2) fail(name.where, "`mul` takes 2 arguments, but is given {}", arguments.size());
    const Type *left = arguments[0]->type, *right = arguments[1]->type;
    if (!left->is_numeric() || !right->is_numeric())
        fail(name.where, "`mul` cannot combine `{}` with `{}`", left->name, right->name);
    if (left->kind == Type::Kind::scalar || right->kind == Type::Kind::scalar)
        return check_binary({"*", name.where}, arguments[0], arguments[1]);

    const Scalar scalar = as_number(std::max(left->scalar, right->scalar));
    const uint32_t inner = std::min(left->columns, right->is_matrix() ? right->rows : right->columns);
    const Type* vector = types_.vector(scalar, inner);
    const Type* result = left->is_matrix() && right->is_matrix() ? types_.matrix(scalar, left->rows, right->columns)
                         : left->is_matrix()                     ? types_.vector(scalar, left->rows)
                         : right->is_matrix()                    ? types_.vector(scalar, right->columns)
                                                                 : types_.scalar(scalar);
    return finish_call({.kind = Expression::Kind::intrinsic,
                        .type = result,
                        .where = name.where,
                        .operands = std::move(arguments),
                        .name = name.text,
                        .parameters = {{left->is_matrix() ? types_.matrix(scalar, left->rows, inner) : vector},
                                       {right->is_matrix() ? types_.matrix(scalar, inner, right->columns) : vector}}});
}

}  // namespace tessera::hlsl
