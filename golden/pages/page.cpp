#include "golden/pages/page.h"

#include <bit>

#include "core/codecs/image_codecs.h"
#include "golden/output/file_names.h"
#include "page_sources.h"

namespace tessera {
namespace {

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    text.reserve(bytes.size() / 3 * 4 + 4);
    for (size_t i = 0; i < bytes.size(); i += 3) {
        uint32_t bits = 0;
        for (size_t k = i; k < i + 3; ++k)
            bits = bits << 8 | (k < bytes.size() ? static_cast<unsigned char>(bytes[k]) : 0);
        for (size_t k = 0; k < 4; ++k) text += i + k <= bytes.size() ? digits[bits >> (18 - 6 * k) & 63] : '=';
    }
    return text;
}

const char* kind_of(const Image& image) {
    const FormatInfo& format = info(image.format());
    const Content content = image.meaning().content;
    if (format.kind == NumberKind::depth || content == Content::depth) return "depth";
    if (content == Content::stencil) return "stencil";
    if (format.kind == NumberKind::integer || !is_color(content) || format.channels() < 3) return "numbers";
    const bool is_encoded = content == Content::picture && !image.meaning().linear_premultiplied;
    return format.kind == NumberKind::floating && !is_encoded ? "light" : "encoded";
}

}  // namespace

// A canvas would premultiply the values, so the script reads the PNG itself. Each row of floats is four of bytes.
OrderedJson page_pixels(const Image& image) {
    const int planes = fits_png(image.format()) ? 1 : 4;
    std::vector<uint8_t> bytes;
    bytes.reserve(size_t{4} * image.width() * image.height() * planes);
    std::vector<Vec4f> row(image.width());
    const std::string_view kind = kind_of(image);
    const int channels = kind == "depth" || kind == "stencil" ? 1 : info(image.format()).channels();
    for (int y = 0; y < image.height(); ++y) {
        image.read_stored_row(y, row);
        for (int plane = 0; plane < planes; ++plane) {
            for (const Vec4f& pixel : row) {
                for (int c = 0; c < 4; ++c) {
                    bytes.push_back(static_cast<uint8_t>(planes == 1 ? std::lrint(pixel[c] * 255)
                                                                     : std::bit_cast<uint32_t>(pixel[c]) >> 8 * plane));
                }
            }
        }
    }
    const Plane plane{.pixels = reinterpret_cast<std::byte*>(bytes.data()),
                      .pitch = ptrdiff_t{4} * image.width(),
                      .pixel_bytes = 4,
                      .width = image.width(),
                      .height = image.height() * planes};
    return {{"width", image.width()}, {"height", image.height()},
            {"floats", planes == 4},  {"channels", channels},
            {"kind", kind},           {"png", "data:image/png;base64," + base64(encode_png(plane))}};
}

std::string page_html(Page page, const OrderedJson& data) {
    std::string json;
    // Without a <, nothing in it can end its element.
    for (const char letter : json_text(data)) letter == '<' ? json.append("\\u003c") : json.append(1, letter);
    return fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Tessera</title>
<style>{}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">{}</script>
<script>"use strict";{}{}</script>
</body>
</html>
)",
                       page_css, json, shared_js, page == Page::report ? report_js : inspector_js);
}

OrderedJson page_data(std::string_view html) {
    constexpr std::string_view opening = R"(<script type="application/json" id="data">)";
    const size_t at = html.find(opening);
    if (at == std::string_view::npos || html.find("<title>Tessera</title>") > at) return {};
    html.remove_prefix(at + opening.size());
    OrderedJson data = OrderedJson::parse(html.substr(0, html.find('<')), nullptr, false);
    return data.is_object() ? data : OrderedJson();
}

}  // namespace tessera
