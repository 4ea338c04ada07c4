// From syntax to the checked tree. It starts at an entry point, and checks a declaration only when that is first used.
#pragma once

#include <set>

#include "scenes/shaders/hlsl/check/tree.h"

namespace tessera::hlsl {

using Expressions = std::vector<const Expression*>;

class Checker {
public:
    Checker(const Unit& unit, CheckedStage& checked) : unit_(unit), checked_(checked), types_(checked.types) {}
    void check_stage(std::string_view entry, HlslBlocks blocks);

private:
    /// A type with what a declaration or a typedef says beside it.
    struct Qualified {
        const Type* type = nullptr;
        std::optional<bool> is_row_major{};
        bool is_const = false;
    };
    /// A name in a function. It is neither a variable nor a type if its declaration has a mistake.
    struct Local {
        Variable* variable = nullptr;
        Qualified type{};
        bool is_loop_counter = false;
    };
    /// Where the code lies that is being checked.
    struct Context {
        std::string_view scope{};
        Function* function = nullptr;
        std::vector<std::map<std::string_view, Local>> locals{};
        bool is_in_loop = false, is_in_switch = false;
    };
    using Signature = std::vector<Parameter>;

    // checker.cpp
    Function* find_entry(std::string_view name, const SourceLine& where);
    void check_attributes();
    void add_uniform_parameters(const Function& entry);
    void add_unused_uniforms(HlslBlocks blocks);

    int deepest_call_from(const Function& function, std::map<const Function*, int>& depths, int level);
    /// Bounds the work on large arrays, which few tokens can ask for.
    void spend(size_t components, const SourceLine& where);

    // declarations.cpp
    const Local* find_local(std::string_view name) const;
    const syntax::Global* find_global(const Token& name, bool is_type) const;
    [[noreturn]] void fail_unknown(std::string_view kind, const Token& name) const;
    Qualified resolve(const syntax::TypeName& name);
    Qualified resolve_name(const syntax::TypeName& name);
    const Type* resolve_template(const syntax::TypeName& name);
    const Type* resolve_struct(const syntax::Struct& syntax);
    const Type* with_sizes(const Type* element, std::span<const syntax::Expression* const> sizes,
                           const SourceLine& where);
    Qualified type_of(const syntax::Variable& syntax);
    Variable& declare(const syntax::Variable& syntax, Variable::Storage storage, bool takes_initializer = true);
    void add_registers(const syntax::Variable& syntax, Variable& variable);
    Variable& global_variable(const syntax::Global& global);
    const Expression* check_initializer(const syntax::Expression& syntax, const Type* type);
    void add_list_items(const syntax::Expression& syntax, Expressions& items);
    uint32_t constant_integer(const syntax::Expression& syntax, std::string_view what);

    // statements.cpp
    void check_body(Function& function);
    Statement check_statement(const syntax::Statement& syntax);
    Statement check_in_scope(const syntax::Statement& syntax);
    Statement check_declaration(const syntax::Statement& syntax, bool starts_loop);
    Statement check_loop(const syntax::Statement& syntax);
    Statement check_switch(const syntax::Statement& syntax);
    Statement check_jump(const syntax::Statement& syntax);
    const Expression* check_condition(const syntax::Expression& syntax);

    // expressions.cpp
    const Expression* check(const syntax::Expression& syntax);
    Expressions check_all(std::span<const syntax::Expression* const> syntax);
    const Expression* add(Expression expression);
    const Expression* constant(const Type* type, Words words, const SourceLine& where);
    const Expression* use(Variable& variable, const SourceLine& where);
    const Expression* convert(const Expression* value, const Type* type, bool is_cast = false);
    const Expression* construct(const Type* type, Expressions parts, const SourceLine& where);
    const Expression* check_name(const Token& name);
    const Expression* check_unary(const Token& op, const Expression* operand);
    const Expression* check_binary(const Token& op, const Expression* left, const Expression* right);
    const Expression* check_assignment(const Token& op, const Expression* target, const Expression* value,
                                       bool gives_old_value = false);
    const Expression* check_conditional(const Expressions& operands, const SourceLine& where);
    const Expression* check_member(const Expression* whole, const Token& name);
    const Expression* check_index(const syntax::Expression& syntax);
    const Expression* index_into(const Expression* whole, const Expression* index, const SourceLine& where);
    const Type* common_type(const Expressions& operands, std::string_view what, const SourceLine& where);
    const Type* operation_type(std::string_view op, const Expression* left, const Expression* right,
                               const SourceLine& where);
    /// Throws unless it can be assigned to.
    void note_written(const Expression& target);

    // calls.cpp
    const Expression* check_call(const Token& name, Expressions arguments);
    const Expression* check_method(const Token& name, Expressions arguments);
    const syntax::Function* choose_overload(const Token& name, const std::vector<const syntax::Function*>& candidates,
                                            std::span<const Expression* const> arguments, bool has_intrinsic);
    const Expression* call_function(const Token& name, const syntax::Function& declared, const Expression* object,
                                    Expressions arguments);
    const Signature& signature_of(const syntax::Function& syntax);
    const syntax::Function& definition_of(const syntax::Function& declared, const Token& call);
    Function* function_of(const syntax::Function& definition, const Type* owner);
    /// Converts the arguments of any kind of call to its parameters.
    const Expression* finish_call(Expression call);

    // intrinsics.cpp
    static std::vector<std::string> intrinsic_names();
    static bool is_intrinsic(std::string_view name);
    const Expression* check_intrinsic(const Token& name, Expressions arguments);
    const Expression* check_product(const Token& name, Expressions arguments);

    // objects.cpp
    const Expression* check_object_method(const Token& name, Expressions arguments);
    const Expression* check_old_sampling(const Token& name, Expressions arguments);
    const Expression* check_atomic(const Token& name, Expressions arguments);

    const Unit& unit_;
    CheckedStage& checked_;
    Types& types_;
    Diagnostics diagnostics_;
    Context context_;
    int depth_ = 0;
    size_t spent_ = 0;

    std::map<const syntax::Struct*, const Type*> structs_;  ///< Null while it is being resolved.
    std::map<const syntax::Global*, Qualified> typedefs_;
    std::map<const syntax::Global*, Variable*> globals_;
    std::map<const syntax::Function*, Signature> signatures_;
    std::map<const syntax::Function*, Function*> functions_;
};

}  // namespace tessera::hlsl
