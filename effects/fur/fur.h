// Screen-space fur: a speckled surface, a pass that writes which way each hair lies, and a kernel that combs the
// speckle along those vectors.
#pragma once

#include <tessera/pipeline/registry.h>

namespace tessera {

inline constexpr const char* fur_vectors_tag = "fur_vectors";

std::shared_ptr<const Shader> fur_shader();
void add_fur_feature(Registry& registry);

}  // namespace tessera
