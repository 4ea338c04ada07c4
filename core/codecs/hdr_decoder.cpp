// Reads Radiance HDR: lines of text, an empty one, the size, and then scanlines of three mantissas and one exponent to
// a pixel. stb_image cannot hold 2 GiB of floats, which a 16384x8192 panorama takes, and knows only one orientation.
#include <array>
#include <cmath>
#include <cstring>
#include <sstream>
#include <utility>
#include <vector>

#include <tessera/core/error.h>

#include "core/codecs/file_formats.h"

namespace tessera {
namespace {

using Rgbe = std::array<uint8_t, 4>;

class HdrReader {
public:
    explicit HdrReader(std::string_view bytes) : rest_(bytes) {}

    std::string_view line() {
        const std::string_view text = take(rest_.find('\n'));
        take(1);
        return text.substr(0, text.find_last_not_of("\r ") + 1);
    }

    void read_scanline(std::vector<Rgbe>& pixels) {
        const bool is_by_channel =
            pixels.size() >= 8 && rest_.starts_with("\2\2") && rest_.size() > 2 && (rest_[2] & 0x80) == 0;
        is_by_channel ? read_channels(pixels) : read_pixels(pixels);
    }

private:
    std::string_view take(size_t count) {
        if (count > rest_.size()) throw Error("the HDR image is cut off");
        return std::exchange(rest_, rest_.substr(count)).substr(0, count);
    }
    uint8_t byte() { return static_cast<uint8_t>(take(1)[0]); }
    Rgbe pixel() { return {byte(), byte(), byte(), byte()}; }

    static void require(bool fits) {
        if (!fits) throw Error("the HDR image is damaged: a scanline has the wrong length");
    }

    /// Each channel by itself, in pieces: a count above 128 repeats one byte, and any other precedes that many.
    void read_channels(std::vector<Rgbe>& pixels) {
        const Rgbe start = pixel();
        require(start[2] * size_t{256} + start[3] == pixels.size());
        for (size_t c = 0; c < 4; ++c) {
            for (size_t x = 0; x < pixels.size();) {
                const uint8_t code = byte();
                const bool repeats = code > 128;
                const size_t count = repeats ? code - 128 : code;
                require(count <= pixels.size() - x);
                const std::string_view values = take(repeats ? 1 : count);
                for (size_t i = 0; i < count; ++i) pixels[x++][c] = static_cast<uint8_t>(values[repeats ? 0 : i]);
            }
        }
    }

    /// Whole pixels. (1, 1, 1, n) repeats the last one n times, and each such mark in a row counts 256 times more.
    void read_pixels(std::vector<Rgbe>& pixels) {
        size_t unit = 1;
        for (size_t x = 0; x < pixels.size();) {
            const Rgbe next = pixel();
            if (x == 0 || next[0] != 1 || next[1] != 1 || next[2] != 1) {
                pixels[x++] = next;
                unit = 1;
                continue;
            }
            require(unit <= pixels.size() && next[3] * unit <= pixels.size() - x);
            for (size_t i = 0; i < next[3] * unit; ++i, ++x) pixels[x] = pixels[x - 1];
            unit *= 256;
        }
    }

    std::string_view rest_;
};

/// One half of a size such as "-Y 480 +X 640". The file's Y points up.
struct HdrAxis {
    std::string name;
    int length = 0;

    bool is(char letter) const { return name.size() == 2 && (name[0] == '+' || name[0] == '-') && name[1] == letter; }
    Vec2i place(int index) const {
        const int along = name == "+X" || name == "-Y" ? index : length - 1 - index;
        return name[1] == 'X' ? Vec2i{along, 0} : Vec2i{0, along};
    }
};

}  // namespace

Image decode_hdr(std::string_view bytes, MemoryBudget& budget) {
    HdrReader reader(bytes);
    for (std::string_view line = reader.line(); !line.empty(); line = reader.line()) {
        if (line.starts_with("FORMAT=") && !line.ends_with("32-bit_rle_rgbe"))
            throw Error("an HDR file must hold RGB, not XYZ");
    }
    std::istringstream size{std::string(reader.line().substr(0, 256))};
    size.imbue(std::locale::classic());
    HdrAxis across, along;
    size >> across.name >> across.length >> along.name >> along.length;
    const bool has_rows = across.is('Y') && along.is('X');
    if (!size || !(has_rows || (across.is('X') && along.is('Y'))))
        throw Error("the HDR header is damaged: it gives no size");

    const ImageDesc desc{Format::rgba32f, (has_rows ? along : across).length, (has_rows ? across : along).length};
    budget.charge(desc.bytes());
    Image image(desc);
    image.set_meaning({Content::radiance, true});

    std::array<float, 256> scales{};  // An exponent of 0 stands for black.
    for (int exponent = 1; exponent < 256; ++exponent) scales[exponent] = std::ldexp(1.0f, exponent - 128 - 8);
    const Plane plane = image.plane();
    const Vec2i first = along.place(0), step = along.place(1) - first;
    std::vector<Rgbe> scanline(along.length);
    for (int index = 0; index < across.length; ++index) {
        reader.read_scanline(scanline);
        const Vec2i start = across.place(index) + first;
        for (int i = 0; i < along.length; ++i) {
            const auto [red, green, blue, exponent] = scanline[i];
            const float scale = scales[exponent], color[] = {red * scale, green * scale, blue * scale, 1};
            std::memcpy(plane.at(start.x + i * step.x, start.y + i * step.y), color, sizeof color);
        }
    }
    return image;
}

}  // namespace tessera
