// Goes before every shader of a mesh's pixels. Textures are premultiplied, so clear texels tinge nothing.
#ifdef MAPPED
in vec2 texel;
uniform vec2 mirrors; // 1 for each of U and V that is mirrored.

vec4 sampled(sampler2D from) {
    return texture(from, mix(texel, 1.0 - abs(mod(texel, 2.0) - 1.0), mirrors));
}

vec4 straight(sampler2D from) {
    vec4 found = sampled(from);
#if defined(CUT) || defined(BLENDED)
    return vec4(found.rgb / max(found.a, 1e-4), found.a);
#else
    return vec4(found.rgb + 1.0 - found.a, 1.0); // Over white.
#endif
}
#endif

#ifdef TEXTURED
uniform sampler2D image;
#endif

#ifdef TINGED
in vec4 tinged;
#endif

vec4 pattern() {
#ifdef TEXTURED
    return straight(image);
#else
    return vec4(1.0);
#endif
}

vec4 tingeing() {
#ifdef TINGED
    return clamp(tinged, 0.0, 1.0);
#else
    return vec4(1.0);
#endif
}

// Premultiplied. It comes last in a shader, since derivatives are undefined beside a discarded pixel.
vec4 covering(vec3 rgb, float alpha) {
#if defined(BLENDED)
    if (alpha < 0.004) discard; // What is quite clear must write no depth.
    return min(alpha, 1.0) * vec4(rgb, 1.0);
#elif defined(CUT)
    if (alpha < finish.z) discard;
#endif
    return vec4(rgb, 1.0);
}
