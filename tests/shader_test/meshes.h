// What the commands `draw rect` and `draw arrays` draw.
#pragma once

#include "shader_test/test_file.h"

namespace tessera::shader_test {

/// The stream that holds a column of a test's vertex data. Its name is none that Tessera gives a meaning.
inline std::string stream_of_column(const std::string& column) { return "column " + column; }

/// Both rectangles are x, y, width and height. The first goes to whichever input the program has for it.
MeshData rectangle_mesh(const Program& program, const Vec4f& place, const Vec4f& texture_place);

/// Takes OpenGL's name for the primitive. The vertices' ids start at `first`.
MeshData array_mesh(const TestFile& test, const std::string& primitive, uint32_t first, uint32_t count, int patch_size);

/// Gives the program's other inputs what OpenGL's attributes hold while they have no array.
void add_current_attributes(MeshData& mesh, const Program& program, const Vec4f& color);

}  // namespace tessera::shader_test
