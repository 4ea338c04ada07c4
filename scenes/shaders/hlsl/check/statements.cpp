// Checking statements. A mistake in one is reported, and the next is still checked.
#include "scenes/shaders/hlsl/check/checker.h"
#include "scenes/shaders/hlsl/check/constants.h"

namespace tessera::hlsl {

void Checker::check_body(Function& function) {
    const Scoped context(context_, Context{function.syntax->scope, &function, {{}}});
    for (Variable* parameter : function.parameters) context_.locals.back()[parameter->name] = {parameter};
    function.body = check_statement(*function.syntax->body);
}

Statement Checker::check_statement(const syntax::Statement& syntax) {
    using Kind = syntax::Statement::Kind;
    Statement result{.where = syntax.token->where};
    diagnostics_.attempt([&] {
        const Nesting nesting(depth_, result.where);
        switch (syntax.kind) {
            case Kind::block:
                context_.locals.emplace_back();
                for (const syntax::Statement* part : syntax.parts) result.parts.push_back(check_statement(*part));
                context_.locals.pop_back();
                break;
            case Kind::declaration: result = check_declaration(syntax, false); break;
            case Kind::expression: result = {Statement::Kind::expression, result.where, check(*syntax.value)}; break;
            case Kind::branch:
                result = {Statement::Kind::branch, result.where, check_condition(*syntax.value)};
                for (const syntax::Statement* part : syntax.parts) result.parts.push_back(check_in_scope(*part));
                break;
            case Kind::for_loop:
            case Kind::do_loop: result = check_loop(syntax); break;
            case Kind::choice: result = check_switch(syntax); break;
            case Kind::label: fail(result.where, "`{}` must stand directly in a switch", syntax.token->text);
            case Kind::jump: result = check_jump(syntax); break;
        }
    });
    return result;
}

Statement Checker::check_in_scope(const syntax::Statement& syntax) {
    context_.locals.emplace_back();
    Statement result = check_statement(syntax);
    context_.locals.pop_back();
    return result;
}

Statement Checker::check_declaration(const syntax::Statement& syntax, bool starts_loop) {
    Statement all{.where = syntax.token->where};
    if (const syntax::Struct* defined = syntax.type->definition) {
        const Qualified type = resolve(*syntax.type);
        context_.locals.back()[defined->name->text] = {.type = {type.type}};
    }
    for (const syntax::Variable* written : syntax.variables) {
        const Token& name = *written->name;
        Local local{.is_loop_counter = starts_loop};
        diagnostics_.attempt([&] {
            // A loop's counter outlives the loop, but gives way to the next declaration of its name.
            const auto earlier = context_.locals.back().find(name.text);
            if (earlier != context_.locals.back().end() && !starts_loop && !earlier->second.is_loop_counter)
                fail(name.where, "`{}` is already declared in this block", name.text);
            if (written->has("typedef")) {
                local.type = type_of(*written);
                return;
            }
            if (written->has("groupshared")) fail(name.where, "a groupshared variable must be global");
            const bool is_static = written->has("static");
            local.variable = &declare(*written, is_static ? Variable::Storage::invocation : Variable::Storage::local);
            if (!is_static)
                all.parts.push_back(
                    {.kind = Statement::Kind::declaration, .where = name.where, .variable = local.variable});
        });
        // After a mistake in its initialiser, the variable's uses can still be checked.
        if (local.variable == nullptr && written->initializer != nullptr)
            Diagnostics().attempt([&] { local.variable = &declare(*written, Variable::Storage::local, false); });
        context_.locals.back()[name.text] = local;
    }
    return all;
}

Statement Checker::check_loop(const syntax::Statement& syntax) {
    Statement whole{.where = syntax.token->where};
    if (syntax.parts.size() > 1) {
        const syntax::Statement& start = *syntax.parts[1];
        const bool declares = start.kind == syntax::Statement::Kind::declaration;
        whole.parts.push_back(declares ? check_declaration(start, true) : check_statement(start));
    }
    Statement loop{.kind = Statement::Kind::loop,
                   .where = whole.where,
                   .tests_last = syntax.kind == syntax::Statement::Kind::do_loop};
    for (const syntax::Attribute& attribute : syntax.attributes) {
        if (*attribute.name == "unroll" && attribute.arguments.size() == 1)
            loop.most_turns = constant_integer(*attribute.arguments[0], "the count of an unrolled loop");
    }
    if (syntax.value != nullptr) loop.value = check_condition(*syntax.value);
    if (syntax.step != nullptr) diagnostics_.attempt([&] { loop.step = check(*syntax.step); });
    const Scoped inside(context_.is_in_loop, true);
    context_.function->has_loop = true;
    loop.parts.push_back(check_in_scope(*syntax.parts[0]));
    whole.parts.push_back(std::move(loop));
    return whole;
}

Statement Checker::check_switch(const syntax::Statement& syntax) {
    Statement choice{Statement::Kind::choice, syntax.token->where,
                     convert(check(*syntax.value), types_.scalar(Scalar::signed_int))};
    const Scoped inside(context_.is_in_switch, true);
    std::set<std::optional<uint32_t>> labels;
    context_.locals.emplace_back();
    for (const syntax::Statement* part : syntax.parts) {
        diagnostics_.attempt([&] {
            const SourceLine& where = part->token->where;
            if (part->kind != syntax::Statement::Kind::label) {
                if (choice.parts.empty()) fail(where, "a switch must start with `case` or `default`");
                return choice.parts.back().parts.push_back(check_statement(*part));
            }
            if (choice.parts.empty() || !choice.parts.back().parts.empty()) choice.parts.push_back({.where = where});
            const auto label =
                part->value != nullptr ? std::optional(constant_integer(*part->value, "a case")) : std::nullopt;
            if (!labels.insert(label).second) fail(where, "the switch already has this case");
            if (label) choice.parts.back().labels.push_back(*label);
            if (!label) choice.parts.back().is_default = true;
        });
    }
    context_.locals.pop_back();
    return choice;
}

Statement Checker::check_jump(const syntax::Statement& syntax) {
    const Token& word = *syntax.token;
    if (word == "discard") return {Statement::Kind::discard, word.where};
    if (word != "return") {
        if (!context_.is_in_loop && (word == "continue" || !context_.is_in_switch))
            fail(word.where, "this `{}` is in no loop", word.text);
        return {word == "break" ? Statement::Kind::leave : Statement::Kind::go_on, word.where};
    }
    const Function& function = *context_.function;
    const Expression* value = syntax.value != nullptr ? check(*syntax.value) : nullptr;
    if ((value != nullptr && value->type != types_.none()) != (function.result != types_.none()))
        fail(word.where, "`{}` must return `{}`", function.name(), function.result->name);
    return {Statement::Kind::give_back, word.where, value != nullptr ? convert(value, function.result) : nullptr};
}

/// Null after a mistake.
const Expression* Checker::check_condition(const syntax::Expression& syntax) {
    const Expression* condition = nullptr;
    diagnostics_.attempt([&] {
        const Expression* value = check(syntax);
        if (!value->type->is_numeric() || value->type->components != 1)
            fail(value->where, "a condition must be one number, not `{}`; `any` or `all` makes one of a vector",
                 value->type->name);
        condition = convert(value, types_.scalar(Scalar::boolean));
        if (std::optional<Words> known = evaluate(*condition))
            condition = constant(condition->type, std::move(*known), condition->where);
    });
    return condition;
}

}  // namespace tessera::hlsl
