// Random programs full of divergent branches, loops, switches, calls and arrays. Each part is made both as GLSL and as
// a C++ function that does the same for one invocation, which is the answer that both back ends are held to.
#include <cstdlib>

#include <fmt/core.h>
#include <spirv-tools/optimizer.hpp>

#include "spirv/shaders.h"

namespace tessera::test {
namespace {

constexpr uint32_t variable_count = 4, small_size = 5, large_size = 70;

struct State {
    std::array<uint32_t, variable_count> variables{};
    /// The small array lives in registers, and the large one in memory.
    std::array<uint32_t, small_size> small{};
    std::array<uint32_t, large_size> large{};
    uint32_t returned = 0;
};

enum class Ending { next, broke, continued, returned };

struct Expression {
    std::string text;
    std::function<uint32_t(const State&)> value;
};

struct Statement {
    std::string text;
    std::function<Ending(State&)> run;
};

class Generator {
public:
    explicit Generator(int seed) : random_(seed) {}

    /// `functions` holds the text of all that it calls.
    std::string functions;

    Statement function_body(int depth) {
        const Statement body = block(depth, false, false);
        const Expression last = expression(2);
        return {fmt::format("{}return {};\n", body.text, last.text), [=](State& state) {
                    if (body.run(state) != Ending::returned) state.returned = last.value(state);
                    return Ending::returned;
                }};
    }

private:
    uint32_t below(uint32_t count) { return random_.below(static_cast<int>(count)); }

    Expression expression(int depth) {
        if (depth == 0) {
            const uint32_t number = below(3) == 0 ? below(9) : below(60000) * 70001, variable = below(variable_count);
            if (below(4) == 0) return {fmt::format("{}u", number), [=](const State&) { return number; }};
            return {fmt::format("v{}", variable), [=](const State& state) { return state.variables[variable]; }};
        }
        const Expression a = expression(depth - 1), b = expression(static_cast<int>(below(depth)));
        const auto of_both = [&](const char* form, uint32_t (*compute)(uint32_t, uint32_t)) {
            return Expression{fmt::format(fmt::runtime(form), a.text, b.text),
                              [=](const State& state) { return compute(a.value(state), b.value(state)); }};
        };
        // One index in each of these is out of range.
        const auto element = [&](const char* name, auto array, uint32_t size) {
            return Expression{fmt::format("{}[({} + zero) % {}u]", name, a.text, size + 1), [=](const State& state) {
                                  const uint32_t index = a.value(state) % (size + 1);
                                  return index < size ? (state.*array)[index] : 0;
                              }};
        };
        switch (below(10)) {
            case 0: return of_both("({} + {})", [](uint32_t x, uint32_t y) { return x + y; });
            case 1: return of_both("({} - {})", [](uint32_t x, uint32_t y) { return x - y; });
            case 2: return of_both("({} * {} + 1u)", [](uint32_t x, uint32_t y) { return x * y + 1; });
            case 3: return of_both("({} ^ ({} >> 3))", [](uint32_t x, uint32_t y) { return x ^ y >> 3; });
            case 4: return of_both("({} >> ({} & 15u))", [](uint32_t x, uint32_t y) { return x >> (y & 15); });
            case 5: return of_both("min({}, ~{})", [](uint32_t x, uint32_t y) { return std::min(x, ~y); });
            case 6: return of_both("({} / ({} % 7u + 1u))", [](uint32_t x, uint32_t y) { return x / (y % 7 + 1); });
            case 7: return element("small", &State::small, small_size);
            case 8: return element("large", &State::large, large_size);
            default: break;
        }
        const Expression chooser = condition(0);
        return {fmt::format("({} ? {} : {})", chooser.text, a.text, b.text),
                [=](const State& state) { return (chooser.value(state) != 0 ? a : b).value(state); }};
    }

    Expression condition(int depth) {
        if (depth > 0 && below(3) == 0) {
            const Expression a = condition(depth - 1), b = condition(depth - 1);
            const bool both = below(2) == 0;
            return {fmt::format("({} {} !{})", a.text, both ? "&&" : "||", b.text), [=](const State& state) {
                        return both ? a.value(state) != 0 && b.value(state) == 0
                                    : a.value(state) != 0 || b.value(state) == 0;
                    }};
        }
        // Some hold for half the lanes, and some for so few that whole batches skip what follows.
        const Expression a = expression(depth);
        const uint32_t divisor = std::array{2U, 3U, 5U, 37U}[below(4)];
        return {fmt::format("({} % {}u == 1u)", a.text, divisor),
                [=](const State& state) { return a.value(state) % divisor == 1; }};
    }

