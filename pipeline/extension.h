// The one header that a file for `--shaders` needs. The file says what it adds, once, outside any namespace:
//
//     TESSERA_EXTENSION(registry) { registry.add(surface_shader<Clay>("my/clay", "Plain clay")); }
//
// No built-in name has a slash, so a name with one clashes with no later release.
#pragma once

#include <tessera/core/host_math.h>
#include <tessera/core/version.h>
#include <tessera/pipeline/procedural.h>
#include <tessera/pipeline/registry.h>
#include <tessera/pipeline/surface_shader.h>
#include <tessera/pipeline/textures.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a parameter's name.
#define TESSERA_EXTENSION(registry)                                                            \
    TESSERA_WARN_OF_C_LIBRARY                                                                  \
    extern "C" TESSERA_API const char* tessera_extension_version() { return TESSERA_VERSION; } \
    extern "C" TESSERA_API void tessera_extension_add(::tessera::Registry& registry)
// NOLINTEND(bugprone-macro-parentheses)

// The linker prints such a section wherever the symbol in its name is used, and a shader's flags make that an error.
#define TESSERA_WARN_OF_C_LIBRARY                                                                                \
    asm(".irp name,sin,cos,tan,sincos,asin,acos,atan,atan2,sinh,cosh,tanh,asinh,acosh,atanh,"                    \
        "exp,exp2,exp10,expm1,log,log2,log10,log1p,pow,cbrt,hypot,erf,tgamma,lgamma\n"                           \
        ".irp symbol,\\name,\\name\\()f,\\name\\()l\n"                                                           \
        ".pushsection .gnu.warning.\\symbol\n"                                                                   \
        ".string \"\\symbol is from the C library (libm), whose bits differ between machines. In a shader make " \
        "the argument wide, as in sin(Float(x)); elsewhere use tessera/core/host_math.h\"\n"                     \
        ".popsection\n.endr\n.endr");
