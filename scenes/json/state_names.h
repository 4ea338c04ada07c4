// What scene files, and the frame debugger, call the values of the device's enums. Each list is in its enum's order.
#pragma once

#include <string>
#include <vector>

namespace tessera::names {

using List = std::vector<std::string>;

inline const List compare = {"never", "less", "equal", "less_equal", "greater", "not_equal", "greater_equal", "always"};
inline const List cull = {"none", "back", "front"};
inline const List front_face = {"ccw", "cw"};
inline const List polygon_mode = {"solid", "wireframe", "points"};
inline const List blend_factor = {"zero",
                                  "one",
                                  "src_color",
                                  "one_minus_src_color",
                                  "dst_color",
                                  "one_minus_dst_color",
                                  "src_alpha",
                                  "one_minus_src_alpha",
                                  "dst_alpha",
                                  "one_minus_dst_alpha",
                                  "src_alpha_saturate",
                                  "constant_color",
                                  "one_minus_constant_color",
                                  "constant_alpha",
                                  "one_minus_constant_alpha",
                                  "src1_color",
                                  "one_minus_src1_color",
                                  "src1_alpha",
                                  "one_minus_src1_alpha"};
inline const List blend_op = {"add", "subtract", "reverse_subtract", "min", "max"};
inline const List blend_preset = {"off", "alpha", "premultiplied", "additive", "multiply"};
inline const List stencil_op = {"keep",   "zero",           "replace",       "increment_clamp", "decrement_clamp",
                                "invert", "increment_wrap", "decrement_wrap"};
inline const List queue = {"background", "geometry", "alpha_test", "transparent", "overlay"};
inline const List filter = {"point", "linear"};
inline const List mip_filter = {"none", "nearest", "linear"};
inline const List filter_preset = {"point", "bilinear", "trilinear"};
inline const List wrap = {"repeat", "clamp", "mirror", "border", "mirror_once"};
inline const List topology = {"triangles",       "triangle_strip",       "triangle_fan",
                              "lines",           "line_strip",           "line_loop",
                              "points",          "triangles_adjacency",  "triangle_strip_adjacency",
                              "lines_adjacency", "line_strip_adjacency", "patches"};
inline const List image_kind = {"flat", "cube", "array", "volume"};

}  // namespace tessera::names
