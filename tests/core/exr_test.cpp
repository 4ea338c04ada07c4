// EXR files that the OpenEXR library writes and reads by itself stand for other programs'.
#include <cstring>
#include <map>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfStdIO.h>
#include <ImfTiledOutputPart.h>

#include <tessera/core/image_file.h>
#include <tessera/golden/doctest.h>
#include <tessera/pipeline/textures.h>

#include "support/canvas.h"

namespace tessera::test {
namespace {

using Values = std::function<float(int x, int y)>;

Values all(float value) {
    return [value](int, int) { return value; };
}

struct Part {
    std::map<std::string, Values> channels;
    Imf::Header header{4, 4};
    Imf::PixelType type = Imf::FLOAT;
};

std::string exr_file(std::vector<Part> parts) {
    std::vector<Imf::Header> headers;
    for (Part& part : parts) {
        for (const auto& [name, values] : part.channels) part.header.channels().insert(name, Imf::Channel(part.type));
        part.header.setType(part.header.hasTileDescription() ? Imf::TILEDIMAGE : Imf::SCANLINEIMAGE);
        headers.push_back(part.header);
    }
    Imf::StdOSStream stream;
    {
        Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()));
        for (int index = 0; index < file.parts(); ++index) {
            const Part& part = parts[index];
            const Imath::Box2i window = part.header.dataWindow();
            std::map<std::string, std::vector<uint32_t>> planes;
            Imf::FrameBuffer buffer;
            for (const auto& [name, values] : part.channels) {
                for (int y = window.min.y; y <= window.max.y; ++y) {
                    for (int x = window.min.x; x <= window.max.x; ++x)
                        planes[name].push_back(part.type == Imf::HALF ? Imath::half(values(x, y)).bits()
                                                                      : std::bit_cast<uint32_t>(values(x, y)));
                }
                buffer.insert(name, Imf::Slice::Make(part.type, planes[name].data(), window, sizeof(uint32_t)));
            }
            if (part.header.hasTileDescription()) {
                Imf::TiledOutputPart tiles(file, index);
                tiles.setFrameBuffer(buffer);
                tiles.writeTiles(0, tiles.numXTiles() - 1, 0, tiles.numYTiles() - 1);
            } else {
                Imf::OutputPart rows(file, index);
                rows.setFrameBuffer(buffer);
                rows.writePixels(window.size().y + 1);
            }
        }
    }
    return stream.str();
}

/// The first pixel of a channel, as any other program reads it.
float first_value(const std::filesystem::path& path, const char* channel) {
    Imf::InputFile file(path.c_str());
    std::vector<float> row(file.header().dataWindow().size().x + 1);
    Imf::FrameBuffer buffer;
    buffer.insert(channel, Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(row.data()), sizeof(float), 0));
    file.setFrameBuffer(buffer);
    file.readPixels(0);
    return row[0];
}

Part colored(Vec4f color, const std::string& layer = "") {
    return {{{layer + "R", all(color.x)},
             {layer + "G", all(color.y)},
             {layer + "B", all(color.z)},
             {layer + "A", all(color.w)}}};
}

Vec4f color_of(const std::vector<Part>& parts) { return Pixels(decode_image(exr_file(parts))).center(); }

Part ramps(Imf::Compression compression) {
    Part part{{{"R", [](int x, int) { return 1 + static_cast<float>(x) / 64; }},
               {"G", [](int, int y) { return 1 + static_cast<float>(y) / 64; }},
               {"B", all(2)}},
              {45, 70},
              Imf::HALF};
    part.header.compression() = compression;
    return part;
}

TEST_CASE("EXR is read in every compression, in tiles, and with its rows in either order") {
    for (int compression = 0; compression < Imf::NUM_COMPRESSION_METHODS; ++compression) {
        for (const int layout : {0, 1, 2}) {
            CAPTURE(compression);
            Part part = ramps(static_cast<Imf::Compression>(compression));
            if (layout == 1) part.header.lineOrder() = Imf::DECREASING_Y;
            if (layout == 2) part.header.setTileDescription({32, 24});
            const Pixels read(decode_image(exr_file({part})));
            REQUIRE((read.width == 45 && read.height == 70));
            CHECK(read.worst([&](int x, int y) {
                return distance(read(x, y), {part.channels["R"](x, y), part.channels["G"](x, y), 2, 1});
            }) <= (compression >= Imf::B44_COMPRESSION ? 0.05 : 0));
        }
    }
}

