// The Deferred pass of a surface shader. The generator's glue to the lighting model is tessera_Gather for its _GI
// function, and tessera_FillGbuffer for its _Deferred function and `finalgbuffer`.

void tessera_Fragment(TesseraVaryings placed, bool front : SV_IsFrontFace, out half4 albedo : SV_Target0,
                      out half4 finish : SV_Target1, out half4 normal : SV_Target2, out half4 glow : SV_Target3) {
    TesseraPixel pixel = tessera_RunSurface(placed, front);
    UnityGI gi;
    ResetUnityGI(gi);
    tessera_Gather(pixel.output, tessera_Surroundings(pixel, gi.light, 1.0), gi);
    tessera_FillGbuffer(pixel.input, pixel.output, pixel.at.toEye, gi, albedo, finish, normal, glow);
#ifndef UNITY_HDR_ON
    glow.rgb = exp2(-glow.rgb);
#endif
}
