#include "scenes/shaders/unity/surface/written_members.h"

namespace tessera::unity {

bool may_write_member(const ParsedHlsl& /*code*/, std::string_view /*function*/, std::string_view /*member*/) {
    throw Error("surface shaders need the HLSL compiler, which this build lacks");
}

}  // namespace tessera::unity
