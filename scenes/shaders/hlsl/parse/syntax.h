// A source as it is written. Nothing here is known to make sense yet. Nodes point into one list of tokens, so of two
// tokens the one at the lower address comes first in the source.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "scenes/shaders/hlsl/diagnostics.h"
#include "scenes/shaders/preprocessor/preprocessor.h"

namespace tessera::hlsl {
namespace syntax {

struct Expression;
struct Struct;

/// Words such as `static`, `inout` and `row_major`.
struct Modifiers {
    std::vector<std::string_view> words{};

    bool has(std::string_view word) const { return std::ranges::count(words, word) > 0; }
};

struct TypeName {
    const Token* name = nullptr;
    std::span<const Token> tokens{};
    Modifiers modifiers{};
    bool is_unsigned = false;
    std::optional<bool> packs_rows{};          ///< What `#pragma pack_matrix` says at this point.
    const Struct* definition = nullptr;        ///< If it is defined here.
    const TypeName* argument = nullptr;        ///< The type in angle brackets.
    std::vector<const Expression*> numbers{};  ///< What follows that.
};

/// Of an array, outermost first. Null stands for `[]`.
using Sizes = std::vector<const Expression*>;

struct Expression {
    enum class Kind : uint8_t {
        literal,
        name,
        prefix,
        postfix,
        binary,
        assignment,
        conditional,
        cast,
        constructor,
        call,
        method,  ///< The first operand is the object.
        member,
        index,
        list,  ///< In braces.
    };

    Kind kind = Kind::literal;
    const Token* token = nullptr;  ///< The literal, the name or the operator.
    std::vector<const Expression*> operands{};
    const TypeName* type = nullptr;
    Sizes sizes{};
    int depth = 0;
};

/// Such as `register(ps, t3[1])`.
struct Register {
    std::string_view profile{};
    char kind = 0;
    uint32_t number = 0;
    const Expression* offset = nullptr;
};

/// Also a parameter, a struct's member or a typedef.
struct Variable {
    const Token* name = nullptr;
    const TypeName* type = nullptr;
    Sizes sizes{};
    std::span<const Token> size_tokens{};
    std::string_view semantic{};
    std::vector<Register> registers{};
    std::optional<uint32_t> pack_offset{};  ///< In bytes.
    const Expression* initializer = nullptr;

    bool has(std::string_view modifier) const { return type->modifiers.has(modifier); }
};

struct Attribute {
    const Token* name;
    std::vector<const Expression*> arguments;
};

struct Statement {
    enum class Kind : uint8_t {
        block,
        declaration,
        expression,
        branch,
        for_loop,  ///< Also `while`.
        do_loop,
        choice,
        label,  ///< `case`, or `default` if it has no value.
        jump,   ///< `break`, `continue`, `return` or `discard`.
    };

    Kind kind = Kind::block;
    const Token* token = nullptr;
    std::vector<Attribute> attributes{};
    const Expression *value = nullptr, *step = nullptr;
    /// A block's or a switch's statements; a branch's one or two; a loop's body, and then its start if it has one.
    std::vector<const Statement*> parts{};
    const TypeName* type = nullptr;
    std::vector<const Variable*> variables{};
};

struct Struct {
    const Token* name = nullptr;  ///< The word `struct`, if it has none.
    std::string scope{};
    const TypeName* base = nullptr;
    std::vector<const Variable*> members{};
};

struct Function {
    const Token* name = nullptr;
    std::string scope{};  ///< The namespaces and the struct around it, such as `Noise::`.
    const Struct* owner = nullptr;
    const TypeName* result = nullptr;
    std::string_view semantic{};
    std::vector<const Variable*> parameters{};
    std::vector<Attribute> attributes{};
    const Statement* body = nullptr;

    std::string full_name() const { return scope + std::string(name->text.substr(name->text.rfind(':') + 1)); }
};

/// A variable, a typedef or a struct outside any function.
struct Global {
    std::string name{}, scope{};
    const Token* visible_from = nullptr;
    const Variable* variable = nullptr;
    const Struct* structure = nullptr;
    const Variable* cbuffer = nullptr;  ///< The name and register of the one around it.

    bool is_type() const { return variable == nullptr || variable->has("typedef"); }
    const SourceLine& where() const { return (variable != nullptr ? variable->name : structure->name)->where; }
};

}  // namespace syntax

/// A parsed source. It never changes, so its stages share it.
struct Unit {
    preprocessor::SourceTexts texts;
    preprocessor::Preprocessed source;
    std::string file;

    std::deque<syntax::Expression> expressions;
    std::deque<syntax::Statement> statements;
    std::deque<syntax::TypeName> type_names;
    std::deque<syntax::Variable> variables;
    std::deque<syntax::Struct> structs;
    std::deque<syntax::Function> functions;
    std::deque<syntax::Global> globals;

    /// By their names with their scopes, and in the source's order.
    std::map<std::string, std::vector<const syntax::Global*>, std::less<>> globals_by_name;
    std::map<std::string, std::vector<const syntax::Function*>, std::less<>> functions_by_name;

    bool is_built_in(const SourceLine& where) const { return source.built_in_files.contains(where.file); }
};

/// What a name may stand for within a scope such as `A::B::`, innermost first.
std::vector<std::string> qualified_names(std::string_view scope, std::string_view name);

/// Fills in the rest of a unit from its `source`.
void parse(Unit& unit);

}  // namespace tessera::hlsl
