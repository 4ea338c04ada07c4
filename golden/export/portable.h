// A source shader in the one plain form that every API's tools accept. Tessera's front ends take liberties, such as
// uniforms outside blocks and stages that are linked by name, and HLSL packs buffers as GLSL cannot. Here each stage is
// SPIR-V as Vulkan has it: numbers lie in std140 or std430 blocks, and everything has a binding or a location.
#pragma once

#include <tessera/raster/spirv.h>

namespace tessera::portable {

/// In the order in which they run.
enum class StageKind : uint8_t { vertex, tess_control, tess_evaluation, geometry, fragment, compute };

inline constexpr const char* stage_names[] = {"vertex",   "tess_control", "tess_evaluation",
                                              "geometry", "fragment",     "compute"};

struct StageModule {
    StageKind kind;
    std::vector<uint32_t> words;  ///< Its entry point is `main`.
    /// Its instances count from 0 and not from the draw's first, as OpenGL's do. The words cannot say so.
    bool counts_instances_from_zero = false;
};

/// Where a property's numbers lie in a uniform block.
struct BlockMember {
    uint32_t property;
    std::string path;  ///< Within the block, such as `lights[1].color`.
    uint32_t offset;
    NumberLayout layout;
    uint32_t source_offset;  ///< In a buffer that stands for the whole block, which has the source's layout.
};

enum class ResourceKind : uint8_t { uniform_block, storage_block, texture, texture_with_sampler, sampler, image };

/// What a shader declares of a texture or an image.
struct ImageType {
    enum class Shape : uint8_t { row, flat, rectangle, volume, cube, buffer };

    Shape shape = Shape::flat;
    bool is_arrayed = false, is_multisampled = false;
    NumberType number = NumberType::real;
    int buffer_channels = 4;
};

/// Its binding is its index among the program's resources, in set 0.
struct Resource {
    struct Element {
        std::optional<uint32_t> property{};  ///< The block that gathers the loose uniforms has none.
        std::vector<BlockMember> members{};
    };

    ResourceKind kind;
    std::string name;
    std::vector<Element> elements{};  ///< One, unless it is an array.
    bool is_array = false, is_array_of_arrays = false;
    uint32_t bytes = 0;        ///< Of a uniform block.
    bool is_read_only = true;  ///< Of a storage block.
    ImageType image{};
};

struct VertexInput {
    std::string name;
    uint32_t location;
    NumberType type;
    int components;
    std::string stream;
};

struct PortableProgram {
    std::vector<StageModule> stages{};
    std::vector<Resource> resources{};
    std::vector<VertexInput> inputs{};
    /// The last stage before the rasterizer sets old GLSL's gl_ClipVertex, which is left as a variable that nothing
    /// reads.
    bool has_clip_vertex = false;
    /// What only OpenGL's GLSL can ask of gl_FragCoord.
    bool pixels_start_at_top = false, pixel_centers_are_whole = false;
};

/// A texture's tiling, rotation and offset, as the columns of a matrix for Tessera's uvs.
using Placement = std::array<Vec2f, 3>;

/// What one use of a shader changes in it. Tessera does the first two around the shader, and a GPU does not.
struct Variant {
    int targets = 1;                             ///< gl_FragColor goes to each.
    std::map<uint32_t, Placement> placements{};  ///< By the properties of the textures that have one.

    /// SPIRV-Cross writes each of SPIR-V's matrices as its transpose in HLSL. With this a uniform block declares its
    /// matrices transposed, in the same bytes, so that HLSL has the matrices themselves.
    bool is_for_hlsl = false;

    bool operator==(const Variant&) const = default;
};

/// The program must have a source. Throws for what has no such form.
TESSERA_API PortableProgram make_portable(const Program& program, const Variant& variant = {});

/// The nearest name that a shading language allows.
std::string identifier_for(std::string name);

}  // namespace tessera::portable