    Statement block(int depth, bool may_break, bool may_continue) {
        std::vector<Statement> statements(1 + below(3));
        std::string text;
        for (Statement& one : statements) text += (one = statement(depth, may_break, may_continue)).text;
        return {text, [=](State& state) {
                    for (const Statement& one : statements) {
                        if (const Ending ending = one.run(state); ending != Ending::next) return ending;
                    }
                    return Ending::next;
                }};
    }

    Statement statement(int depth, bool may_break, bool may_continue) {
        switch (depth > 0 ? below(9) : 5 + below(4)) {
            case 0:
            case 1: {
                const Expression test = condition(1);
                const Statement yes = block(depth - 1, may_break, may_continue),
                                no = block(depth - 1, may_break, may_continue);
                const bool has_else = below(2) == 0;
                return {fmt::format("if ({}) {{\n{}}} else {{\n{}}}\n", test.text, yes.text, has_else ? no.text : ""),
                        [=](State& state) {
                            return test.value(state) != 0 ? yes.run(state) : has_else ? no.run(state) : Ending::next;
                        }};
            }
            case 2: return loop(depth);
            case 3: return choice(depth, may_continue);
            case 4: return call(depth);
            case 5: return jump(may_break, may_continue);
            default: return assignment();
        }
    }

    Statement assignment() {
        const Expression value = expression(2), index = expression(0);
        const uint32_t target = below(variable_count + 2), size = target == variable_count ? small_size : large_size;
        if (target < variable_count) {
            return {fmt::format("v{0} = v{0} * 3u + {1};\n", target, value.text), [=](State& state) {
                        state.variables[target] = state.variables[target] * 3 + value.value(state);
                        return Ending::next;
                    }};
        }
        return {fmt::format("{}[({} + zero) % {}u] = {};\n", size == small_size ? "small" : "large", index.text,
                            size + 1, value.text),
                [=](State& state) {
                    const uint32_t place = index.value(state) % (size + 1);
                    if (place < size)
                        (size == small_size ? state.small[place] : state.large[place]) = value.value(state);
                    return Ending::next;
                }};
    }

    Statement jump(bool may_break, bool may_continue) {
        const Expression test = condition(0), result = expression(1);
        const Ending ending = may_break && below(2) == 0      ? Ending::broke
                              : may_continue && below(2) == 0 ? Ending::continued
                                                              : Ending::returned;
        const std::string text = ending == Ending::broke       ? "break"
                                 : ending == Ending::continued ? "continue"
                                                               : "return " + result.text;
        return {fmt::format("if ({}) {};\n", test.text, text), [=](State& state) {
                    if (test.value(state) == 0) return Ending::next;
                    state.returned = result.value(state);
                    return ending;
                }};
    }

    Statement loop(int depth) {
        const Expression count = expression(0);
        const Statement body = block(depth - 1, true, true);
        const bool tests_last = below(3) == 0;
        const char* form = tests_last ? "{{ uint i = 0u, n = {0} % 5u; do {{ v0 += i;\n{1}}} while (++i < n); }}\n"
                                      : "for (uint i = 0u, n = {0} % 5u; i < n; ++i) {{ v0 += i;\n{1}}}\n";
        return {fmt::format(fmt::runtime(form), count.text, body.text), [=](State& state) {
                    for (uint32_t i = 0, n = std::max(count.value(state) % 5, tests_last ? 1U : 0U); i < n; ++i) {
                        state.variables[0] += i;
                        const Ending ending = body.run(state);
                        if (ending == Ending::returned) return ending;
                        if (ending == Ending::broke) break;
                    }
                    return Ending::next;
                }};
    }

