// Mesa's decoders of BC1 to BC7 share no code with Tessera's. Random blocks reach every mode and partition.
#include <cmath>

#include <tessera/core/image_file.h>

#include "golden/port/resources.h"
#include "support/texture_files.h"

namespace tessera::test {
namespace {

TEST_CASE("random blocks decode to what llvmpipe makes of them") {
    const port::Context context(port::Context::Driver::software);
    struct Case {
        uint32_t vulkan_format, block_bytes;
        /// In steps of 1/255. Mesa works out BC1 to BC5 in bytes, with coarse weights, as the APIs allow.
        double tolerance;
    };
    for (const auto& [format, block_bytes, tolerance] :
         {Case{131, 8, 2}, Case{133, 8, 2}, Case{135, 16, 2}, Case{137, 16, 2}, Case{139, 8, 2}, Case{140, 8, 4},
          Case{141, 16, 2}, Case{142, 16, 4}, Case{143, 16, 0}, Case{144, 16, 0}, Case{145, 16, 0}}) {
        const uint32_t number = format;
        CAPTURE(number);
        constexpr int width = 382, height = 255, blocks = 96 * 64;
        Random random(5);
        std::string bytes = random_bytes(random, size_t{blocks} * block_bytes);
        // BC7's mode is a count of zeros, so chance alone would seldom give the last ones.
        for (size_t i = 0; i < blocks && format == 145; ++i)
            bytes[16 * i] = static_cast<char>((bytes[16 * i] | 1) << i % 8);
        const Image image = decode_image(Ktx2File{format, width, height}.with({bytes}));

        port::Resources resources;
        const GLuint texture = resources.texture(image);
        GLint is_compressed = 0;
        glGetTextureLevelParameteriv(texture, 0, GL_TEXTURE_COMPRESSED, &is_compressed);
        REQUIRE(is_compressed == GL_TRUE);
        std::vector<Vec4f> theirs(size_t{width} * height);
        glGetTextureImage(texture, 0, GL_RGBA, GL_FLOAT, static_cast<GLsizei>(theirs.size() * sizeof(Vec4f)),
                          theirs.data());

        const Pixels ours(image);
        const double worst = ours.worst([&](int x, int y) {
            return ours(x, y) == theirs[y * width + x] ? 0 : 255 * distance(ours(x, y), theirs[y * width + x]);
        });
        CHECK(worst <= tolerance + 1e-4);
    }
}

}  // namespace
}  // namespace tessera::test
