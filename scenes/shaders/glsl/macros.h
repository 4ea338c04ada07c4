#pragma once

#include <unordered_map>

#include "scenes/shaders/glsl/tokens.h"

namespace tessera::glsl {

/// The macros of one source, and their replacement. It is bounded, so that no source can make it run for long.
class Macros {
public:
    explicit Macros(SourceTexts& texts) : texts_(texts) {}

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
        bool takes_arguments = false;
        std::unordered_map<std::string_view, size_t> parameters{};
        Tokens body{};
        bool is_being_replaced = false;
    };
    class Input;

    std::vector<Tokens> read_arguments(Input& input, const Token& name, const Macro& macro);
    Tokens substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments, bool is_condition);
    Token paste(const Token& left, const Token& right);
    Token number(int64_t value, const Token& at);
    void spend(size_t steps, const Token& at);

    SourceTexts& texts_;
    std::unordered_map<std::string_view, Macro> macros_;
    size_t steps_ = 0;
    int depth_ = 0;
};

}  // namespace tessera::glsl
