tessera_public_headers(
    error.h export.h format.h host_math.h image.h image_file.h threads.h transform.h vector.h version.h wide.h
    wide_math.h)
tessera_sources(
    error.cpp exr_file.cpp file.cpp format.cpp host_math.cpp image.cpp image_file.cpp parallel.cpp pfm_file.cpp
    png_encoder.cpp spelling.cpp stb_decoder.cpp transform.cpp)
tessera_wide_sources(image_rows.cpp version.cpp)
