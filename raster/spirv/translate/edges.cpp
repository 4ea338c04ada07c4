#include "raster/spirv/translate/edges.h"

#include <algorithm>

namespace tessera::spirv {
namespace {

/// Going backwards joins the sides of the latest branch first, whose masks the builder knows to add up.
Word all_lanes_of(std::span<const Edge> edges) {
    Word mask = edges.back().mask;
    for (size_t index = edges.size() - 1; index-- > 0;) mask = edges[index].mask | mask;
    return mask;
}

/// One word of one variable, on each of some edges.
struct Arrivals {
    std::span<const Edge> edges;
    size_t variable, index;

    Word on(const Edge& edge) const { return (*edge.variables[variable])[index]; }
    bool are_alike() const {
        return std::ranges::all_of(edges, [&](const Edge& edge) { return on(edge).is(on(edges.front())); });
    }
    /// Lanes that came by none of the edges get `otherwise`.
    Word chosen(Word otherwise) const {
        Word word = otherwise;
        for (const Edge& edge : edges) {
            if (!on(edge).is(otherwise)) word = select(edge.mask, on(edge), word);
        }
        return word;
    }
};

/// Gives each word of the first edge's variables to `choose`, or only those of variables that the edges differ in.
template <class Choose>
Variables chosen_variables(Builder& builder, std::span<const Edge> edges, bool only_different, Choose choose) {
    Variables variables = edges.front().variables;
    builder.spend(variables.size() * edges.size() / 16);
    for (size_t variable = 0; variable < variables.size(); ++variable) {
        const auto is_shared = [&](const Edge& edge) { return edge.variables[variable] == variables[variable]; };
        if (only_different && std::ranges::all_of(edges, is_shared)) continue;
        Words words(variables[variable]->size());
        builder.spend(words.size() * edges.size() / 16);
        for (size_t index = 0; index < words.size(); ++index) words[index] = choose(Arrivals{edges, variable, index});
        variables[variable] = std::make_shared<const Words>(std::move(words));
    }
    return variables;
}

}  // namespace

Edge merged(Translation& translation, std::span<const Edge> edges) {
    if (edges.size() == 1) return edges.front();
    Builder& builder = translation.builder;
    const auto choose = [&](const Arrivals& arrivals) {
        if (arrivals.are_alike()) return arrivals.on(edges.front());
        // A derivative can see lanes outside the mask. They must not get a value that was perhaps skipped, since
        // whether it was depends on which other quads share the batch.
        const auto safe = std::ranges::find_if(edges, [&](const Edge& edge) {
            return !translation.has_derivatives || builder.is_always_computed(arrivals.on(edge));
        });
        return arrivals.chosen(safe != edges.end() ? arrivals.on(*safe) : builder.bits(0));
    };
    return {edges.front().target, all_lanes_of(edges), chosen_variables(builder, edges, true, choose)};
}

LoopExit::LoopExit(Translation& translation, std::span<const Edge> edges) : builder_(translation.builder) {
    const Word leaving = all_lanes_of(edges);
    const auto collect = [&](auto with_these) {
        const Word variable = builder_.variable_before_loop();
        builder_.assign(variable, with_these(builder_.read(variable)));
        return variable;
    };
    const auto choose = [&](const Arrivals& arrivals) {
        const Word first = arrivals.on(edges.front());
        if (!arrivals.are_alike()) return collect([&](Word so_far) { return arrivals.chosen(so_far); });
        return builder_.is_inside_loop(first) ? collect([&](Word so_far) { return select(leaving, first, so_far); })
                                              : first;
    };
    edge_ = {edges.front().target, collect([&](Word so_far) { return so_far | leaving; }),
             chosen_variables(builder_, edges, false, choose)};
}

Edge LoopExit::after_loop() const {
    const auto value = [&](Word word) { return builder_[word].op == Op::variable ? builder_.read(word) : word; };
    return {edge_.target, value(edge_.mask),
            chosen_variables(builder_, {&edge_, 1}, false,
                             [&](const Arrivals& arrivals) { return value(arrivals.on(edge_)); })};
}

}  // namespace tessera::spirv
