out vec4 pixel;

#ifdef OWN_TOON
uniform vec4 ink; // Its colour, and 1 if the surface's multiplies it.
#endif

void main() {
    vec4 plain = color * pattern() * tingeing();
#ifdef OWN_TOON
    pixel = covering(ink.rgb * mix(vec3(1.0), plain.rgb, ink.a), plain.a);
#else
    pixel = covering(0.16 * color.rgb + vec3(0.05, 0.03, 0.07), plain.a);
#endif
    pixel *= 1.0 - faded;
}
