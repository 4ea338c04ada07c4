#include "scenes/shaders/glsl/source_limits.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

namespace tessera::glsl {
namespace {

constexpr size_t max_token_length = 1024;
constexpr int max_nesting = 1024;
constexpr int64_t max_struct_members = 4096;

void check_characters(std::span<const Token> tokens) {
    for (const Token& token : tokens) {
        if (token.text.size() > max_token_length)
            fail(token, fmt::format("a name or number has more than {} characters", max_token_length));
        const auto first = static_cast<unsigned char>(token.text[0]);
        if (first < ' ' || first > '~')
            fail(token, fmt::format("the byte 0x{:02x} is outside a comment, where GLSL has only ASCII text", first));
        if (token.kind == TokenKind::symbol && std::string_view("#\"'\\$@`").find(token.text[0]) != token.text.npos)
            fail(token, fmt::format("unexpected {}", token.text));
    }
}

/// Whether a round bracket after this token holds arguments.
bool starts_call(const Token& before) {
    constexpr std::string_view keywords[] = {"if", "else", "for", "while", "do", "switch", "case", "return"};
    return before == "]" || (before.is_name() && std::ranges::count(keywords, before.text) == 0);
}

/// Each open bracket, and each operator or keyword of an unfinished statement, may be one level of the syntax tree.
void check_nesting(std::span<const Token> tokens) {
    struct Bracket {
        int depth_within;
        bool is_list;  ///< Commas part arguments here, and are no operators.
        int depth_of_else = depth_within;
    };
    std::vector<Bracket> open{{0, false}};
    int depth = 0;
    for (size_t i = 0; i < tokens.size(); ++i) {
        const Token &token = tokens[i], &before = token_at(tokens, i - 1);
        bool ends_part = token == ";" || (token == "," && open.back().is_list);
        if (token == "(" || token == "[" || token == "{") {
            const bool is_initialiser = token == "{" && (before == "=" || open.back().is_list);
            open.push_back({++depth, token == "(" ? starts_call(before) : is_initialiser});
        } else if ((token == ")" || token == "]" || token == "}") && open.size() > 1) {
            ends_part = token == "}" && !open.back().is_list;
            depth = open.back().depth_within;
            open.pop_back();
        } else if ((token.kind == TokenKind::symbol && !ends_part) || token == "do") {
            ++depth;
        }
        if (ends_part && token_at(tokens, i + 1) == "else")
            depth = ++open.back().depth_of_else;
        else if (ends_part)
            depth = open.back().depth_of_else = open.back().depth_within;
        if (depth > max_nesting) fail(token, fmt::format("brackets and operators nest more than {} deep", max_nesting));
    }
}

/// Counts the members of each struct, with those of the structs within it.
void check_structs(std::span<const Token> tokens) {
    std::unordered_map<std::string_view, int64_t> members_of;
    for (size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] != "struct") continue;
        const Token &keyword = tokens[i], &name = token_at(tokens, ++i);
        int64_t members = 0, each = 1;
        for (int depth = name == "{" ? 1 : 0; ++i < tokens.size();) {
            const Token& token = tokens[i];
            depth += (token == "{") - (token == "}");
            if (depth <= 0) break;
            if (const auto known = members_of.find(token.text); known != members_of.end()) each = 1 + known->second;
            if (token == "}") each = 1 + members;
            if (token == "," || token == ";") members += each;
            if (token == ";") each = 1;
            if (members > max_struct_members) {
                fail(keyword, fmt::format("this struct has more than {} members, with those of the structs in it",
                                          max_struct_members));
            }
        }
        if (name.is_name()) members_of[name.text] = std::max(members_of[name.text], members);
    }
}

}  // namespace

void check_limits(std::span<const Token> tokens) {
    check_characters(tokens);
    check_nesting(tokens);
    check_structs(tokens);
}

}  // namespace tessera::glsl
