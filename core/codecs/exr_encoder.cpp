// Writes OpenEXR, as four channels of floats, which hold every float format exactly, or as the channels
// that an integer format has.
#include <algorithm>
#include <vector>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIntAttribute.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>
#include <ImfStringAttribute.h>

#include "core/codecs/file_formats.h"
#include "core/pixels/color_encoding.h"

namespace tessera {

std::string encode_exr(const Image& image) {
    if (is_encoded_picture(image)) return encode_exr(to_linear_premultiplied(image));

    // An sRGB target that is no finished picture has its alpha applied already, or holds something else in it.
    const bool decodes = is_srgb(image.format()), holds_integers = is_integer(image.format());
    const auto [content, is_linear] = image.meaning();
    const Content stated = decodes                                     ? Content::picture
                           : content == Content::picture && !is_linear ? Content::values
                                                                       : content;
    Imf::Header header(image.width(), image.height());
    header.compression() = Imf::ZIP_COMPRESSION;
    header.insert(content_key, Imf::StringAttribute(std::string(name_of(stated))));

    const FormatInfo& format = info(image.format());
    if (holds_integers && format.is_signed) header.insert(signed_key, Imf::IntAttribute(1));

    Imf::FrameBuffer buffer;
    std::vector<Vec4f> row(image.width());
    std::vector<IntegerPixel> integers(row.size());
    std::vector<Vector<uint32_t, 4>> words(row.size());
    const Imf::PixelType type = holds_integers ? Imf::UINT : Imf::FLOAT;
    for (int c = 0; c < (holds_integers ? format.channels() : 4); ++c) {
        const std::string name(1, "RGBA"[c]);
        header.channels().insert(name, Imf::Channel(type));
        void* const first = holds_integers ? static_cast<void*>(&words[0][c]) : &row[0][c];
        // With no stride from row to row, each is taken from the same memory.
        buffer.insert(name, Imf::Slice(type, static_cast<char*>(first), sizeof(Vec4f), 0));
    }

    Imf::StdOSStream stream;
    {
        Imf::OutputFile file(stream, header, 0);  // It is complete once it is destroyed.
        file.setFrameBuffer(buffer);
        for (int y = 0; y < image.height(); ++y) {
            if (holds_integers) {
                image.read_integer_row(y, integers);
                std::ranges::copy(integers, words.begin());
            } else {
                decodes ? image.read_row(y, row) : image.read_stored_row(y, row);
            }
            file.writePixels(1);
        }
    }
    return stream.str();
}

}  // namespace tessera
