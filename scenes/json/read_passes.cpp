#include "scenes/json/read_passes.h"

#include <tessera/pipeline/standard_shaders.h>

namespace tessera {
namespace {

/// A shader's own pass of that tag or else its first, with the state that the pipeline draws the tag with.
ShaderPass pass_for_tag(const Shader& shader, const std::string& pass_tag) {
    const auto own = std::ranges::find(shader.passes, pass_tag, &ShaderPass::tag);
    if (own != shader.passes.end()) return *own;
    ShaderPass pass = shader.passes.at(0);
    pass.tag = pass_tag;
    pass.auxiliary =
        std::ranges::count(std::array{tag::shadow_caster, tag::depth_normals, tag::gbuffer, tag::motion_vectors},
                           pass_tag) > 0;
    if (pass_tag == tag::motion_vectors) pass.state = motion_vectors_pass(pass.program).state;
    return pass;
}

}  // namespace

Field passes_field(Material& material, Assets& assets) {
    const auto read = [&material, &assets](const Node& table) {
        Shader joined = *material.shader;
        table.for_each_member([&](const std::string& pass_tag, const Node& value) {
            if (pass_tag == tag::forward) value.fail(R"(the forward pass is the material's "shader")");
            const std::shared_ptr<const Shader> shader = assets.shader(value);
            if (shader->passes.at(0).program->is_kernel()) value.fail("a pass draws, so it cannot be a kernel");
            std::erase_if(joined.passes, [&](const ShaderPass& pass) { return pass.tag == pass_tag; });
            joined.passes.push_back(pass_for_tag(*shader, pass_tag));
            joined.moves_vertices = joined.moves_vertices || shader->moves_vertices;
        });
        material.shader = std::make_shared<const Shader>(std::move(joined));
    };
    return {"passes", "shader_or_name{}", "By tag, shaders that add or replace one of its shader's passes", read};
}

}  // namespace tessera
