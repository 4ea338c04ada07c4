#include <tessera/pipeline/shader_inputs.h>

#include "effects/fog_of_war/grid.h"
#include "effects/fog_of_war/masks.h"

namespace tessera {
namespace {

/// Neighbours round their shared corners apart, and would leave pinholes if they did not overlap a little.
constexpr float overlap = 1.002f;

struct CellInstance {
    Mat4f matrix;
    float status;
};

struct CellMask {
    StructuredBuffer<CellInstance> cells;
    CameraInputs camera;

    static void declare(Properties<CellMask>& properties) {
        properties.add("cells", &CellMask::cells, "Each instance's matrix and status");
        properties.include(&CellMask::camera);
    }

    struct Varyings {
        Flat<Float> status;
    };

    Projected<Varyings> vertex(const Vertex& in) const {
        const Vec3 world = transform_point(cells.read(in.instance_id, &CellInstance::matrix), in.position.xyz());
        return {camera.to_clip(world), {cells.read(in.instance_id, &CellInstance::status)}};
    }

    static Vec4 fragment(const Fragment& /*at*/, const Varyings& in) {
        return {1, select(in.status > 0.5f, 1, 0), 0, 1};
    }
};

std::shared_ptr<const Mesh> cell_mesh(FogOfWarSettings::Shape shape) {
    constexpr float flat = std::numbers::sqrt3_v<float> / 2;
    MeshData mesh;
    mesh.positions = shape == FogOfWarSettings::Shape::square
                         ? std::vector<Vec3f>{{-1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {1, 0, -1}}
                         : std::vector<Vec3f>{{0, 0, -1}, {-flat, 0, -0.5f}, {-flat, 0, 0.5f},
                                              {0, 0, 1},  {flat, 0, 0.5f},   {flat, 0, -0.5f}};
    for (uint32_t corner = 2; corner < mesh.positions.size(); ++corner)
        mesh.indices.insert(mesh.indices.end(), {0, corner - 1, corner});
    return std::make_shared<const Mesh>(std::move(mesh));
}

}  // namespace

void draw_screen_mask(CommandBuffer& commands, const std::string& mask, const FogOfWarSettings& settings,
                      std::span<const FogOfWarSettings::Cell> cells) {
    const CellGrid grid = CellGrid::of(settings);
    const float size = settings.radius * overlap;
    std::vector<CellInstance> instances;
    instances.reserve(cells.size());
    for (const FogOfWarSettings::Cell& cell : cells) {
        const Vec2f center = grid.center({cell.column, cell.row});
        instances.push_back(
            {{{{size, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, size, 0}, {center.x, settings.height, center.y, 1}}},
             cell.status});
    }

    const std::shared_ptr<const Mesh> mesh = cell_mesh(settings.shape);
    const DrawRange range{mesh->element_count(), static_cast<uint32_t>(instances.size())};
    commands.add(op::SetRenderTarget{{mask}});
    commands.add(op::Clear{Vec4f{0, 0, 0, 0}});
    commands.add(
        op::DrawMesh{.mesh = mesh,
                     .material = material_of<CellMask>(
                         "fog_of_war_cells", {{"cells", std::make_shared<Buffer>(instances)}}, {.cull = Cull::none}),
                     .indirect = std::make_shared<Buffer>(std::vector{range})});
}

}  // namespace tessera
