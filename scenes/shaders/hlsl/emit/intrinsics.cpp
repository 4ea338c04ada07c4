#include "scenes/shaders/hlsl/emit/intrinsics.h"

#include <numbers>

namespace tessera::hlsl {
namespace {

/// What is one instruction of GLSL.std.450.
struct Extended {
    std::string_view name;
    GLSLstd450 on_reals, on_signed = GLSLstd450Bad, on_unsigned = GLSLstd450Bad;
};

constexpr Extended extended_instructions[] = {
    {"abs", GLSLstd450FAbs, GLSLstd450SAbs},
    {"acos", GLSLstd450Acos},
    {"asin", GLSLstd450Asin},
    {"atan", GLSLstd450Atan},
    {"atan2", GLSLstd450Atan2},
    {"ceil", GLSLstd450Ceil},
    {"clamp", GLSLstd450FClamp, GLSLstd450SClamp, GLSLstd450UClamp},
    {"cos", GLSLstd450Cos},
    {"cosh", GLSLstd450Cosh},
    {"cross", GLSLstd450Cross},
    {"degrees", GLSLstd450Degrees},
    {"distance", GLSLstd450Distance},
    {"exp", GLSLstd450Exp},
    {"exp2", GLSLstd450Exp2},
    {"faceforward", GLSLstd450FaceForward},
    {"firstbithigh", GLSLstd450Bad, GLSLstd450FindSMsb, GLSLstd450FindUMsb},
    {"firstbitlow", GLSLstd450Bad, GLSLstd450FindILsb, GLSLstd450FindILsb},
    {"floor", GLSLstd450Floor},
    {"frac", GLSLstd450Fract},
    {"length", GLSLstd450Length},
    {"log", GLSLstd450Log},
    {"log2", GLSLstd450Log2},
    {"max", GLSLstd450FMax, GLSLstd450SMax, GLSLstd450UMax},
    {"min", GLSLstd450FMin, GLSLstd450SMin, GLSLstd450UMin},
    {"normalize", GLSLstd450Normalize},
    {"pow", GLSLstd450Pow},
    {"radians", GLSLstd450Radians},
    {"reflect", GLSLstd450Reflect},
    {"refract", GLSLstd450Refract},
    {"round", GLSLstd450RoundEven},
    {"rsqrt", GLSLstd450InverseSqrt},
    {"sin", GLSLstd450Sin},
    {"sinh", GLSLstd450Sinh},
    {"smoothstep", GLSLstd450SmoothStep},
    {"sqrt", GLSLstd450Sqrt},
    {"step", GLSLstd450Step},
    {"tan", GLSLstd450Tan},
    {"tanh", GLSLstd450Tanh},
    {"trunc", GLSLstd450Trunc},
};

/// What is one of SPIR-V's own, with one operand. In shader model 5 a plain derivative is coarse.
constexpr std::pair<std::string_view, spv::Op> core_instructions[] = {
    {"ddx", spv::OpDPdxCoarse},        {"ddy", spv::OpDPdyCoarse},        {"fwidth", spv::OpFwidthCoarse},
    {"ddx_coarse", spv::OpDPdxCoarse}, {"ddy_coarse", spv::OpDPdyCoarse}, {"ddx_fine", spv::OpDPdxFine},
    {"ddy_fine", spv::OpDPdyFine},     {"isinf", spv::OpIsInf},           {"isnan", spv::OpIsNan},
    {"countbits", spv::OpBitCount},    {"reversebits", spv::OpBitReverse}};

class IntrinsicEmitter {
public:
    IntrinsicEmitter(Values& values, const BuiltInCall& call)
        : values_(values), types_(values.types), call_(call), name_(call.name) {}

