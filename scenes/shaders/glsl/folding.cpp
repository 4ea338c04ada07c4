#include "scenes/shaders/glsl/folding.h"

#include <algorithm>

#include <glslang/MachineIndependent/localintermediate.h>

#include "scenes/shaders/glsl/constant_math.h"

namespace tessera::glsl {

FoldingBudget folding_budget;

namespace {

using glslang::TConstUnionArray, glslang::TIntermConstantUnion, glslang::TIntermTyped, glslang::TType;

bool is_foldable(const TType& type) {
    const glslang::TBasicType basic = type.getBasicType();
    return !type.isArray() && (type.isFloatingDomain() || basic == glslang::EbtInt || basic == glslang::EbtUint ||
                               basic == glslang::EbtBool);
}

/// glslang keeps a float's literal as a double, so this is where it is rounded.
double number_of(const glslang::TConstUnion& value, bool is_double) {
    switch (value.getType()) {
        case glslang::EbtInt: return value.getIConst();
        case glslang::EbtUint: return value.getUConst();
        case glslang::EbtBool: return value.getBConst();
        default: return is_double ? value.getDConst() : static_cast<float>(value.getDConst());
    }
}

Constant constant_of(const TIntermConstantUnion& node) {
    Constant constant{node.getBasicType()};
    constant.rows = node.isMatrix() ? node.getMatrixRows() : node.getVectorSize();
    for (int i = 0; i < node.getType().computeNumComponents(); ++i)
        constant.numbers.push_back(number_of(node.getConstArray()[i], constant.type == glslang::EbtDouble));
    return constant;
}

TIntermTyped* constant_node(const TConstUnionArray& values, const TType& type, const glslang::TSourceLoc& place) {
    auto* node = new TIntermConstantUnion(values, type);  // From glslang's pool, which frees it.
    node->getQualifier().storage = glslang::EvqConst;
    node->setLoc(place);
    return node;
}

TIntermTyped* constant_node(const Constant& constant, const TType& type, const glslang::TSourceLoc& place) {
    TConstUnionArray values(static_cast<int>(constant.numbers.size()));
    for (int i = 0; i < values.size(); ++i) {
        const double number = converted(constant.numbers[i], constant.type, type.getBasicType());
        switch (type.getBasicType()) {
            case glslang::EbtInt: values[i].setIConst(static_cast<int>(number)); break;
            case glslang::EbtUint: values[i].setUConst(static_cast<unsigned>(number)); break;
            case glslang::EbtBool: values[i].setBConst(number != 0); break;
            default: values[i].setDConst(number);
        }
    }
    return constant_node(values, type, place);
}

/// Null for what is not folded.
TIntermTyped* folded(glslang::TOperator op, const std::vector<const TIntermConstantUnion*>& nodes, const TType& type) {
    std::vector<Constant> operands;
    for (const TIntermConstantUnion* node : nodes) {
        if (!is_foldable(node->getType())) return nullptr;
        operands.push_back(constant_of(*node));
    }
    if (operands.empty() || !is_foldable(type)) return nullptr;
    if (op >= glslang::EOpConvInt8ToBool && op <= glslang::EOpConvDoubleToFloat)
        return constant_node(operands[0], type, nodes[0]->getLoc());
    std::optional<std::vector<double>> numbers = evaluate(op, operands);
    if (!numbers || std::ssize(*numbers) != type.computeNumComponents()) return nullptr;
    return constant_node(Constant{glslang::EbtDouble, std::move(*numbers)}, type, nodes[0]->getLoc());
}

bool can_afford(size_t numbers, const glslang::TSourceLoc& place) {
    folding_budget.numbers += numbers;
    if (folding_budget.numbers > FoldingBudget::max_numbers && !folding_budget.exhausted_in_line)
        folding_budget.exhausted_in_line = place.line;
    return !folding_budget.exhausted_in_line;
}

/// Lets the parser come to an end once the budget is spent.
TIntermTyped* stand_in(const TType& type) {
    auto* node = new glslang::TIntermSymbol(0, "", type);
    node->getQualifier().makeTemporary();
    return node;
}

}  // namespace
}  // namespace tessera::glsl

