// A stage's inputs and outputs: what each semantic means in SPIR-V, and how stages are linked.
#pragma once

#include "scenes/shaders/hlsl/emit/semantics.h"
#include "scenes/shaders/hlsl/emit/values.h"

namespace tessera::hlsl {

/// What a stage gives to the next, which finds its inputs here by their semantics.
struct Link {
    struct Varying {
        uint32_t location;
        Scalar scalar;
        uint32_t size;
    };
    /// With whether each belongs to a whole patch.
    std::map<std::pair<Semantic, bool>, Varying> varyings{};
    uint32_t control_points = 0;
};

class Interface {
public:
    /// Without a link from a stage before, inputs take their locations in the order in which they are declared.
    Interface(Values& values, Stage stage, const Link* before, bool feeds_rasterizer)
        : values_(values),
          writer_(values.writer),
          types_(values.types),
          stage_(stage),
          before_(before),
          feeds_rasterizer_(feeds_rasterizer) {}

    Link link;
    std::vector<Semantic> attributes;  ///< A vertex stage's inputs, by their locations.

    /// `components` has any objects in it, since no stage can give those.
    Value read(const Port& port, ValueList components = {});
    /// For an array with an element for each vertex of a primitive or a patch.
    Value read_vertices(const Port& port);
    Value built_in_input(spv::BuiltIn built_in, const Type* type);

    /// Outputs must be declared all at once, since some semantics share a variable or decide what another means.
    /// With `control_points`, each is an array for a hull stage.
    void declare_outputs(const std::vector<Slot>& slots, uint32_t control_points = 0, bool is_of_patch = false);
    void write(const Port& port, Value value, bool is_of_patch = false);
    /// What a hull stage's invocations have written, as an array.
    Value read_control_points(const Port& port);
    bool has_position() const { return position_.has_value(); }

private:
    /// Where a slot's numbers go: to a variable, or to elements of one from `first` on.
    struct Target {
        Id variable = 0;
        const Type* type = nullptr;
        std::optional<uint32_t> first{};
        bool is_per_control_point = false;
    };

    Id declare(spv::StorageClass storage, const Type* type, std::string_view name);
    Id declare_built_in(spv::StorageClass storage, spv::BuiltIn built_in, const Type* type);
    Value assemble(const Type* type, const std::vector<Slot>& slots, const std::function<Value(const Slot&)>& value_of,
                   ValueList components = {});
    Value resized(Value value, const Type* type);
    Value load_element(spv::StorageClass storage, Id variable, const Type* type, uint32_t index);

    std::optional<Value> system_value(const Slot& slot);
    std::optional<Value> pixel_system_value(const Slot& slot);
    Value attribute(const Slot& slot);
    const Link::Varying* find_varying(const Semantic& semantic, bool is_of_patch) const;
    Value varying(const Slot& slot, uint32_t vertices, uint32_t vertex);
    void note_sampling(const Slot& slot);
    void declare_interpolation(const Target& input, const Slot& slot);

    void declare_pixel_output(const Slot& slot);
    void declare_varying_output(const Slot& slot, uint32_t control_points, bool is_of_patch);
    void declare_rasterizer_outputs(const std::vector<Slot>& slots);
    void declare_number_array(const std::vector<Slot>& slots, std::string_view semantic, spv::BuiltIn built_in,
                              uint32_t size);
    void store(const Target& target, Value value);

    Values& values_;
    Writer& writer_;
    Types& types_;
    Stage stage_;
    const Link* before_;
    bool feeds_rasterizer_;
    std::optional<Semantic> position_;  ///< The output that the rasterizer takes as such.

    std::map<spv::BuiltIn, Id> built_in_inputs_;
    std::map<std::pair<Semantic, bool>, Target> inputs_;
    std::multimap<std::pair<Semantic, bool>, Target> outputs_;
    uint32_t next_input_ = 0;
    bool has_centroid_ = false, runs_per_sample_ = false;
};

}  // namespace tessera::hlsl