    Value emit() {
        ValueList& arguments = call_.arguments;
        if (name_.find("Barrier") != name_.npos) return barrier();
        const Value x = arguments[0];
        if (name_ == "mul") return product(x, arguments[1]);
        if (name_ == "dot") return dot(x, arguments[1]);
        if (name_ == "transpose")
            return values_.convert(x.type->kind == Type::Kind::scalar ? x : values_.transpose(as_matrix(x)),
                                   call_.result);
        if (name_ == "determinant")
            return x.type->rows == 1 ? x[0][0] : values_.glsl(GLSLstd450Determinant, {x}, call_.result);
        if (name_ == "all" || name_ == "any") return reduce(name_ == "all", x);
        if (name_ == "clip") return clip(x);
        if (name_ == "lit") return lit(x, arguments[1], arguments[2]);
        if (name_ == "dst")
            return values_.construct(x.type,
                                     {values_.number(x.type->element, 1), product_at(1), x[2], arguments[1][3]});
        if (name_ == "msad4") return masked_differences(x, arguments[1], arguments[2]);
        if (name_ == "D3DCOLORtoUBYTE4")
            return values_.convert(scaled(values_.pick(x, {2, 1, 0, 3}, x.type), 255.001953f), call_.result);
        if (name_ == "sincos") {
            arguments[1] = each("sin", x);
            arguments[2] = each("cos", x);
            return {};
        }
        if (name_ == "modf") return x - (arguments[1] = each("trunc", x));
        if (name_ == "frexp") {
            arguments[1] = each("frexp_exponent", x);
            return each(name_, x);
        }
        return values_.by_rows(call_.result, arguments,
                               [&](const Type* type, const ValueList& row) { return on_vectors(name_, type, row); });
    }

private:
    Value as_matrix(Value x) {
        return values_.convert(x, types_.matrix(x.type->scalar, x.type->rows, x.type->columns));
    }
    Value scaled(Value x, float factor) { return x * values_.number(x.type, factor); }

    Value product_at(uint32_t index) {
        const Value first = call_.arguments[0][index];
        return first * call_.arguments[1][index];
    }

    Value each(std::string_view name, Value x) {
        return values_.by_rows(x.type, {x},
                               [&](const Type* type, const ValueList& row) { return on_vectors(name, type, row); });
    }

    Value on_vectors(std::string_view name, const Type* type, const ValueList& operands) {
        const Value x = operands[0];
        const Scalar scalar = x.type->scalar;
        if (const auto* found = std::ranges::find(extended_instructions, name, &Extended::name);
            found != std::end(extended_instructions)) {
            const GLSLstd450 function = is_real(scalar)     ? found->on_reals
                                        : is_signed(scalar) ? found->on_signed
                                                            : found->on_unsigned;
            return function == GLSLstd450Bad ? x : values_.glsl(function, operands, type);
        }
        for (const auto& [known, op] : core_instructions) {
            if (name != known) continue;
            if (op >= spv::OpDPdxFine && op <= spv::OpFwidthCoarse) {
                call_.need_stage(Stage::pixel, values_.writer);
                values_.writer.require(spv::CapabilityDerivativeControl);
            }
            return values_.op(op, type, {x.id});
        }
        if (name == "saturate") return values_.glsl(GLSLstd450FClamp, {x, values_.zero(type), values_.number(type, 1)});
        if (name == "lerp") return x + operands[2] * (operands[1] - x);
        if (name == "mad") return x * operands[1] + operands[2];
        if (name == "fmod") return values_.binary("%", x, operands[1]);
        if (name == "rcp") return values_.number(type, 1) / x;
        if (name == "ldexp") return x * values_.glsl(GLSLstd450Exp2, {operands[1]});
        if (name == "log10")
            return scaled(values_.glsl(GLSLstd450Log2, {x}),
                          static_cast<float>(std::numbers::ln2 * std::numbers::log10e));
        if (name == "sign") return sign(x, type);
        if (name == "isfinite") {
            const Value size = values_.glsl(GLSLstd450FAbs, {x});
            return values_.binary("<", size, values_.number(x.type, std::numeric_limits<float>::infinity()));
        }
        if (name.starts_with("frexp")) {
            const Id exponent = values_.writer.local(values_.type_id(types_.with(type, Scalar::signed_int)));
            const Value fraction = values_.glsl(GLSLstd450Frexp, {x, {&values_, nullptr, exponent}});
            return name == "frexp"
                       ? fraction
                       : values_.convert(values_.op(spv::OpLoad, types_.with(type, Scalar::signed_int), {exponent}),
                                         type);
        }
        if (name == "f16tof32" || name == "f32tof16") return half_bits(x, type);
        return values_.reinterpret(x, type->scalar);  // asfloat, asint and asuint
    }

