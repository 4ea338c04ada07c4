// The boundary between the device and compiled shaders. Only the plain structs here cross it, and wide values behind
// `void*`, whose layout is the same for every instruction set. Shader authors need only shader.h.
#pragma once

#include <tessera/raster/properties.h>

namespace tessera {

/// Changes with any struct in this file, and with Vertex, Fragment and Invocation.
inline constexpr int shader_abi = 1;

/// In numbers: a Vec3 counts three.
inline constexpr int max_varyings = 32;

struct SampleRequest {
    const void* u;  ///< Each is a Float, or null where there is none.
    const void* v;
    const void* w = nullptr;  ///< The third coordinate, or the layer.
    const void* level = nullptr;
    const void* bias = nullptr;
    const void* gradients = nullptr;  ///< Two Vec3: the coordinates' change along x, and along y.
    const void* reference = nullptr;  ///< What texels are compared with.
};

/// Where a batch of fragments lies, if it is 8x2 pixels that are all inside the target. Otherwise the size is zero.
struct FragmentBlock {
    Vec2i first_pixel, target_size;
};

/// An image that the device has bound to a property.
struct ImageView {
    void (*sample)(const ImageView& view, const SampleRequest& request, void* vec4);
    void (*sample_under)(const ImageView& view, const void* fragment, void* vec4);
    void (*sample_beside)(const ImageView& view, const void* fragment, Vec2f uv_offset, void* vec4);
    void (*sample_compare)(const ImageView& view, const SampleRequest& request, void* vec4);
    void (*fetch)(const ImageView& view, const void* int3, const void* level_or_sample, void* vec4);
    void (*store)(const ImageView& view, const void* invocation, const void* vec4);
    Vec3i size;
    int levels;
    Vec2f texel_size;
};

struct BufferView {
    std::byte* bytes;
    size_t size;
};

/// A shader's entry points. `constants` is the shader's own struct. Each call works on 16 lanes.
struct ProgramCode {
    int abi = shader_abi;

    void (*vertex)(const void* constants, const void* vertex, void* projected) = nullptr;
    void (*fragment)(const void* constants, void* fragment, const void* varyings, void* outputs) = nullptr;
    bool (*discards)(const void* constants) = nullptr;
    int varying_count = 0;
    uint32_t flat_varyings = 0;  ///< One bit for each number.
    uint32_t screen_linear_varyings = 0;
    int color_count = 0;
    uint32_t integer_colors = 0;
    int color_offsets[max_color_targets] = {};  ///< Within the outputs, counted in wide numbers.
    int depth_offset = -1;                      ///< Negative if the shader writes no depth.

    void (*kernel)(const void* constants, const void* invocation) = nullptr;
    Vec3i group_size{1, 1, 1};
};

/// A compiled vertex and fragment shader, or a compute kernel. `make_program` builds one from a functor.
struct Program {
    std::string name;
    ProgramCode code;
    std::vector<PropertyInfo> properties;
    std::vector<std::byte> default_constants;
};

}  // namespace tessera
