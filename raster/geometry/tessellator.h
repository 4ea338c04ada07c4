// Cuts a patch's domain into triangles, lines or points. It places and joins them as Direct3D 11 prescribes, which
// OpenGL and Vulkan allow, and which is therefore what GPUs do.
#pragma once

#include <tessera/raster/program.h>

namespace tessera {

/// Levels and coordinates are fixed point, with 16 bits of fraction. So x and 1 - x are both exact, and two patches
/// that walk their shared edge in opposite directions meet the same points.
inline constexpr int domain_one = 1 << 16;

/// The most that one patch is cut into.
inline constexpr uint32_t most_primitives_per_patch = 2 * max_tessellation_level * max_tessellation_level;

/// A patch's levels, clamped and rounded as its spacing asks. Those that its domain has no use for are 0.
struct PatchLevels {
    Domain domain = Domain::triangles;
    Spacing spacing = Spacing::equal;
    FrontFace winding = FrontFace::ccw;
    bool point_mode = false;
    std::array<int, 4> outer{};  ///< All 0 for a patch that is dropped.
    std::array<int, 2> inner{};  ///< Both 0 for one that stays whole.

    PatchLevels() = default;
    /// `levels` has the four outer ones and the two inner ones, as a control stage gave them.
    PatchLevels(const Tessellation& mode, const float* levels);

    uint32_t primitive_count() const;
    bool operator==(const PatchLevels&) const = default;
};

class Tessellator {
public:
    /// Does nothing if the levels are those of the last call.
    void cut(const PatchLevels& levels);

    /// Each has u and v. No two of a patch are the same point of its pattern.
    std::span<const Vec2i> points() const { return points_; }
    /// The points at each primitive's corners. Lines and points repeat their last.
    std::span<const std::array<uint16_t, 3>> primitives() const { return primitives_; }

private:
    class Partition;
    struct Side;

    void cut_triangle();
    void cut_quad();
    void cut_isolines();
    void add_border(std::span<Side> sides);
    void join_border(const Side& outside, const Side& inside);
    void join_rings(const Side& outside, const Side& inside);
    void add_square(const Side& outside, int along_outside, const Side& inside, int along_inside, bool rises);
    void add_triangle(uint16_t a, uint16_t b, uint16_t c);
    uint16_t add_point(int u, int v);

    PatchLevels levels_;
    std::vector<Vec2i> points_;
    std::vector<std::array<uint16_t, 3>> primitives_;
};

}  // namespace tessera
