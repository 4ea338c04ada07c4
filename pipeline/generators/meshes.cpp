// The built-in meshes. Each is one unit across, and centred.
#include <cmath>

#include <tessera/core/host_math.h>
#include <tessera/pipeline/procedural.h>

#include "core/parallel/parallel.h"
#include "core/simd/lanes.h"
#include "pipeline/generators/built_in.h"
#include "pipeline/generators/noise.h"

namespace tessera {
namespace {

constexpr int most_segments = 2048;

/// A cell of a grid has a vertex of 12 numbers, and 6 indices.
uint64_t grid_bytes(int columns, int rows) { return sizeof(float) * (12 + 6) * columns * rows; }

/// (sine, cosine).
Vec2f on_circle(double degrees) {
    const auto [sine, cosine] = host::sin_cos_degrees(degrees);
    return Vector<double, 2>{sine, cosine};
}

SurfaceSample on_face(Vec2f uv, Vec3f normal, Vec3f right, float distance) {
    return {normal * distance + right * (uv.x - 0.5f) + cross(normal, right) * (0.5f - uv.y), normal, right};
}

/// A point of the outline of a shape that is round about y: (distance from the axis, height), and the normal there.
struct ProfilePoint {
    Vec2f position, normal;
};

/// Spins a profile, which runs from top to bottom. The seam is at the back.
template <class Profile>
void add_spun(MeshData& mesh, Vec2i segments, Profile profile) {
    // Sines are slow, and a column or a row shares its own.
    const auto along = [](int step, int steps) { return static_cast<float>(step) / static_cast<float>(steps); };
    std::vector<Vec2f> columns(segments.x + 1);
    std::vector<ProfilePoint> rows(segments.y + 1);
    for (int x = 0; x <= segments.x; ++x) columns[x] = on_circle((along(x, segments.x) - 0.5) * 360);
    for (int y = 0; y <= segments.y; ++y) rows[y] = profile(along(y, segments.y));
    add_grid(mesh, segments, [&](Vec2f uv) {
        const Vec2i corner = uv * Vec2f(segments) + 0.5f;
        const Vec2f outwards = columns[corner.x];
        const ProfilePoint& point = rows[corner.y];
        const auto spun = [&](Vec2f v) { return Vec3f{v.x * outwards.x, v.y, v.x * outwards.y}; };
        return SurfaceSample{spun(point.position), spun(point.normal), {outwards.y, 0, -outwards.x}};
    });
}

void add_straight_band(MeshData& mesh, int segments, Vec2f from, Vec2f to) {
    const Vec2f normal = normalize(Vec2f{from.y - to.y, to.x - from.x});
    add_spun(mesh, {segments, 1}, [&](float v) { return ProfilePoint{mix(from, to, v), normal}; });
}

template <int Default, int Fewest>
struct Segmented {
    int segments = Default;

    static void declare(Properties<Segmented>& properties) {
        properties.add("segments", &Segmented::segments, "How many pieces it has across or around")
            .range(Fewest, most_segments);
    }
};
using Flat = Segmented<1, 1>;
using Round = Segmented<64, 3>;

template <int Axis>
struct Sheet : Flat {
    uint64_t least_bytes() const { return grid_bytes(segments, segments); }

    MeshData generate() const {
        Vec3f normal;
        normal[Axis] = 1;
        MeshData mesh;
        add_grid(mesh, Vec2i(segments), [&](Vec2f uv) { return on_face(uv, normal, {1, 0, 0}, 0); });
        return mesh;
    }
};

struct Cube {
    static constexpr int per_edge = 4, lines = 2 * per_edge + 1;  ///< Of a rounded face's grid.
    float rounding = 0;

    static void declare(Properties<Cube>& properties) {
        properties.add("rounding", &Cube::rounding, "The radius of its edges").range(0, 0.5);
    }

    uint64_t least_bytes() const { return 6 * (rounding == 0 ? grid_bytes(1, 1) : grid_bytes(lines, lines)); }

    MeshData generate() const {
        constexpr Vec3f faces[6][2] = {{{1, 0, 0}, {0, 0, -1}}, {{-1, 0, 0}, {0, 0, 1}}, {{0, 1, 0}, {1, 0, 0}},
                                       {{0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {1, 0, 0}},  {{0, 0, -1}, {-1, 0, 0}}};
        MeshData mesh;
        for (const auto& face : faces) {
            if (rounding == 0) {
                add_grid(mesh, {1, 1}, [&](Vec2f uv) { return on_face(uv, face[0], face[1], 0.5f); });
            } else {
                add_rounded_face(mesh, face[0], face[1]);
            }
        }
        return mesh;
    }

    /// Crowds a grid's lines towards the edges, and pulls each point to the same distance from an inner box.
    void add_rounded_face(MeshData& mesh, Vec3f normal, Vec3f right) const {
        const auto crowded = [&](float t) {
            const float from_edge = std::min(t, 1 - t) * lines / per_edge * rounding;
            return t < 0.5f ? from_edge : 1 - from_edge;
        };
        const size_t first = mesh.uvs.values.size();
        add_grid(mesh, Vec2i(lines), [&](Vec2f uv) {
            const Vec3f on_cube = on_face({crowded(uv.x), crowded(uv.y)}, normal, right, 0.5f).position;
            const Vec3f inner =
                each_component([&](float c) { return std::clamp(c, rounding - 0.5f, 0.5f - rounding); }, on_cube);
            const Vec3f outwards = normalize(on_cube - inner);
            return SurfaceSample{inner + outwards * rounding, outwards,
                                 normalize(right - outwards * dot(right, outwards))};
        });
        for (float& coordinate : std::span(mesh.uvs.values).subspan(first)) coordinate = crowded(coordinate);
    }
};

struct Sphere : Round {
    uint64_t least_bytes() const { return grid_bytes(segments, segments / 2); }

