#include "scenes/shaders/unity/surface/written_members.h"

#include <algorithm>
#include <set>

#include "scenes/shaders/hlsl/parse/syntax.h"

namespace tessera::unity {
namespace {

using hlsl::syntax::Expression;
using hlsl::syntax::Function;
using hlsl::syntax::Statement;

/// It goes by names alone, so of a function's overloads all count as called.
class WriteSearch {
public:
    WriteSearch(const hlsl::Unit& unit, std::string_view member) : unit_(unit), member_(member) {}

    bool from(std::string_view function) {
        note_call(function);
        while (!unread_.empty()) {
            const Statement* body = unread_.back()->body;
            unread_.pop_back();
            if (writes(body)) return true;
        }
        return false;
    }

private:
    std::span<const Function* const> overloads(std::string_view name) const {
        const auto found = unit_.functions_by_name.find(name);
        if (found == unit_.functions_by_name.end()) return {};
        return found->second;
    }

    void note_call(std::string_view name) {
        if (called_.insert(name).second) std::ranges::copy(overloads(name), std::back_inserter(unread_));
    }

    /// `o.Normal`, `o.Normal.xy` and `o.Normal[0]` all do.
    bool names_member(const Expression* place) const {
        for (; place->kind == Expression::Kind::member || place->kind == Expression::Kind::index;
             place = place->operands[0]) {
            if (place->kind == Expression::Kind::member && *place->token == member_) return true;
        }
        return false;
    }

    bool passes_member_out(const Expression& call) const {
        for (const Function* function : overloads(call.token->text)) {
            for (size_t index = 0; index < std::min(call.operands.size(), function->parameters.size()); ++index) {
                const auto& parameter = *function->parameters[index];
                if ((parameter.has("out") || parameter.has("inout")) && names_member(call.operands[index])) return true;
            }
        }
        return false;
    }

    bool writes(const Expression* expression) {
        if (!expression) return false;
        if (expression->kind == Expression::Kind::assignment && names_member(expression->operands[0])) return true;
        if (expression->kind == Expression::Kind::call) {
            if (passes_member_out(*expression)) return true;
            note_call(expression->token->text);
        }
        return std::ranges::any_of(expression->operands, [&](const Expression* operand) { return writes(operand); });
    }

    bool writes(const Statement* statement) {
        return statement != nullptr &&
               (writes(statement->value) || writes(statement->step) ||
                std::ranges::any_of(statement->parts, [&](const Statement* part) { return writes(part); }) ||
                std::ranges::any_of(statement->variables,
                                    [&](const auto* local) { return writes(local->initializer); }));
    }

    const hlsl::Unit& unit_;
    std::string_view member_;
    std::set<std::string_view> called_;
    std::vector<const Function*> unread_;
};

}  // namespace

bool may_write_member(const ParsedHlsl& code, std::string_view function, std::string_view member) {
    return WriteSearch(code.unit(), member).from(function);
}

}  // namespace tessera::unity
