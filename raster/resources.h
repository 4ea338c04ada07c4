// What draws read: meshes, buffers, and images with a way to sample them. None belongs to a device.
#pragma once

#include <bit>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tessera/core/image.h>
#include <tessera/core/transform.h>
#include <tessera/raster/state.h>

namespace tessera {

enum class Topology : uint8_t {
    triangles,
    triangle_strip,
    triangle_fan,
    lines,
    line_strip,
    line_loop,
    points,
    // Each primitive comes with its neighbours' vertices, which only a geometry stage sees.
    triangles_adjacency,
    triangle_strip_adjacency,
    lines_adjacency,
    line_strip_adjacency,
    /// Of one vertex each, for tessellation. As in Direct3D, each larger size has a value too: see `patches_of`.
    patches,
};

inline constexpr int max_patch_size = 32;

constexpr Topology patches_of(int size) {
    return static_cast<Topology>(static_cast<int>(Topology::patches) + size - 1);
}
/// 0 for any topology but patches.
constexpr int patch_size_of(Topology topology) {
    return std::max(0, static_cast<int>(topology) - static_cast<int>(Topology::patches) + 1);
}

/// Among a mesh's indices, it ends a strip, fan or loop, and the next index begins a new one.
inline constexpr uint32_t restart_index = UINT32_MAX;

/// What a 32-bit word holds. A boolean is 0 or 1.
enum class NumberType : uint8_t { real, signed_integer, unsigned_integer, boolean };

/// One attribute of a mesh: one to four numbers for each vertex, or nothing.
struct VertexStream {
    int components = 0;
    std::vector<float> values{};  ///< Integers keep their own bits here.
    NumberType type = NumberType::real;

    VertexStream() = default;
    VertexStream(int components_, std::vector<float> values_) : components(components_), values(std::move(values_)) {}
    template <int N>
    VertexStream(const std::vector<Vector<float, N>>& vectors) : components(N) {
        values.reserve(vectors.size() * N);
        for (const auto& vector : vectors) push_back(vector);
    }
    template <std::integral Integer>
    static VertexStream of_integers(int components, const std::vector<Integer>& integers) {
        VertexStream stream(components, {});
        stream.type = std::is_signed_v<Integer> ? NumberType::signed_integer : NumberType::unsigned_integer;
        stream.values.reserve(integers.size());
        for (const Integer integer : integers)
            stream.values.push_back(std::bit_cast<float>(static_cast<uint32_t>(integer)));
        return stream;
    }

    size_t size() const { return components > 0 ? values.size() / static_cast<size_t>(components) : 0; }
    bool empty() const { return values.empty(); }
    /// For a stream of reals. Missing components read as z = 0 and w = 1.
    Vec4f operator[](size_t vertex) const {
        Vec4f value{0, 0, 0, 1};
        for (int c = 0; c < components; ++c) value[c] = values[vertex * components + c];
        return value;
    }
    template <int N>
    void push_back(const Vector<float, N>& value) {
        components = N;
        for (int c = 0; c < N; ++c) values.push_back(value[c]);
    }
};

/// A run of a mesh's indices or, without any, of its vertices, which can have a material of its own.
struct Submesh {
    uint32_t first = 0, count = 0;
};

/// Only `positions` is needed. Without `indices` the vertices are taken in order.
struct MeshData {
    VertexStream positions{};
    VertexStream normals{};
    VertexStream tangents{};  ///< The bitangent is cross(normal, tangent) * w.
    VertexStream colors{};
    VertexStream uvs{};
    VertexStream second_uvs{};
    std::vector<uint32_t> indices{};
    Topology topology = Topology::triangles;
    /// Any further attributes, under the names by which shaders ask for them.
    std::map<std::string, VertexStream, std::less<>> attributes{};
    std::vector<Submesh> submeshes{};  ///< Without any, the whole mesh is one.

    /// Calls `visit(name, stream)` for each stream that is not empty, the standard ones first.
    template <class Visit>
    void for_each_stream(Visit visit) const;
    size_t bytes() const;
};

/// A stream that has a member of its own in MeshData. These hold two to four reals for each vertex.
struct StandardStream {
    std::string_view name;
    VertexStream MeshData::*member;
    Vec4f otherwise;  ///< What a shader reads for a component that the mesh lacks.
};

inline constexpr StandardStream standard_streams[] = {{"position", &MeshData::positions, {0, 0, 0, 1}},
                                                      {"normal", &MeshData::normals, {0, 0, 0, 1}},
                                                      {"tangent", &MeshData::tangents, {0, 0, 0, 1}},
                                                      {"color", &MeshData::colors, {1, 1, 1, 1}},
                                                      {"uv", &MeshData::uvs, {0, 0, 0, 1}},
                                                      {"second_uv", &MeshData::second_uvs, {0, 0, 0, 1}}};

template <class Visit>
void MeshData::for_each_stream(Visit visit) const {
    for (const StandardStream& standard : standard_streams) {
        if (!(this->*standard.member).empty()) visit(standard.name, this->*standard.member);
    }
    for (const auto& [name, stream] : attributes) {
        if (!stream.empty()) visit(std::string_view(name), stream);
    }
}

inline size_t MeshData::bytes() const {
    size_t sum = indices.size() * sizeof(uint32_t);
    for_each_stream([&](std::string_view, const VertexStream& stream) { sum += stream.values.size() * sizeof(float); });
    return sum;
}

/// A stream's name. A standard one is looked up once, here, and not for every draw.
class TESSERA_API StreamName {
public:
    StreamName(std::string name);

