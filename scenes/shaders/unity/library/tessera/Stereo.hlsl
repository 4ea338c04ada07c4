// The macros for virtual reality. With one eye, as here, they declare nothing and change nothing.
#ifndef TESSERA_STEREO_INCLUDED
#define TESSERA_STEREO_INCLUDED

#define unity_StereoEyeIndex 0

#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_VERTEX_OUTPUT_STEREO_EYE_INDEX
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_INITIALIZE_OUTPUT_STEREO_EYE_INDEX(output)
#define UNITY_TRANSFER_VERTEX_OUTPUT_STEREO(input, output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define UNITY_STEREO_ASSIGN_COMPUTE_EYE_INDEX(index)
#define UNITY_XR_ASSIGN_VIEW_INDEX(index)

#define UnityStereoTransformScreenSpaceTex(uv) (uv)
#define TransformStereoScreenSpaceTex(uv, w) (uv)
#define UnityStereoScreenSpaceUVAdjust(uv, tiling) (uv)
#define UnityStereoClamp(uv, tiling) (uv)

#endif
