// Stands after every shader. With CUT_OUTPUT it does what alpha to coverage does at one sample in Direct3D.
#if defined(FRAGMENT) && defined(CUT_OUTPUT)
#undef main
void main() {
    shade_before_cut();
    if (CUT_OUTPUT.a <= 0.5) discard;
    if (alpha_to_one) CUT_OUTPUT.a = 1;
}
#endif
