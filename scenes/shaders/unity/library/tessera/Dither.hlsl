#ifndef TESSERA_DITHER_INCLUDED
#define TESSERA_DITHER_INCLUDED

// A 4x4 Bayer matrix, with values between 0 and 1.
float tessera_DitherThreshold(float2 pixel) {
    uint2 at = (uint2)pixel;
    uint2 fine = at & 1, coarse = at >> 1 & 1;
    uint rank = 4 * (2 * (fine.x ^ fine.y) + fine.y) + 2 * (coarse.x ^ coarse.y) + coarse.y;
    return (rank + 0.5) / 16.0;
}

#endif
