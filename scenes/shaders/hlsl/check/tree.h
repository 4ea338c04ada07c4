// What an entry point reaches, once it is checked: every name is resolved, every value has a type, and every
// conversion is spelt out.
#pragma once

#include <tessera/scenes/hlsl.h>

#include "scenes/shaders/hlsl/check/types.h"
#include "scenes/shaders/hlsl/parse/syntax.h"

namespace tessera::hlsl {

struct Expression;
struct Function;

enum class Stage : uint8_t { vertex, hull, domain, geometry, pixel, compute };

constexpr std::string_view name_of(Stage stage) {
    constexpr std::string_view names[] = {"vertex", "hull", "domain", "geometry", "pixel", "compute"};
    return names[static_cast<size_t>(stage)];
}

/// How an argument is passed. An output is copied back after the call; only an atomic takes a place itself.
enum class Direction : uint8_t { in, out, inout, place };

struct Variable {
    enum class Storage : uint8_t { local, invocation, workgroup, uniform };

    std::string_view name{};
    const Type* type = nullptr;
    SourceLine where{};
    Storage storage = Storage::local;
    Direction direction = Direction::in;
    bool is_const = false, is_row_major = false;
    bool is_used = false, is_written = false;
    const Expression* initializer = nullptr;
    std::optional<Words> constant{};  ///< The initialiser's value, where that is a constant's or a uniform's.
    const syntax::Variable* syntax = nullptr;
    std::map<char, uint32_t> registers{};  ///< `register(t3)` is 3 under 't', and that of its cbuffer is under 'b'.
    const syntax::Variable* cbuffer = nullptr;
    const Variable* parameter = nullptr;  ///< The entry point's parameter that this uniform stands for.
};

struct Parameter {
    const Type* type;
    Direction direction = Direction::in;
};

struct Expression {
    enum class Kind : uint8_t {
        constant,  ///< `words` has its components' bits. A true boolean is 1.
        variable,
        member,      ///< `words` has its index.
        index,       ///< Into an array, a matrix, a vector, a buffer or a texture.
        components,  ///< A swizzle, or any other choice of the operand's components. `words` has their indices.
        construct,   ///< All components of all operands, each converted.
        unary,
        binary,
        select,
        assign,  ///< With a `name`, it combines the old value with the second operand, in that one's type.
        sequence,
        call,
        intrinsic,
        method,  ///< Of a built-in object, which is the first operand. `tex2D` and the like count as such.
    };

    Kind kind = Kind::constant;
    const Type* type = nullptr;
    SourceLine where{};
    std::vector<const Expression*> operands{};
    std::string_view name{};  ///< An operator's, an intrinsic's or a method's.
    Words words{};
    Variable* variable = nullptr;
    const Function* function = nullptr;
    std::vector<Parameter> parameters{};  ///< One for each operand of any kind of call.
    bool is_flexible = false;             ///< See Literal.
    bool gives_old_value = false;         ///< As `x++` does.
};

struct Statement {
    enum class Kind : uint8_t {
        block,
        declaration,
        expression,
        branch,  ///< Its parts are what follows `if` and `else`.
        loop,
        choice,  ///< Its parts are blocks with labels.
        leave,
        go_on,
        give_back,
        discard,
    };

    Kind kind = Kind::block;
    SourceLine where{};
    const Expression *value = nullptr, *step = nullptr;
    std::vector<Statement> parts{};
    const Variable* variable = nullptr;
    bool tests_last = false;
    uint32_t most_turns = 0;  ///< If it is not 0, `[unroll(n)]` ends the loop after so many.
    Words labels{};
    bool is_default = false;
};

struct Function {
    const syntax::Function* syntax = nullptr;
    const Type* result = nullptr;
    bool is_row_major = false;
    const Type* owner = nullptr;  ///< If it has one, its first parameter is `this`.
    std::vector<Variable*> parameters{};
    Statement body{};
    std::vector<const Expression*> calls{};
    bool has_loop = false;

    std::string_view name() const { return syntax->name->text; }
    const SourceLine& where() const { return syntax->name->where; }
};

/// Such as `[numthreads(8, 8, 1)]` or `[domain("tri")]`.
struct Attribute {
    Words numbers{};
    std::string text{};
};

struct CheckedStage {
    Stage stage = Stage::vertex;
    const Function *entry = nullptr, *patch_function = nullptr;
    std::map<std::string, Attribute> attributes;  ///< The entry point's, by their names in lower case.
    std::vector<Variable*> globals;               ///< With the static locals, in the source's order.

    Types types;
    std::deque<Expression> expressions;
    std::deque<Variable> variables;
    std::deque<Function> functions;
};

/// Fills in `checked`, whose stage is set. Throws an Error that lists the mistakes.
void check(const Unit& unit, std::string_view entry, HlslBlocks blocks, CheckedStage& checked);

}  // namespace tessera::hlsl
