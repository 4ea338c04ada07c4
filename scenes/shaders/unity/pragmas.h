// What a program's #pragma lines say of it.
#pragma once

#include <tessera/scenes/hlsl.h>

#include "pipeline/unity/unity_pass.h"

namespace tessera::unity {

struct Pragmas {
    std::map<std::string, std::string, std::less<>> entries;  ///< By "vertex", "fragment" and so on.
    std::vector<HlslPragma> kernels;
    std::optional<HlslPragma> surface;
    int target = 25;  ///< The shader model, times ten.
    std::vector<Keywords> keyword_sets;
    Keywords dynamic_keywords;        ///< Each is defined either way, as 0 or 1.
    std::string procedural_function;  ///< Of `instancing_options`.
    bool runs_on_direct3d = true, runs_on_opengl = true;

    explicit Pragmas(const HlslSource& source);

    bool runs_under(Conventions conventions) const {
        return conventions == Conventions::unity ? runs_on_direct3d : runs_on_opengl;
    }

private:
    void read(const HlslPragma& pragma, Keywords& skipped);
};

}  // namespace tessera::unity