/// The linker puts this in the place of TIntermediate::promoteConstantUnion, which converts with C++'s casts.
extern "C" glslang::TIntermTyped* tessera_convert_constant(const glslang::TIntermediate* tree, glslang::TBasicType type,
                                                           glslang::TIntermConstantUnion* constant) {
    return tree->addConversion(type, constant);
}

namespace glslang {

using namespace tessera::glsl;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
TIntermTyped* TIntermConstantUnion::fold(TOperator op, const TType& result) const { return folded(op, {this}, result); }

TIntermTyped* TIntermConstantUnion::fold(TOperator op, const TIntermTyped* other) const {
    const TIntermConstantUnion* right = other->getAsConstantUnion();
    const TBasicType basic = getBasicType();
    switch (op) {
        case EOpEqual:
        case EOpNotEqual: {
            if (!can_afford(getConstArray().size(), getLoc())) return nullptr;
            const bool are_equal = constant_of(*this).numbers == constant_of(*right).numbers;
            return constant_node(Constant{EbtBool, {are_equal == (op == EOpEqual) ? 1.0 : 0.0}}, TType(EbtBool),
                                 getLoc());
        }
        case EOpLessThan:
        case EOpGreaterThan:
        case EOpLessThanEqual:
        case EOpGreaterThanEqual: return folded(op, {this, right}, TType(EbtBool));
        case EOpMatrixTimesVector: return folded(op, {this, right}, TType(basic, EvqConst, getMatrixRows()));
        case EOpVectorTimesMatrix: return folded(op, {this, right}, TType(basic, EvqConst, right->getMatrixCols()));
        case EOpMatrixTimesMatrix:
            return folded(op, {this, right}, TType(basic, EvqConst, 0, right->getMatrixCols(), getMatrixRows()));
        default: return folded(op, {this, right}, isScalar() && !right->isScalar() ? right->getType() : getType());
    }
}

TIntermTyped* TIntermediate::fold(TIntermAggregate* call) {
    if (call == nullptr || !areAllChildConst(call)) return call;
    if (call->isConstructor()) return foldConstructor(call);
    std::vector<const TIntermConstantUnion*> arguments;
    for (const TIntermNode* argument : call->getSequence()) arguments.push_back(argument->getAsConstantUnion());
    TIntermTyped* result = folded(call->getOp(), arguments, call->getType());
    return result != nullptr ? result : call;
}

bool TIntermediate::areAllChildConst(TIntermAggregate* call) {
    return call == nullptr || std::ranges::all_of(call->getSequence(), [](const TIntermNode* argument) {
               return argument->getAsConstantUnion() != nullptr;
           });
}

TIntermTyped* TIntermediate::foldConstructor(TIntermAggregate* call) {
    size_t given = 0;
    for (const TIntermNode* argument : call->getSequence())
        given += argument->getAsConstantUnion()->getConstArray().size();
    if (!can_afford(given, call->getLoc())) return stand_in(call->getType());
    const TConstUnionArray values(call->getType().computeNumComponents());
    const bool has_failed =
        parseConstTree(call, values, call->getOp(), call->getType(), call->getSequence().size() == 1);
    return has_failed ? call : constant_node(values, call->getType(), call->getLoc());
}

TIntermTyped* TIntermediate::foldDereference(TIntermTyped* whole, int index, const TSourceLoc& place) {
    const TType part(whole->getType(), index);
    const int count = part.computeNumComponents();
    if (!can_afford(count, place)) return stand_in(part);
    int first = 0;
    if (whole->isStruct() && !whole->isArray()) {
        for (int member = 0; member < index; ++member) first += TType(whole->getType(), member).computeNumComponents();
    } else {
        first = index * count;
    }
    return constant_node(TConstUnionArray(whole->getAsConstantUnion()->getConstArray(), first, count), part, place);
}

TIntermTyped* TIntermediate::foldSwizzle(TIntermTyped* vector, TSwizzleSelectors<TVectorSelector>& selectors,
                                         const TSourceLoc& place) {
    TConstUnionArray values(selectors.size());
    for (int i = 0; i < selectors.size(); ++i) values[i] = vector->getAsConstantUnion()->getConstArray()[selectors[i]];
    return constant_node(values, TType(vector->getBasicType(), EvqConst, selectors.size()), place);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace glslang
