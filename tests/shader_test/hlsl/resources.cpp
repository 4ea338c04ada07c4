#include "shader_test/hlsl/resources.h"

#include <cstring>
#include <utility>

#include <fmt/format.h>

namespace tessera::shader_test::hlsl {
namespace {

Format image_format(const WordFormat& format) {
    constexpr Format formats[][3] = {{Format::r32f, Format::r32i, Format::r32ui},
                                     {Format::rg32f, Format::rg32i, Format::rg32ui},
                                     {Format::rgba32f, Format::rgba32i, Format::rgba32ui}};
    return formats[format.channels / 2][static_cast<int>(format.type)];
}

ImageDesc read_image_size(const std::string& shape, Words& line) {
    ImageDesc desc;
    if (shape == "2dms") desc.samples = line.integer();
    desc.width = line.integer();
    desc.height = shape == "cube" ? desc.width : shape == "1d" ? 1 : line.integer();
    desc.kind = shape == "cube"      ? ImageKind::cube
                : shape == "3d"      ? ImageKind::volume
                : shape == "2darray" ? ImageKind::array
                                     : ImageKind::flat;
    desc.layers = desc.kind == ImageKind::cube ? 6 : desc.kind == ImageKind::flat ? 1 : line.integer();
    return desc;
}

void fill(Image& image, std::span<const std::byte> bytes) {
    for (int level = 0; level < image.desc().levels; ++level) {
        for (int layer = 0; layer < image.level(level).layers; ++layer) {
            const Plane plane = image.plane({level, layer});
            for (int y = 0; y < plane.height; ++y) {
                const size_t count = std::min(bytes.size(), static_cast<size_t>(plane.width) * plane.pixel_bytes);
                std::ranges::copy(bytes.first(count), plane.at(0, y));
                bytes = bytes.subspan(count);
            }
        }
    }
}

std::shared_ptr<Image> resolved(const std::shared_ptr<Image>& image, Device& device) {
    ImageDesc desc = image->desc();
    if (std::exchange(desc.samples, 1) == 1) return image;
    auto result = std::make_shared<Image>(desc);
    CommandList list;
    list.record(command::Resolve{{list.add(image)}, {list.add(result)}});
    device.run(list);
    return result;
}

struct Expectation {
    NumberType type = NumberType::real;
    std::vector<uint32_t> words{};
    int64_t steps = 0;  ///< How many floats may lie between.

    void check(const std::byte* memory) const {
        std::vector<uint32_t> found(words.size());
        std::memcpy(found.data(), memory, found.size() * sizeof(uint32_t));
        const auto rank = [&](uint32_t bits) {
            return type == NumberType::real && bits >> 31 != 0 ? -int64_t{bits & INT32_MAX} : bits;
        };
        if (!std::ranges::equal(found, words,
                                [&](uint32_t a, uint32_t b) { return std::abs(rank(a) - rank(b)) <= steps; }))
            throw Error(fmt::format("wrong value: expected ({}), but found ({})", shown(words), shown(found)));
    }

