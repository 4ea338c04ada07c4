#include "pipeline/shaders/metallic_roughness.h"

namespace tessera {

std::shared_ptr<const Shader> pbr_shader() {
    return std::make_shared<const Shader>(
        surface_shader<MetallicRoughness>("pbr", "glTF's metallic-roughness material"));
}

}  // namespace tessera
