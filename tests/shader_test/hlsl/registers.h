// Tests bind their resources by register, so the runner hands those out as FXC would.
#pragma once

#include <tessera/scenes/hlsl.h>

namespace tessera::shader_test::hlsl {

struct Registers {
    std::optional<int> texture{}, sampler{}, writable{};  ///< A combined sampler has the first two.
    bool is_used = false;
    int channels = 0;  ///< Of a typed buffer's elements.
};

/// For each resource that has any, by its property's name. `variables` are the globals and the entry points'
/// parameters.
std::map<std::string, Registers> registers_of(const Program& program, const std::vector<HlslVariable>& variables);

}  // namespace tessera::shader_test::hlsl
