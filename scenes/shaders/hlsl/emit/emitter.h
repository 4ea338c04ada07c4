// The code of a stage's functions.
#pragma once

#include "scenes/shaders/hlsl/emit/locations.h"

namespace tessera::hlsl {

class Emitter {
public:
    /// Declares the stage's global variables.
    Emitter(Values& values, const CheckedStage& checked, HlslBlocks blocks);

    /// What a geometry stage's `Append` does with a vertex.
    std::function<void(Value)> write_vertex;

    /// Gives the global variables their first values, in the current block.
    void initialize_globals();
    /// The value of an entry point's parameter, if that is a uniform.
    std::optional<Value> uniform_for(const Variable& parameter);
    /// Each output is returned in its argument's place. The function's own code follows in `finish`.
    Value call(const Function& function, ValueList& arguments);
    void finish();

private:
    /// A function is emitted again for each set of resources that it is called with, so that it knows them. 0 stands
    /// for any other argument.
    using Instance = std::pair<const Function*, Words>;
    /// Where `break` and `continue` lead.
    struct Exits {
        Id leave = 0, go_on = 0;
    };

    // functions.cpp
    void declare_global(const Variable& global);
    void emit_function(const Instance& instance, Id id);
    Location declare_local(const Variable& variable);
    void emit(const Statement& statement);
    void emit_branch(const Statement& branch);
    void emit_loop(const Statement& loop);
    void emit_switch(const Statement& choice);

    // expressions.cpp
    Value value_of(const Expression& expression);
    Location location_of(const Expression& expression);
    std::optional<uint32_t> known_resource(const Expression& expression) const;
    Value emit_assignment(const Expression& assignment);
    Value emit_call(const Expression& call);
    Value emit_built_in(const Expression& call, ValueList& arguments, const std::vector<Location>& outputs);

    Values& values_;
    Writer& writer_;
    const CheckedStage& checked_;
    Resources resources_;
    Locations locations_;
    std::map<const Variable*, StoredUniform> uniforms_;
    std::map<const Variable*, Location> variables_;
    /// The number of the first object in each variable whose objects never change.
    std::map<const Variable*, uint32_t> first_resources_;
    std::vector<std::pair<const Variable*, Location>> copied_uniforms_;

    std::map<Instance, Id> instances_;
    std::deque<Instance> waiting_;
    Exits exits_;
};

}  // namespace tessera::hlsl
