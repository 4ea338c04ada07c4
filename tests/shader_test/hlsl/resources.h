// A test's textures, buffers, targets and samplers. All their numbers have 32 bits.
#pragma once

#include <tessera/raster/device.h>

#include "shader_test/hlsl/sections.h"

namespace tessera::shader_test::hlsl {

struct WordFormat {
    int channels = 4;
    NumberType type = NumberType::real;

    /// Such as `r32g32-sint`.
    static WordFormat named(const std::string& name);
};

struct Resource {
    WordFormat format{};
    bool is_typed = true;  ///< A structured or raw buffer is not.
    int stride = 0;        ///< In bytes, for a structured buffer.
    std::shared_ptr<Image> image{};
    std::shared_ptr<Buffer> buffer{}, counter{};
};

Resource read_resource(std::vector<Words> lines, bool is_depth);
Sampler read_sampler(std::vector<Words> lines);

/// A typed buffer's elements with more or fewer channels. `into` keeps those that `from` lacks.
void copy_channels(const Buffer& from, int from_channels, Buffer& into, int into_channels);

/// Takes what follows the resource's name in a `probe`, and throws unless the resource holds those values.
void probe(const Resource& resource, Words& line, Device& device);

}  // namespace tessera::shader_test::hlsl
