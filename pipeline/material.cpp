#include <algorithm>

#include <tessera/pipeline/material.h>

namespace tessera {

bool Shader::has_pass(std::string_view pass_tag) const {
    return std::ranges::find(passes, pass_tag, &ShaderPass::tag) != passes.end();
}

std::vector<PropertyInfo> Shader::properties() const {
    std::vector<PropertyInfo> all;
    for (const ShaderPass& pass : passes) {
        for (const PropertyInfo& property : pass.program->properties) {
            if (property.is_automatic || std::ranges::find(all, property.name, &PropertyInfo::name) != all.end())
                continue;
            all.push_back(property);
        }
    }
    return all;
}

}  // namespace tessera
