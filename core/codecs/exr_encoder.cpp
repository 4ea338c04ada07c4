// Writes OpenEXR, as four channels of floats, which hold every float format exactly, or as one of integers.
#include <vector>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>

#include "core/codecs/file_formats.h"
#include "core/pixels/color_encoding.h"

namespace tessera {

std::string encode_exr(const Image& image) {
    if (is_encoded_picture(image)) return encode_exr(to_linear_premultiplied(image));

    // An sRGB target that is no finished picture has its alpha applied already, or holds something else in it.
    const bool is_srgb = image.format() == Format::rgba8_srgb, is_integer = image.format() == Format::r32ui;
    const auto [content, is_linear] = image.meaning();
    const Content stated = is_srgb                                     ? Content::picture
                           : content == Content::picture && !is_linear ? Content::values
                                                                       : content;
    Imf::Header header(image.width(), image.height());
    header.compression() = Imf::ZIP_COMPRESSION;
    header.insert(content_key, Imf::StringAttribute(std::string(name_of(stated))));

    Imf::FrameBuffer buffer;
    std::vector<Vec4f> row(image.width());
    if (is_integer) {
        const Plane plane = image.plane();
        header.channels().insert("R", Imf::Channel(Imf::UINT));
        buffer.insert("R",
                      Imf::Slice(Imf::UINT, reinterpret_cast<char*>(plane.pixels), plane.pixel_bytes, plane.pitch));
    }
    for (int c = 0; c < 4 && !is_integer; ++c) {
        const std::string name(1, "RGBA"[c]);
        header.channels().insert(name, Imf::Channel(Imf::FLOAT));
        // With no stride from row to row, each is taken from the same memory.
        buffer.insert(name, Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(&row[0][c]), sizeof(Vec4f), 0));
    }

    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header, 0);  // It is complete once it is destroyed.
        file.setFrameBuffer(buffer);
        for (int y = 0; y < image.height(); ++y) {
            is_srgb ? image.read_row(y, row) : image.read_stored_row(y, row);
            file.writePixels(1);
        }
    }
    return stream.str();
}

}  // namespace tessera