    std::string shown(const std::vector<uint32_t>& all) const {
        std::vector<std::string> numbers;
        numbers.reserve(all.size());
        for (const uint32_t bits : all)
            numbers.push_back(type == NumberType::real ? fmt::format("{}", std::bit_cast<float>(bits))
                                                       : std::to_string(static_cast<int32_t>(bits)));
        return fmt::format("{}", fmt::join(numbers, ", "));
    }
};

/// Such as `rgba(1, 0, 0, 1) 2`.
Expectation read_expectation(Words& line, size_t channels) {
    const std::string kind = line.word();
    if (kind.ends_with("64")) throw Error("the runner has no numbers of 64 bits");
    Expectation expected{kind == "rgba" || kind == "r" || kind == "f32" ? NumberType::real
                                                                        : NumberType::signed_integer};
    while (line.is_at_number() && !line.is_past_brackets()) expected.words.push_back(line.bits(expected.type));
    if (line.is_at_number()) expected.steps = line.integer();
    expected.words.resize(std::min(expected.words.size(), channels));
    return expected;
}

}  // namespace

WordFormat WordFormat::named(const std::string& name) {
    const size_t dash = name.find('-');
    if (!name.starts_with("r32") || dash == name.npos) throw Error(fmt::format("the runner has no format {}", name));
    return {static_cast<int>(dash / 3), name.ends_with("float") || name.ends_with("shadow") ? NumberType::real
                                        : name.ends_with("sint")                            ? NumberType::signed_integer
                                                                 : NumberType::unsigned_integer};
}

Resource read_resource(std::vector<Words> lines, bool is_depth) {
    Resource resource{{is_depth ? 1 : 4}};
    std::optional<ImageDesc> desc;
    std::vector<uint32_t> data;
    int levels = 1, elements = 0;
    for (Words& line : lines) {
        if (line.accept("format")) {
            resource.format = WordFormat::named(line.word());
        } else if (line.accept("stride")) {
            resource.stride = line.integer();
            resource.is_typed = false;
        } else if (line.accept("levels")) {
            levels = line.integer();
        } else if (line.accept("size")) {
            const std::string shape = line.word();
            if (shape.ends_with("buffer")) {
                elements = line.integer();
            } else {
                desc = read_image_size(shape, line);
            }
            if (shape == "raw_buffer" || shape == "counter_buffer") resource.is_typed = false;
            if (shape == "counter_buffer")
                resource = {{1, NumberType::unsigned_integer}, false, 4, {}, {}, std::make_shared<Buffer>(4)};
        } else {
            while (!line.is_done()) data.push_back(line.bits(resource.format.type));
        }
    }
    if (!desc) {
        data.resize(std::max<size_t>(
            data.size(),
            static_cast<size_t>(elements) * (resource.stride > 0 ? resource.stride / 4 : resource.format.channels)));
        resource.buffer = std::make_shared<Buffer>(data);
        return resource;
    }
    desc->format = is_depth ? Format::d32f : image_format(resource.format);
    desc->levels = levels;
    resource.image = std::make_shared<Image>(*desc);
    if (desc->samples == 1) fill(*resource.image, std::as_bytes(std::span(data)));
    return resource;
}

Sampler read_sampler(std::vector<Words> lines) {
    Sampler sampler = Sampler::point(Wrap::clamp);
    for (Words& line : lines) {
        if (line.accept("filter")) {
            for (Filter* filter : {&sampler.minify, &sampler.magnify})
                *filter = line.word() == "linear" ? Filter::linear : Filter::point;
            sampler.mip = line.word() == "linear" ? MipFilter::linear : MipFilter::nearest;
        } else if (line.accept("address")) {
            const std::map<std::string, Wrap> modes{{"wrap", Wrap::repeat},
                                                    {"clamp", Wrap::clamp},
                                                    {"mirror", Wrap::mirror},
                                                    {"border", Wrap::border},
                                                    {"mirror_once", Wrap::mirror_once}};
            for (Wrap& wrap : sampler.wrap) wrap = modes.at(line.word());
        } else if (line.accept("comparison")) {
            sampler.compare = line.comparison();
        } else {
            throw Error(fmt::format("a sampler has no {}", line.word()));
        }
    }
    return sampler;
}

void copy_channels(const Buffer& from, int from_channels, Buffer& into, int into_channels) {
    for (size_t element = 0; element < from.bytes().size() / 4 / from_channels; ++element) {
        std::memcpy(&into.bytes()[4 * element * into_channels], &from.bytes()[4 * element * from_channels],
                    size_t{4} * std::min(from_channels, into_channels));
    }
}

void probe(const Resource& resource, Words& line, Device& device) {
    std::vector<int> at;
    while (line.is_at_number()) at.push_back(line.integer());
    if (at.empty()) throw Error("a probe needs a place");
    const int bytes = resource.stride > 0 ? resource.stride : 4 * resource.format.channels;
    const Expectation expected = read_expectation(line, bytes / 4);
    if (!resource.image) {
        const Buffer& buffer = resource.counter ? *resource.counter : *resource.buffer;
        const size_t offset = static_cast<size_t>(at[0]) * bytes;
        if (offset + 4 * expected.words.size() > buffer.bytes().size()) throw Error("the probe is past the buffer");
        return expected.check(&buffer.bytes()[offset]);
    }
    const std::shared_ptr<Image> image = resolved(resource.image, device);
    const Plane plane = image->plane({0, at.size() == 3 ? at[2] : 0});
    at.resize(std::max<size_t>(at.size(), 2));
    const Rect area = at.size() == 4 ? Rect{at[0], at[1], at[2] - at[0], at[3] - at[1]} : Rect{at[0], at[1], 1, 1};
    if (intersection(area, {0, 0, plane.width, plane.height}) != area) throw Error("the probe is past the image");
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) expected.check(plane.at(x, y));
    }
}

}  // namespace tessera::shader_test::hlsl
