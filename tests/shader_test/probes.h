// The commands that check results. Each throws an Error that says what differs.
#pragma once

#include "shader_test/test_file.h"

namespace tessera::shader_test {

/// Takes the line after `probe`, or after `relative probe`.
void probe_color(const Image& image, Line& line, bool is_relative, const Vec4f& tolerance);
void probe_depth(const Image& image, Line& line);
/// Takes a comparison and a number, for the word at this offset.
void probe_word(const Buffer& buffer, size_t offset, NumberType type, Line& line, float tolerance);

/// Throws if it lies outside the buffer.
void check_word_fits(const Buffer& buffer, size_t offset);

}  // namespace tessera::shader_test
