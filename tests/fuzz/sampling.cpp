// Sampling: whatever the coordinates are, a filter of an image of one colour gives that colour.
#include <tessera/raster/shader.h>

#include "fuzz/choices.h"

namespace tessera::fuzz {
namespace {

enum Method { plain, at_level, biased, graded, compared, fetched };

template <class Kind>
struct Probe {
    Kind texture;
    int method = plain;
    Vec4f origin, along_x, along_y;

    static void declare(Properties<Probe>& properties) {
        properties.add("texture", &Probe::texture, "");
        properties.add("method", &Probe::method, "");
        properties.add("origin", &Probe::origin, "");
        properties.add("along_x", &Probe::along_x, "");
        properties.add("along_y", &Probe::along_y, "");
    }

    struct Varyings {};
    static Projected<Varyings> vertex(const Vertex& in) { return {in.position, {}}; }

    static typename Kind::Coordinates cut(const Vec4& v) {
        if constexpr (std::is_same_v<Kind, Texture>) {
            return v.xy();
        } else {
            return v.xyz();
        }
    }

    Vec4 fragment(const Fragment& at, const Varyings& /*in*/) const {
        const Vec4 place = origin + along_x * at.screen_uv.x + along_y * at.screen_uv.y;
        switch (method) {
            case at_level: return texture.sample_level(cut(place), place.w);
            case biased: return texture.sample_bias(cut(place), place.w);
            case graded: return texture.sample_grad(cut(place), cut(along_x), cut(along_y));
            case compared: return Vec4(texture.sample_compare(cut(place), place.w));
            case fetched: return texture.fetch(to_int(cut(place * 8.0f)), to_int(place.w));
            default: return texture.sample(cut(place));
        }
    }
};

std::shared_ptr<Image> white_image(const ImageDesc& desc) {
    auto image = std::make_shared<Image>(desc);
    for (int level = 0; level < desc.levels; ++level) {
        const Image::Level& layout = image->level(level);
        const std::vector row(layout.width, Vec4f(1));
        for (int i = 0; i < layout.height * layout.layers; ++i)
            image->write_row(i % layout.height, row, {level, i / layout.height});
    }
    return image;
}

void sample(Choices& choose) {
    static const std::shared_ptr<const Program> programs[] = {
        make_program<Probe<Texture>>("flat"), make_program<Probe<TextureCube>>("cube"),
        make_program<Probe<TextureArray>>("array"), make_program<Probe<Texture3D>>("volume")};
    const ImageKind kind = choose.up_to(ImageKind::volume);
    TextureBinding texture{white_image(choose.image(kind)), choose.sampler()};
    if (choose.rarely()) texture.tiling = choose.vector().xy(), texture.rotation = choose.number();
    if (choose.rarely())
        texture.first = {choose.integer(3), choose.integer(3)}, texture.level_count = choose.integer(3);
    const Method method = choose.up_to(fetched);
    const PropertyValues values{{"texture", texture},
                                {"method", static_cast<int>(method)},
                                {"origin", choose.vector()},
                                {"along_x", choose.vector()},
                                {"along_y", choose.vector()}};

    constexpr int width = 16, height = 2;
    const auto target = std::make_shared<Image>(ImageDesc{Format::rgba32f, width, height});
    const auto cover = std::make_shared<const Mesh>(MeshData{std::vector<Vec2f>{{-1, 1}, {-1, -3}, {3, 1}}});
    CommandList list;
    list.record(command::SetTargets{{{{list.add(target)}}}});
    list.record(command::Draw{list.add(programs[static_cast<int>(kind)], values),
                              list.add(RenderState()),
                              list.add(cover),
                              Topology::triangles,
                              {3}});
    static Device device;
    device.run(list);

    if (method == fetched || (method == compared && is_integer(texture.image->format()))) return;
    std::array<Vec4f, width> row;
    target->read_row(0, row);
    for (const Vec4f& pixel : row) {
        if (!(pixel.x < 1.001f && pixel.x >= (method == compared ? 0 : 0.999f))) std::abort();
    }
}

}  // namespace
}  // namespace tessera::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
    tessera::fuzz::Choices choose(data, size);
    try {
        tessera::fuzz::sample(choose);
    } catch (const tessera::Error&) {
        return 0;
    }
    return 0;
}
