#ifdef VERTEX
uniform mat4 volume_to_clip;
void main() { project(volume_to_clip * in_position); }
#endif

#if defined(FRAGMENT) && !defined(SHADES)
void main() {}
#endif
