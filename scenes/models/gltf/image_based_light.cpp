// Only the sharpest of its cubes is read, since the pipeline filters every sky in the same way.
#include "scenes/models/gltf/image_based_light.h"

#include <tessera/core/host_math.h>

#include "core/codecs/image_codecs.h"
#include "core/parallel/parallel.h"

namespace tessera::gltf {
namespace {

/// A face is stored bottom up. Its colours are sRGB, and alpha divides them, so that they can pass 1.
Image radiance_of(const ImageSource& source, MemoryBudget& budget) {
    const Image stored = at_place(source.place, [&] {
        return source.file.empty() ? decode_image(source.bytes, budget) : load_image(source.file, budget);
    });
    const ImageDesc desc{Format::rgba32f, stored.width(), stored.height()};
    budget.charge(3 * desc.bytes());  // With its place in the cube, and the mip levels.
    Image radiance(desc);
    parallel_for(stored.height(), [&](size_t y, int) {
        std::vector<Vec4f> row(stored.width());
        stored.read_stored_row(static_cast<int>(y), row);
        for (Vec4f& texel : row) {
            const double divisor = std::max(texel.w, 1 / 255.0f);
            for (int c = 0; c < 3; ++c) texel[c] = static_cast<float>(host::srgb_to_linear(texel[c]) / divisor);
            texel.w = 1;
        }
        radiance.write_row(stored.height() - 1 - static_cast<int>(y), row);
    });
    return radiance;
}

}  // namespace

std::shared_ptr<const Material> read_image_based_light(const Document& document, const Members& scene,
                                                       const Buffers& buffers, const Import& context) {
    constexpr const char* extension = "EXT_lights_image_based";
    if (!scene.extension(extension)) return nullptr;
    const List<Members> lights(document.root().extension(extension), "lights", [](const Members& it) { return it; });
    const Members& light = lights[lights.checked(scene.extension(extension).at("light"))];

    const Node images = light.at("specularImages")[0];
    images.expect(images.size() == 6, "the six faces of a cube");
    const std::shared_ptr<Image> cube = at_place(images.place(), [&] {
        std::vector<Image> faces;
        images.for_each([&](const Node& image) {
            faces.push_back(radiance_of(buffers.image(read_natural(image)), context.budget));
        });
        return texture_from_files(faces, {.srgb = false, .kind = ImageKind::cube});
    });
    const Mat4f turn = Transform{.rotation = light.floats<Quaternion>("rotation").value_or(Quaternion())}.matrix();
    return make_material(context.registry.shader("cube_sky"),
                         {{"texture", cube},
                          {"exposure", std::max(light.number("intensity", 1), 0.0)},
                          {"orientation", transpose(turn)}});
}

}  // namespace tessera::gltf
