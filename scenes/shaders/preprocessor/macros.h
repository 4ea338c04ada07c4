#pragma once

#include <unordered_map>

#include "scenes/shaders/preprocessor/tokens.h"

namespace tessera::preprocessor {

/// The macros of one source, and their replacement. It is bounded, so that no source can make it run for long.
class Macros {
public:
    Macros(SourceTexts& texts, Language language) : texts_(texts), is_hlsl_(language == Language::hlsl) {}

    /// Takes what follows #define, which starts with a name.
    void define(std::span<const Token> definition);
    void undefine(std::string_view name) { macros_.erase(name); }
    bool is_defined(std::string_view name) const;

    /// In a condition, `defined NAME` also becomes 0 or 1.
    Tokens expand(std::span<const Token> tokens, bool is_condition = false);

    /// What #line has made of __LINE__ and __FILE__. Errors keep to the lines that an editor shows.
    struct Numbering {
        int64_t line_offset = 0, source = 0;
    } numbering;

private:
    struct Macro {
        bool takes_arguments = false, is_variadic = false;
        std::unordered_map<std::string_view, size_t> parameters{};
        Tokens body{};
        bool is_being_replaced = false;
    };
    class Input;

    std::vector<Tokens> read_arguments(Input& input, const Token& name, const Macro& macro);
    Tokens substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments, bool is_condition);
    Tokens paste(const Token& left, const Token& right);
    Token quoted(std::span<const Token> argument, const Token& at);
    Token number(int64_t value, const Token& at);
    void spend(size_t steps, const Token& at);

    SourceTexts& texts_;
    bool is_hlsl_;
    std::unordered_map<std::string_view, Macro> macros_;
    size_t steps_ = 0;
    int depth_ = 0;
};

}  // namespace tessera::preprocessor