    Value sign(Value x, const Type* type) {
        if (!is_signed(x.type->scalar) && !is_real(x.type->scalar))
            return values_.convert(values_.convert(x, types_.with(type, Scalar::boolean)), type);
        return values_.convert(values_.glsl(is_real(x.type->scalar) ? GLSLstd450FSign : GLSLstd450SSign, {x}), type);
    }

    Value half_bits(Value x, const Type* type) {
        const Type* pair = types_.vector(Scalar::real, 2);
        ValueList results = values_.components_of(x);
        for (Value& number : results) {
            number = is_real(type->scalar) ? values_.glsl(GLSLstd450UnpackHalf2x16, {number}, pair)[0]
                                           : to_half(number, pair);
        }
        return values_.construct(type, results);
    }

    /// Direct3D rounds towards zero, and SPIR-V to the nearest. So a result that has grown is taken back by one step.
    Value to_half(Value x, const Type* pair) {
        const Type* word = types_.scalar(Scalar::unsigned_int);
        const Value nearest =
            values_.glsl(GLSLstd450PackHalf2x16, {values_.construct(pair, {x, values_.zero(x.type)})}, word);
        const Value size = values_.glsl(GLSLstd450FAbs, {values_.glsl(GLSLstd450UnpackHalf2x16, {nearest}, pair)[0]});
        return nearest - values_.binary(">", size, values_.glsl(GLSLstd450FAbs, {x}));
    }

    Value dot(Value a, Value b) {
        if (is_real(a.type->scalar) && a.type->components > 1)
            return values_.op(spv::OpDot, a.type->element, {a.id, b.id});
        const ValueList products = values_.components_of(a * b);
        Value sum = products[0];
        for (const Value product : std::span(products).subspan(1)) sum = sum + product;
        return sum;
    }

    /// SPIR-V sees each matrix transposed, so the factors change places.
    Value product(Value a, Value b) {
        const bool has_left = a.type->is_matrix(), has_right = b.type->is_matrix();
        if (!has_left && !has_right) return dot(a, b);
        if ((!has_left || is_native_matrix(a.type)) && (!has_right || is_native_matrix(b.type))) {
            const spv::Op op = !has_left    ? spv::OpMatrixTimesVector
                               : !has_right ? spv::OpVectorTimesMatrix
                                            : spv::OpMatrixTimesMatrix;
            return values_.op(op, call_.result, {b.id, a.id});
        }
        const Value rows = as_matrix(a), columns = has_right ? values_.transpose(b) : as_matrix(b);
        ValueList sums;
        for (uint32_t index = 0; index < call_.result->components; ++index) {
            const Value row = rows[index / columns.type->rows];
            sums.push_back(dot(row, columns[index % columns.type->rows]));
        }
        return values_.from_components(call_.result, sums);
    }

    Value reduce(bool needs_all, Value x) {
        x = values_.convert(x, types_.with(x.type, Scalar::boolean));
        if (x.type->components == 1) return values_.convert(x, types_.scalar(Scalar::boolean));
        if (!x.type->is_matrix()) return values_.op(needs_all ? spv::OpAll : spv::OpAny, x.type->element, {x.id});
        ValueList rows;
        for (uint32_t row = 0; row < x.type->rows; ++row) rows.push_back(reduce(needs_all, x[row]));
        return reduce(needs_all, values_.construct(types_.vector(Scalar::boolean, x.type->rows), rows));
    }

    Value clip(Value x) {
        call_.need_stage(Stage::pixel, values_.writer);
        values_.writer.when(reduce(false, values_.binary("<", x, values_.zero(x.type))).id,
                            [&] { values_.writer.end_block(spv::OpKill); });
        return {};
    }

