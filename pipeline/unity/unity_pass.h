// A pass of a ShaderLab shader. It is many programs: each draw chooses keywords, and that variant is compiled when it
// is first needed. The compiler belongs to a higher layer, which hands it in as a function.
#pragma once

#include <mutex>

#include <tessera/pipeline/material.h>

#include "pipeline/unity/pass_state.h"

namespace tessera {
namespace unity {

using Keywords = std::vector<std::string>;

/// What a pass is for, as far as the pipeline cares.
enum class LightMode : uint8_t {
    always,
    forward_base,
    forward_add,  ///< Is drawn once for each light but the main one.
    deferred,
    shadow_caster,
    depth_only,      ///< URP's, which draws the depth texture in place of the shadow caster.
    motion_vectors,  ///< Its v runs upwards, and the frame's down.
    grab,            ///< Draws nothing, but copies the target.
    other,
};

/// A property that sets a keyword, as `[Toggle]` and `[KeywordEnum]` do.
struct KeywordSwitch {
    std::string property;
    Keywords by_value;  ///< An empty one sets none. Values past the end take the last.
};

/// What the passes of one shader share.
struct SharedByPasses {
    Conventions conventions = Conventions::unity;
    Keywords keywords{};
    std::vector<KeywordSwitch> switches{};
    PropertyValues defaults{};  ///< Of the Properties block. They hide globals.
    bool has_forward_add = false, has_depth_only = false;
};

/// One keyword of each set that has any: the material's, else the frame's, else the set's first.
Keywords chosen_keywords(const std::vector<Keywords>& sets, const SharedByPasses& shared,
                         const PropertyValues& material, const Keywords& of_frame);

}  // namespace unity

class UnityPass {
public:
    using Compile = std::function<Program(const unity::Keywords& keywords, bool flips_depth)>;

    unity::LightMode mode = unity::LightMode::always;
    unity::PassState state;
    /// A variant has one keyword of each set: by default the first. An empty one stands for none.
    std::vector<unity::Keywords> keyword_sets;
    std::shared_ptr<const unity::SharedByPasses> shared;
    Compile compile;
    /// Whether its properties are among its shader's. Otherwise nothing is compiled until it is drawn.
    bool is_listed = true;

    /// The program for a material's keywords and then the frame's. Any thread may ask.
    std::shared_ptr<const Program> variant(const PropertyValues& material, const unity::Keywords& of_frame,
                                           bool reversed_z) const;
    /// The one for a draw under a directional light, with no shadows or fog.
    std::shared_ptr<const Program> usual_variant(const PropertyValues& material = {}) const;

private:
    mutable std::mutex mutex_;
    mutable std::map<std::pair<unity::Keywords, bool>, std::shared_ptr<const Program>> variants_;
};

}  // namespace tessera
