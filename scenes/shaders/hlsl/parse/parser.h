// Recursive descent. The parser knows no more of meaning than which names are types, which it needs to tell a cast.
#pragma once

#include "scenes/shaders/hlsl/parse/syntax.h"

namespace tessera::hlsl {

class Parser {
public:
    explicit Parser(Unit& unit);
    void parse_unit();

private:
    using Expression = syntax::Expression;
    using Statement = syntax::Statement;
    /// Whether each name is a type.
    using Scope = std::map<std::string_view, bool>;

    // parser.cpp
    const Token& peek(size_t ahead = 0) const { return tokens_[std::min(at_ + ahead, tokens_.size() - 1)]; }
    bool is_at_end() const { return at_ + 1 >= tokens_.size(); }
    const Token& take();
    bool take_if(std::string_view text);
    const Token& expect(std::string_view text);
    const Token& expect_name(std::string_view what);
    [[noreturn]] void fail_expecting(std::string_view what) const;
    void skip_past(std::string_view opening, std::string_view closing);
    /// Parses items up to a closing brace or the end. After a mistake, it goes on with the next item.
    void parse_items(const std::function<void()>& parse_item);
    void skip_item(size_t start);
    bool is_type(const Token& token) const;
    bool is_modifier(size_t ahead) const;

    // declarations.cpp
    void parse_global(const syntax::Variable* cbuffer);
    void parse_cbuffer();
    void parse_namespace();
    std::vector<syntax::Attribute> parse_attributes();
    const syntax::TypeName* parse_type();
    const syntax::Struct* parse_struct();
    void parse_member(syntax::Struct& owner);
    void parse_function(const syntax::TypeName* result, std::vector<syntax::Attribute> attributes,
                        const syntax::Struct* owner);
    /// Parses up to the semicolon, and calls `declare` after each variable.
    void parse_variables(const syntax::TypeName* type, const std::function<void(const syntax::Variable&)>& declare);
    const syntax::Variable& parse_variable(const syntax::TypeName* type);
    syntax::Sizes parse_sizes();
    void parse_annotations(syntax::Variable& variable);
    syntax::Register parse_register();
    void declare_global(const Token& name, syntax::Global global);

    // statements.cpp
    const Statement* parse_statement();
    void parse_block(Statement& block);
    void parse_for(Statement& loop);
    void parse_declaration_or_expression(Statement& statement);
    const Expression* parse_condition();

    // expressions.cpp
    const Expression* parse_expression();
    const Expression* parse_initializer();
    const Expression* parse_assignment();
    const Expression* parse_binary(int lowest_precedence);
    const Expression* parse_prefixed();
    const Expression* parse_postfixed();
    const Expression* parse_primary();
    std::vector<const Expression*> parse_arguments(std::vector<const Expression*> first = {});
    bool is_at_cast() const;
    const Expression* add(Expression expression);

    Unit& unit_;
    std::span<const Token> tokens_;  ///< The last is empty, and stands for the end.
    size_t at_ = 0;
    int depth_ = 0;
    Diagnostics diagnostics_;

    std::string scope_;
    std::vector<Scope> locals_;
    std::map<size_t, std::optional<bool>> packs_rows_from_{
        {0, std::nullopt}};  ///< By the position of each `#pragma pack_matrix`.
};

}  // namespace tessera::hlsl