TEST_CASE("an EXR image is its display window") {
    const Imath::Box2i display{{-2, 3}, {13, 42}};
    for (const Imath::Box2i& data : {Imath::Box2i{{1, 5}, {4, 30}},
                                     {{-9, -9}, {20, 50}},
                                     {{10, 40}, {30, 60}},
                                     {{50, 0}, {52, 9}},
                                     {{0, 90}, {2, 92}}}) {
        const Values x_of = [](int x, int) { return static_cast<float>(x); },
                     y_of = [](int, int y) { return static_cast<float>(y); };
        const Pixels read(
            decode_image(exr_file({{{{"R", x_of}, {"G", y_of}, {"B", all(1)}, {"A", all(1)}}, {display, data}}})));
        REQUIRE((read.width == 16 && read.height == 40));
        CHECK(read.worst([&](int column, int row) {
            const int x = column - 2, y = row + 3;
            return distance(read(column, row),
                            data.intersects(Imath::V2i(x, y)) ? Vec4f{Vec3f(Vec3i{x, y, 1}), 1} : Vec4f());
        }) == 0);
    }
}

TEST_CASE("of an EXR file's layers and parts, the finished picture is read") {
    const auto layered = [](const std::vector<std::pair<std::string, Vec4f>>& layers) {
        Part part{{{"ViewLayer.Depth.Z", all(9)}, {"ViewLayer.Normal.X", all(9)}, {"ViewLayer.Normal.Y", all(9)}}};
        for (const auto& [name, color] : layers) part.channels.merge(colored(color, name).channels);
        return part;
    };
    CHECK(color_of({layered({{"ViewLayer.AO.", red}, {"ViewLayer.Combined.", green}})}) == green);
    CHECK(color_of({layered({{"A layer.Combined.", red}, {"Composite.Combined.", green}})}) == green);
    CHECK(color_of({layered({{"ViewLayer.Combined.", red}, {"", green}})}) == green);
    CHECK(color_of({layered({{"diffuse.", green}})}) == green);
    CHECK_ERROR(color_of({layered({{"diffuse.", red}, {"gloss.", red}})}), "diffuse, gloss");
    CHECK_ERROR(color_of({layered({})}), "ViewLayer.Depth.Z");

    std::vector<Part> parts{colored(red), colored(green)};
    parts[0].header.setName("albedo");
    parts[1].header.setName("rgba");
    CHECK(color_of(parts) == green);
    CHECK(color_of({{{{"Y", all(3)}, {"A", all(0.5f)}}}}) == Vec4f{3, 3, 3, 0.5f});
    CHECK_ERROR(color_of({{{{"Y", all(3)}, {"RY", all(0)}, {"BY", all(0)}}}}), "chroma");
    CHECK(decode_image(exr_file({{{{"Z", all(40)}}}})).meaning().content == Content::depth);
}

TEST_CASE("a picture is linear and premultiplied in an EXR file, and comes back as it was") {
    const ScratchFolder folder;
    const auto code = [](int number) { return static_cast<float>(number) / 255; };
    save_image(*make_image({Format::rgba8, 256, 255},
                           [&](int x, int y, int) {
                               return Vec4f{code((x + 128) % 256), code(x), 1, code((y + 50) % 255 + 1)};
                           }),
               folder / "a.png");
    const Image picture = load_image(folder / "a.png");
    save_image(picture, folder / "a.exr");
    CHECK(first_value(folder / "a.exr", "A") == doctest::Approx(0.2));
    CHECK(first_value(folder / "a.exr", "R") == doctest::Approx(0.2 * srgb_decode(128 / 255.0)));

    const Image linear = load_image(folder / "a.exr");
    CHECK_IMAGES_MATCH(linear, picture);
    save_image(linear, folder / "b.png");
    CHECK(Pixels(load_image(folder / "b.png")).differences(Pixels(picture)) == 0);
}

TEST_CASE("two pictures in EXR files differ by the steps of their PNGs") {
    const ScratchFolder folder;
    const auto grey = [&](int code, const char* name) {
        save_image(*make_image({Format::rgba8_srgb},
                               [=](int, int, int) {
                                   return Vec4f{Vec3f(static_cast<float>(srgb_decode(code / 255.0))), 1};
                               }),
                   folder / name);
        return load_image(folder / name);
    };
    CHECK(compare_images(grey(5, "a.exr"), grey(15, "a.exr")).largest_difference == 10);
    CHECK_IMAGES_MATCH(grey(128, "a.exr"), grey(128, "a.pfm"));
    const Image foreign =
        decode_image(exr_file({{{{"Y", all(static_cast<float>(srgb_decode(128 / 255.0)))}}, {1, 1}}}));
    CHECK_IMAGES_MATCH(foreign, grey(128, "a.png"));
}

