#pragma once

#include <tessera/pipeline/feature.h>

namespace tessera {

struct TESSERA_API FogOfWarSettings {
    enum class Shape { hexagon, square };
    /// `screen` masks the image by the cells on the ground. `world` looks up the cell that each pixel's surface stands
    /// in.
    enum class Mode { screen, world };

    struct Cell {
        int column = 0, row = 0;
        float status = 1;  ///< Above 0.5 it is in sight, and else only explored.

        static void declare(Properties<Cell>& properties);
    };

    /// It sees the cell that it stands in, and those whose centres are within its radius.
    struct Viewer {
        Vec3f position{0, 0, 0};
        float sight_radius = 5;
        float status = 1;

        static void declare(Properties<Viewer>& properties);
    };

    Shape shape = Shape::hexagon;
    Mode mode = Mode::screen;
    float radius = 1;
    float height = 0;
    Vec4f color{0, 0, 0, 1};
    float explored_dimming = 0;
    float softness = 0;
    std::vector<Cell> cells{};
    std::vector<Viewer> viewers{};
    bool covers_transparents = true;

    static void declare(Properties<FogOfWarSettings>& properties);
};

/// Hides all but the cells that are listed or seen. Change it between frames, not while one is being recorded.
class TESSERA_API FogOfWar final : public Feature {
public:
    explicit FogOfWar(FogOfWarSettings settings = {});

    /// Adds a cell, or changes its status.
    void set_cell(int column, int row, float status = 1) { cells_[{row, column}] = status; }
    void remove_cell(int column, int row) { cells_.erase({row, column}); }
    std::vector<FogOfWarSettings::Viewer>& viewers() { return settings_.viewers; }

    void add_passes(FeatureContext& frame) const override;

private:
    FogOfWarSettings settings_;
    std::map<std::pair<int, int>, float> cells_;  ///< By row and column: no single number holds both safely.
};

}  // namespace tessera