    /// A switch whose first case falls through to its second.
    Statement choice(int depth, bool may_continue) {
        const Expression selector = expression(1);
        const std::array cases{block(depth - 1, true, may_continue), block(depth - 1, true, may_continue),
                               block(depth - 1, true, may_continue)};
        return {fmt::format("switch ({} % 5u) {{\ncase 0u: {}case 1u: case 3u: {}break;\ndefault: {}}}\n",
                            selector.text, cases[0].text, cases[1].text, cases[2].text),
                [=](State& state) {
                    const uint32_t chosen = selector.value(state) % 5;
                    Ending ending = chosen == 0 ? cases[0].run(state) : Ending::next;
                    if (ending == Ending::next) ending = cases[chosen == 2 || chosen == 4 ? 2 : 1].run(state);
                    return ending == Ending::broke ? Ending::next : ending;
                }};
    }

    /// The function gets two of the variables by reference, and its own copies of the others.
    Statement call(int depth) {
        const Statement body = function_body(depth - 1);
        const int number = function_count_++;
        functions +=
            fmt::format("uint f{}(inout uint v0, uint v1, inout uint v2, uint v3) {{\n{}}}\n", number, body.text);
        return {fmt::format("v3 = f{}(v0, v1, v2, v3);\n", number), [=](State& state) {
                    const uint32_t kept = state.variables[1];
                    body.run(state);
                    state.variables[1] = kept;
                    state.variables[3] = state.returned;
                    return Ending::next;
                }};
    }

    Random random_;
    int function_count_ = 0;
};

/// As other compilers emit it: inlined, with OpPhi for variables and one return. The optimiser spoils a few modules,
/// and those stay as they were.
SpirvSource optimised(SpirvSource source) {
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_3);
    optimizer.RegisterPass(spvtools::CreateDeadBranchElimPass())
        .RegisterPass(spvtools::CreateMergeReturnPass())
        .RegisterPass(spvtools::CreateInlineExhaustivePass())
        .RegisterPass(spvtools::CreateSSARewritePass())
        .RegisterPass(spvtools::CreateBlockMergePass());
    std::vector<uint32_t> words;
    REQUIRE(optimizer.Run(source.compute->words.data(), source.compute->words.size(), &words));
    if (spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_3).Validate(words)) source.compute->words = words;
    source.compute->is_trusted = false;
    return source;
}

TEST_CASE("random programs give each invocation what it would get alone") {
    const char* const more = std::getenv("TESSERA_RANDOM_PROGRAMS");
    for (int seed = 0; seed < (more != nullptr ? std::stoi(more) : 40); ++seed) {
        Generator generator(seed);
        const Statement body = generator.function_body(4);
        const std::string text = fmt::format(R"(layout(local_size_x = 10) in;
            layout(std430, binding = 0) buffer Data {{ uint data[]; }};
            uint small[{}], large[{}], zero;
            {}
            uint whole(inout uint v0, inout uint v1, inout uint v2, inout uint v3) {{ {} }}
            void main() {{
                uint id = gl_GlobalInvocationID.x, v0 = data[id], v1 = id, v2 = v0 >> 7, v3 = id / 16u;
                zero = 0u;
                uint sum = whole(v0, v1, v2, v3);
                sum += v0 + 3u * v1 + 5u * v2 + 7u * v3;
                for (int i = 0; i < small.length(); ++i) sum = sum * 31u + small[i];
                for (int i = 0; i < large.length(); ++i) sum = sum * 31u + large[i];
                data[id] = sum;
            }})",
                                             small_size, large_size, generator.functions, body.text);
        INFO("seed ", seed, ":\n", text);

        std::vector<uint32_t> inputs(70), expected;
        for (uint32_t id = 0; id < inputs.size(); ++id) {
            inputs[id] = (id + seed) * 2654435761U;
            State state{{inputs[id], id, inputs[id] >> 7, id / 16}};
            body.run(state);
            uint32_t sum = state.returned;
            for (uint32_t i = 0; i < variable_count; ++i) sum += (2 * i + 1) * state.variables[i];
            for (const uint32_t element : state.small) sum = sum * 31 + element;
            for (const uint32_t element : state.large) sum = sum * 31 + element;
            expected.push_back(sum);
        }
        const SpirvSource source = kernel_source(text);
        for (const SpirvSource& form : {source, optimised(source)}) {
            for (const BackEnd back_end : back_ends) {
                const auto data = std::make_shared<Buffer>(inputs);
                run_kernel(program_of(form, back_end), {7, 1, 1}, {{"Data", data}});
                REQUIRE(elements_of<uint32_t>(*data) == expected);
            }
        }
    }
}

}  // namespace
}  // namespace tessera::test