    Value lit(Value to_light, Value to_halfway, Value shininess) {
        const Value zero = values_.zero(to_light.type), one = values_.number(to_light.type, 1);
        const Value is_dark = values_.binary("<", values_.glsl(GLSLstd450FMin, {to_light, to_halfway}), zero);
        const Value highlight = values_.select(is_dark, zero, values_.glsl(GLSLstd450Pow, {to_halfway, shininess}));
        return values_.construct(call_.result, {one, values_.glsl(GLSLstd450FMax, {to_light, zero}), highlight, one});
    }

    /// Sums how far the reference's bytes, but for zeros, are from the source's, at each of four shifts.
    Value masked_differences(Value reference, Value source, Value sums) {
        const auto byte = [&](uint32_t index, Value word) {
            const Value shifted = values_.binary(">>", word, values_.uint(8 * index));
            return values_.convert(values_.binary("&", shifted, values_.uint(255)), types_.scalar(Scalar::signed_int));
        };
        ValueList results = values_.components_of(sums);
        for (uint32_t step = 0; step < 16; ++step) {
            const uint32_t shift = step / 4, at = shift + step % 4;
            const Value wanted = byte(step % 4, reference), found = byte(at % 4, source[at / 4]);
            const Value difference = values_.glsl(GLSLstd450SAbs, {wanted - found});
            results[shift] = results[shift] + values_.select(wanted, difference, values_.zero(wanted.type));
        }
        return values_.construct(sums.type, results);
    }

    Value barrier() {
        const bool is_of_group = name_.starts_with("Group");
        if (name_ != "DeviceMemoryBarrier") call_.need_stage(Stage::compute, values_.writer);
        uint32_t semantics = spv::MemorySemanticsAcquireReleaseMask;
        if (!name_.starts_with("Device")) semantics |= spv::MemorySemanticsWorkgroupMemoryMask;
        if (!is_of_group) semantics |= spv::MemorySemanticsUniformMemoryMask | spv::MemorySemanticsImageMemoryMask;
        Words operands{values_.uint(is_of_group ? spv::ScopeWorkgroup : spv::ScopeDevice).id,
                       values_.uint(semantics).id};
        const bool waits = name_.ends_with("Sync");
        if (waits) operands.insert(operands.begin(), values_.uint(spv::ScopeWorkgroup).id);
        values_.writer.add(waits ? spv::OpControlBarrier : spv::OpMemoryBarrier, operands);
        return {};
    }

    Values& values_;
    Types& types_;
    const BuiltInCall& call_;
    std::string_view name_;
};

}  // namespace

void BuiltInCall::need_stage(Stage needed, const Writer& writer) const {
    if (stage != needed)
        fail(writer.where, "`{}` works only in a {} stage, and this is a {} stage", name, name_of(needed),
             name_of(stage));
}

Value emit_intrinsic(Values& values, const BuiltInCall& call) { return IntrinsicEmitter(values, call).emit(); }

void emit_atomic(Locations& locations, const Location& target, const BuiltInCall& call) {
    const std::string_view what = call.name.substr(std::string_view("Interlocked").size());
    ValueList& arguments = call.arguments;
    const bool has_sign = is_signed(arguments[1].type->scalar), compares = what.starts_with("Compare");
    const spv::Op op = compares        ? spv::OpAtomicCompareExchange
                       : what == "Add" ? spv::OpAtomicIAdd
                       : what == "And" ? spv::OpAtomicAnd
                       : what == "Or"  ? spv::OpAtomicOr
                       : what == "Xor" ? spv::OpAtomicXor
                       : what == "Min" ? (has_sign ? spv::OpAtomicSMin : spv::OpAtomicUMin)
                       : what == "Max" ? (has_sign ? spv::OpAtomicSMax : spv::OpAtomicUMax)
                                       : spv::OpAtomicExchange;
    arguments.back() =
        locations.atomic(op, target, compares ? ValueList{arguments[2], arguments[1]} : ValueList{arguments[1]});
}

}  // namespace tessera::hlsl