    const std::string& text() const { return text_; }
    bool is_standard() const { return standard_ != nullptr; }
    Vec4f otherwise() const { return is_standard() ? standard_->otherwise : Vec4f{0, 0, 0, 1}; }
    /// Null if the mesh lacks it.
    const VertexStream* find_in(const MeshData& mesh) const;

private:
    std::string text_;
    const StandardStream* standard_ = nullptr;
};

/// Mesh data that has been checked, and no longer changes.
class TESSERA_API Mesh {
public:
    /// Throws if the attributes differ in length, or an index is out of range.
    explicit Mesh(MeshData data);

    const MeshData& data() const { return data_; }
    const Bounds& bounds() const { return bounds_; }
    bool has_restarts() const { return has_restarts_; }
    uint32_t vertex_count() const { return static_cast<uint32_t>(data_.positions.size()); }
    /// The number of indices or, without any, of vertices.
    uint32_t element_count() const {
        return data_.indices.empty() ? vertex_count() : static_cast<uint32_t>(data_.indices.size());
    }

private:
    MeshData data_;
    Bounds bounds_;
    bool has_restarts_ = false;
};

/// Bytes that shaders read as an array of structs, and that an indirect draw reads its counts from.
class Buffer {
public:
    explicit Buffer(size_t bytes) : bytes_(bytes) {}
    template <class T>
    explicit Buffer(const std::vector<T>& elements)
        : bytes_(std::as_bytes(std::span(elements)).begin(), std::as_bytes(std::span(elements)).end()) {
        static_assert(std::is_trivially_copyable_v<T>);
    }

    std::span<std::byte> bytes() { return bytes_; }
    std::span<const std::byte> bytes() const { return bytes_; }

private:
    std::vector<std::byte> bytes_;
};

enum class Filter : uint8_t { point, linear };
enum class MipFilter : uint8_t { none, nearest, linear };
enum class Wrap : uint8_t {
    repeat,
    clamp,
    mirror,
    border,       ///< Texels outside the image have the sampler's border colour.
    mirror_once,  ///< Mirrored about 0, and clamped beyond -1 and 1.
};

inline constexpr int max_anisotropy = 16;
inline constexpr float max_level_bias = 16;

struct Sampler {
    Filter magnify = Filter::linear;
    Filter minify = Filter::linear;
    MipFilter mip = MipFilter::linear;
    std::array<Wrap, 3> wrap{Wrap::repeat, Wrap::repeat, Wrap::repeat};
    int anisotropy = 1;
    Compare compare = Compare::less_equal;  ///< For `sample_compare`: the reference is on the left.
    /// Is added to every level of detail, a given one too. The sum is limited to `min_level` and `max_level`, and then
    /// chooses both the mip level and, by whether it is above 0, the filter.
    float level_bias = 0;
    float min_level = 0;
    float max_level = max_mip_levels;
    /// As a shader is to read it, so never sRGB-encoded. It has only the range and the channels of the image's format.
    Vec4f border_color{0, 0, 0, 0};

    static constexpr Sampler point(Wrap mode) {
        return {Filter::point, Filter::point, MipFilter::nearest, {mode, mode, mode}};
    }
    static constexpr Sampler bilinear(Wrap mode) {
        return {Filter::linear, Filter::linear, MipFilter::nearest, {mode, mode, mode}};
    }
    static constexpr Sampler trilinear(Wrap mode) {
        return {Filter::linear, Filter::linear, MipFilter::linear, {mode, mode, mode}};
    }
    bool operator==(const Sampler&) const = default;
};

/// An image as a shader sees it.
struct TextureBinding {
    std::shared_ptr<Image> image{};
    Sampler sampler{};
    /// Sampling scales uv by `tiling`, turns it counter-clockwise by `rotation` degrees, and adds `offset`.
    Vec2f tiling{1, 1};
    Vec2f offset{0, 0};
    float rotation = 0;
    /// The mip levels that can be read. `first.layer` picks the layer that a flat texture property sees.
    Subresource first{};
    int level_count = max_mip_levels;

    int visible_levels() const { return std::min(level_count, image->desc().levels - first.level); }
    bool operator==(const TextureBinding&) const = default;
};

/// Fills each mip level from the one above it, by a box filter in linear light. Any size will do.
TESSERA_API void generate_mips(Image& image);

}  // namespace tessera
