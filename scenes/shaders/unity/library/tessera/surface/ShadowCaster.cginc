// The pass that `addshadow` asks for. The surface function runs only for what it may discard.

half4 tessera_Fragment(TesseraVaryings placed, bool front : SV_IsFrontFace) : SV_Target {
    tessera_RunSurface(placed, front);
    SHADOW_CASTER_FRAGMENT(placed)
}
