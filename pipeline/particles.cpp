#include <algorithm>
#include <cmath>
#include <optional>

#include <tessera/core/error.h>
#include <tessera/pipeline/particles.h>
#include <tessera/pipeline/procedural.h>

#include "core/parallel/float_environment.h"

namespace tessera {
namespace {

constexpr double most_particles = 1e6;

struct Particle {
    Vec3f center;
    float scale;
    float progress;  ///< Its age over its lifetime.
    float depth;
};

double most_alive(const ParticleSystem& system) {
    const double count = double{system.rate} * system.lifetime;
    if (!(count <= most_particles)) throw Error("rate times lifetime may be at most a million particles");
    return system.rate > 0 && count > 0 ? count : 0;
}

std::optional<Particle> particle_at(const ParticleSystem& system, int64_t number, double time) {
    int drawn = 0;
    const auto random = [&] { return random_number(system.seed, static_cast<int>(number), drawn++); };
    const auto within_box = [&] { return Vec3f{random(), random(), random()} - 0.5f; };
    const auto age = static_cast<float>(time - (static_cast<double>(number) + random()) / system.rate);
    if (age < 0 || age >= system.lifetime) return std::nullopt;
    const Vec3f start = within_box() * system.box;
    const Vec3f velocity = system.velocity + within_box() * 2.0f * system.velocity_variation;
    return Particle{start + (velocity + system.gravity * (age / 2)) * age, 1 - system.size_variation * random(),
                    age / system.lifetime, 0};
}

}  // namespace

void ParticleSystem::declare(Properties<ParticleSystem>& properties) {
    using Self = ParticleSystem;
    properties.add("rate", &Self::rate, "How many are born each second").range(0);
    properties.add("lifetime", &Self::lifetime, "In seconds").range(0);
    properties.add("size", &Self::size, "A quad's width and height");
    properties.add("size_variation", &Self::size_variation, "The share by which one may be smaller").range(0, 1);
    properties.add("box", &Self::box, "The size of the centred box that they are born in");
    properties.add("velocity", &Self::velocity, "At birth");
    properties.add("velocity_variation", &Self::velocity_variation, "How far that may be off, either way");
    properties.add("gravity", &Self::gravity, "Their acceleration");
    properties.add("color", &Self::color, "Their vertex colour").color();
    properties.add("fade", &Self::fade, "The share of its life over which one fades in, and out").range(0, 0.5);
    properties.add("flipbook_columns", &Self::flipbook_columns, "The texture's tiles across, played once in a life")
        .range(1, 1024);
    properties.add("flipbook_rows", &Self::flipbook_rows, "Its tiles down").range(1, 1024);
    properties.add("seed", &Self::seed, "Picks other particles");
}

uint64_t ParticleSystem::mesh_bytes() const {
    constexpr size_t numbers_per_quad = 4 * 16 + 6;
    return sizeof(float) * numbers_per_quad * static_cast<uint64_t>(most_alive(*this));
}

MeshData ParticleSystem::mesh_at(double time, const Mat4f& object_to_world, const Mat4f& camera_to_world) const {
    const DefaultFloatEnvironment environment;
    if (!(most_alive(*this) > 0)) return {};
    if (!(std::abs(time * rate) < 0x1p50)) throw Error("the time is too far from 0 for this rate of particles");
    const Vec3f right = camera_to_world.column[0].xyz(), up = camera_to_world.column[1].xyz(),
                back = camera_to_world.column[2].xyz();

    std::vector<Particle> living;
    const auto last = static_cast<int64_t>(std::floor(time * rate));
    for (auto number = static_cast<int64_t>(std::floor((time - lifetime) * rate)); number <= last; ++number) {
        std::optional<Particle> particle = particle_at(*this, number, time);
        if (!particle) continue;
        particle->center = transform_point(object_to_world, particle->center);
        // From their own origin, so that particles in one plane tie, and keep the order of their birth.
        particle->depth = dot(particle->center - object_to_world.column[3].xyz(), back);
        if (std::isfinite(particle->depth)) living.push_back(*particle);
    }
    const float unit = length(object_to_world.column[0].xyz());
    const auto coarse_depth = [&](const Particle& particle) {
        return std::round(particle.depth / std::max(unit * 1e-3f, 1e-30f));
    };
    std::ranges::stable_sort(living, {}, coarse_depth);

    // Growing as it goes could take twice what `mesh_bytes` says.
    MeshData mesh;
    const size_t vertices = 4 * living.size();
    for (VertexStream* stream : {&mesh.positions, &mesh.normals}) stream->values.reserve(3 * vertices);
    for (VertexStream* stream : {&mesh.tangents, &mesh.colors}) stream->values.reserve(4 * vertices);
    mesh.uvs.values.reserve(2 * vertices);
    mesh.indices.reserve(6 * living.size());
    const Vec2f tiles = Vec2i{flipbook_columns, flipbook_rows};
    for (const Particle& particle : living) {
        const int frame =
            std::min(static_cast<int>(particle.progress * tiles.x * tiles.y), flipbook_columns * flipbook_rows - 1);
        const Vec2f tile = Vec2i{frame % flipbook_columns, frame / flipbook_columns},
                    extent = size * (particle.scale * unit);
        const float opacity = fade > 0 ? std::min(1.0f, std::min(particle.progress, 1 - particle.progress) / fade) : 1;
        const size_t first = mesh.uvs.values.size();
        add_grid(mesh, {1, 1}, [&](Vec2f uv) {
            mesh.colors.push_back(Vec4f{color.rgb(), color.w * opacity});
            return SurfaceSample{particle.center + right * ((uv.x - 0.5f) * extent.x) + up * ((0.5f - uv.y) * extent.y),
                                 back, right};
        });
        for (size_t i = first; i < mesh.uvs.values.size(); ++i) {
            const int axis = static_cast<int>(i % 2);
            mesh.uvs.values[i] = (mesh.uvs.values[i] + tile[axis]) / tiles[axis];
        }
    }
    return mesh;
}

}  // namespace tessera