TEST_CASE("grey 128 that is rendered to an EXR file is grey 128 as a texture, in both colour spaces") {
    const ScratchFolder folder;
    for (const std::string space : {"linear", "gamma"}) {
        const std::string start = R"({"size": [4, 4], "pipeline": {"color_space": ")" + space + R"("}, )";
        save_image(*Renderer().render(scene_of(start + R"("camera": {"background": "#808080"}})")).image,
                   folder / "a.exr");
        CHECK(first_value(folder / "a.exr", "G") == doctest::Approx(srgb_decode(128 / 255.0)));
        const Pixels again = render(start + R"("camera": {"position": [0, 0, 1]}, "objects": [{"mesh": "quad",
            "material": {"shader": "unlit", "properties": {"main_tex": {"file": ")" +
                                    (folder / "a.exr").string() + R"("}}}}]})");
        CHECK(std::lround(again.center().y * 255) == 128);
    }
}

TEST_CASE("a texture of colours from an EXR file has straight alpha, and one of data has the file's values") {
    const Image file = decode_image(exr_file({colored({0.25f, 0.125f, 1, 0.25f})}));
    CHECK(Pixels(*texture_from_files({&file, 1}, {})).center() == Vec4f{1, 0.5f, 4, 0.25f});
    CHECK(Pixels(*texture_from_files({&file, 1}, {.srgb = false})).center() == Vec4f{0.25f, 0.125f, 1, 0.25f});
}

TEST_CASE("EXR files of the first release, which are unconverted, match what they were made from") {
    const ScratchFolder folder;
    Random random(5);
    for (const Format format :
         {Format::rgba8_srgb, Format::rgba16, Format::rgba16f, Format::rgb10a2, Format::r32ui, Format::d32f}) {
        CAPTURE(info(format).name);
        const auto image = make_image(
            {format, 4, 4}, [&](int, int, int) { return random.color() * (format == Format::r32ui ? 1e9f : 1); });
        const Pixels stored(*image);
        Part part;
        for (int c = 0; c < 4; ++c) part.channels[{"RGBA"[c]}] = [&stored, c](int x, int y) { return stored(x, y)[c]; };
        const Image old = decode_image(exr_file({part}));
        CHECK_IMAGES_MATCH(old, *image);
        save_image(*image, folder / "new.exr");
        CHECK_IMAGES_MATCH(old, load_image(folder / "new.exr"));
    }
}

TEST_CASE("files remember depth and stencil, and keep all bits of integers") {
    const ScratchFolder folder;
    const auto saved = [&](Format format, Content content, float value, const char* name) {
        const auto image = make_image({format}, [=](int, int, int) { return Vec4f(value); });
        image->set_meaning({content});
        save_image(*image, folder / name);
        return load_image(folder / name);
    };
    for (const char* name : {"a.exr", "a.png"}) {
        CHECK_FALSE(compare_images(saved(Format::d32f, Content::depth, 0.9928f, name),
                                   saved(Format::d32f, Content::depth, 0.99955f, name), {.tolerance = 2})
                        .matches);
        CHECK(saved(Format::rgba8, Content::stencil, 0, name).meaning().content == Content::stencil);
    }
    const Image numbers({Format::r32ui, 3, 2});
    const uint32_t odd = 0xfffffff1;
    std::memcpy(numbers.plane().at(2, 1), &odd, sizeof odd);
    save_image(numbers, folder / "a.exr");
    const Image read = load_image(folder / "a.exr");
    CHECK((read.format() == Format::r32ui && std::memcmp(read.plane().at(2, 1), &odd, sizeof odd) == 0));
    CHECK(Pixels(*texture_from_files({&read, 1}, {}))(2, 1).x == static_cast<float>(odd));
}

TEST_CASE("a damaged EXR file is refused") {
    using namespace std::string_literals;
    const std::string whole = exr_file({ramps(Imf::PIZ_COMPRESSION)});
    for (size_t length = 4; length < whole.size(); length += 37)
        CHECK_ERROR(decode_image(whole.substr(0, length)), "cut off");
    CHECK_ERROR(decode_image(std::string(whole).replace(whole.size() - 60, 60, 60, '\xff')), "damaged");

    const auto with_number = [&](const std::string& before, size_t skipped, int32_t number) {
        std::string file = whole;
        std::memcpy(&file[file.find(before) + before.size() + skipped], &number, sizeof number);
        return decode_image(file);
    };
    CHECK_ERROR(with_number("displayWindow\0box2i\0"s, 12, 99999), "16384");
    CHECK_ERROR(with_number("dataWindow\0box2i\0"s, 12, 999'999'999), "32768");
    CHECK_ERROR(with_number("chlist\0"s, 0, INT32_MAX), "header is damaged");
    Part integers = colored(red);
    integers.type = Imf::UINT;
    CHECK_ERROR(color_of({integers}), "integers");
}

}  // namespace
}  // namespace tessera::test