    MeshData generate() const {
        MeshData mesh;
        add_spun(mesh, {segments, (segments + 1) / 2}, [](float v) {
            return ProfilePoint{on_circle(v * 180.0) * 0.5f, on_circle(v * 180.0)};
        });
        return mesh;
    }
};

struct Cylinder : Round {
    uint64_t least_bytes() const { return grid_bytes(segments, 3); }

    MeshData generate() const {
        MeshData mesh;
        add_straight_band(mesh, segments, {0, 0.5f}, {0.5f, 0.5f});
        add_straight_band(mesh, segments, {0.5f, 0.5f}, {0.5f, -0.5f});
        add_straight_band(mesh, segments, {0.5f, -0.5f}, {0, -0.5f});
        return mesh;
    }
};

struct Cone : Round {
    /// Rings towards the tip keep its normals, which all differ there, from showing as facets.
    static constexpr int rings = 8;

    uint64_t least_bytes() const { return grid_bytes(segments, rings + 1); }

    MeshData generate() const {
        const Vec2f normal = normalize(Vec2f{1, 0.5f});
        MeshData mesh;
        add_spun(mesh, {segments, rings}, [&](float v) { return ProfilePoint{{0.5f * v, 0.5f - v}, normal}; });
        add_straight_band(mesh, segments, {0.5f, -0.5f}, {0, -0.5f});
        return mesh;
    }
};

struct Torus : Round {
    float thickness = 0.3f;

    static void declare(Properties<Torus>& properties) {
        properties.inherit<Round>();
        properties.add("thickness", &Torus::thickness, "The tube's diameter").range(0.001, 0.5);
    }

    uint64_t least_bytes() const { return grid_bytes(segments, segments / 2); }

    MeshData generate() const {
        MeshData mesh;
        add_spun(mesh, {segments, std::max(3, segments / 2)}, [&](float v) {
            const Vec2f normal = on_circle(v * 360.0 - 90);
            return ProfilePoint{Vec2f{0.5f - thickness / 2, 0} + normal * (thickness / 2), normal};
        });
        return mesh;
    }
};

struct Terrain : Segmented<128, 1> {
    int cells = 4, octaves = 4, seed = 0;

    static void declare(Properties<Terrain>& properties) {
        properties.inherit<Segmented>();
        properties.add("cells", &Terrain::cells, "How many hills it has across").range(1, 256);
        properties.add("octaves", &Terrain::octaves, "Levels of finer detail").range(1, 8);
        properties.add("seed", &Terrain::seed, "Picks other hills");
    }

    uint64_t least_bytes() const { return grid_bytes(segments, segments); }

    MeshData generate() const {
        MeshData mesh;
        add_grid(mesh, Vec2i(segments), [](Vec2f) { return SurfaceSample{}; });
        const size_t count = mesh.uvs.size();
        parallel_for((count + lane_count - 1) / lane_count, [&](size_t batch, int) {
            const size_t first = batch * lane_count;
            raise(mesh, first, std::min(first + lane_count, count) - 1);
        });
        return mesh;
    }

private:
    /// Places up to 16 vertices by their uvs. Normals and tangents come from the heights of the four neighbours.
    void raise(MeshData& mesh, size_t first, size_t last) const {
        const auto vertex = [&](int lane) { return std::min(first + lane, last); };
        const Vec2 uv{from_lanes<float>([&](int lane) { return mesh.uvs[vertex(lane)].x; }),
                      from_lanes<float>([&](int lane) { return mesh.uvs[vertex(lane)].y; })};
        const auto point = [&](Vec2f offset) {
            const Vec2 at = uv + offset;
            return Vec3{at.x, noise::tiling(at, cells, octaves, seed), at.y} - 0.5f;
        };
        const float step = 1.0f / static_cast<float>(segments);
        const Vec3 right = point({step, 0}) - point({-step, 0}), down = point({0, step}) - point({0, -step});
        const auto store = [&](VertexStream& stream, const Vec3& value) {
            for (int c = 0; c < 3; ++c) {
                const auto lanes = lanes_of(value[c]);
                for (size_t i = first; i <= last; ++i) stream.values[i * stream.components + c] = lanes[i - first];
            }
        };
        store(mesh.positions, point({0, 0}));
        store(mesh.normals, normalize(cross(down, right)));
        store(mesh.tangents, normalize(right));
    }
};

}  // namespace

void add_built_in_meshes(Registry& registry) {
    registry.add_mesh<Sheet<2>>("quad", "A square that faces +z");
    registry.add_mesh<Sheet<1>>("plane", "A square that faces +y");
    registry.add_mesh<Cube>("cube", "Each face shows the whole texture");
    registry.add_mesh<Sphere>("sphere", "With poles on y");
    registry.add_mesh<Cylinder>("cylinder", "Along y, and closed");
    registry.add_mesh<Cone>("cone", "With its tip at +y");
    registry.add_mesh<Torus>("torus", "A ring about y");
    registry.add_mesh<Terrain>("terrain", "A plane with hills of noise");
}

}  // namespace tessera
