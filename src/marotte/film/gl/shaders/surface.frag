// The lights go with the camera. film/vector/lighting.py lights vector stills in the same way.
// Light is summed as the square of sRGB, which is near enough to linear and gives a colour back exactly.
in vec3 facing;
in vec3 toEye;
in float footing;
out vec4 pixel;

uniform vec3 emissive;
uniform sampler2D emissiveImage;

const vec3 TO_KEY = vec3(-0.48, 0.60, 0.64);
const vec3 TO_RIM = vec3(0.80, 0.48, -0.36);
const vec3 KEY = vec3(0.76, 0.70, 0.60);
const vec3 SKY = vec3(0.37, 0.42, 0.52);
const vec3 BOUNCE = vec3(0.36, 0.29, 0.30);
const vec3 RIM = vec3(0.72, 0.84, 1.0);

#if defined(OWN_TOON)
// Nearly from the eye, since a drawn face is meant to be seen with no shade across it.
const vec3 TO_FRONT = vec3(-0.24, 0.28, 0.93);

uniform vec3 shade;
uniform sampler2D shadeImage;
uniform vec2 ramp; // Its shift, and how toony it is.

vec3 ramped(vec3 plain, vec3 patterned, vec3 n) {
    vec3 dark = shade * tingeing().rgb;
#if defined(SHADE_TEXTURED)
    dark *= straight(shadeImage).rgb;
#elif defined(SHADE_ALIKE)
    dark *= patterned;
#endif
    float caught = dot(n, TO_FRONT) + ramp.x;
    float width = max(2.0 - 2.0 * ramp.y, max(fwidth(caught), 1e-5));
    return mix(dark * dark, plain * plain, clamp(caught / width + 0.5, 0.0, 1.0));
}
#elif defined(TOON)
float beyond(float edge, float value) {
    return clamp((value - edge) / max(fwidth(value), 1e-5) + 0.5, 0.0, 1.0);
}

vec3 lit(vec3 albedo, vec3 n, float key, float rim, float glint) {
    // Shade is a richer colour, and not a greyer one.
    vec3 hue = albedo / max(max(albedo.r, albedo.g), max(albedo.b, 1e-4));
    vec3 deep = vec3(0.58, 0.55, 0.70) * (0.6 + 0.4 * hue);
    vec3 light = mix(deep, vec3(0.84, 0.81, 0.88) * (0.8 + 0.2 * hue), beyond(-0.08, key));
    light = mix(light, vec3(1.04, 1.0, 0.95), beyond(0.24, key));
    vec3 shine = 0.3 * beyond(0.25, rim) * RIM * (albedo + 0.25);
    return albedo * light + shine + step(0.3, finish.x) * 0.8 * beyond(0.992, glint);
}
#else
vec3 lit(vec3 albedo, vec3 n, float key, float rim, float glint) {
    float wrapped = clamp((key + 0.3) / 1.3, 0.0, 1.0);
    vec3 light = KEY * wrapped * (0.45 + 0.55 * wrapped) + mix(BOUNCE, SKY, 0.5 + 0.5 * n.y) + 0.08 * n.z;
    light += 0.5 * wrapped * (1.0 - wrapped) * (1.0 - wrapped) * albedo; // Light that has been under the skin.
    float low = 1.0 - clamp(footing, 0.0, 1.0);
    light *= 1.0 - low * low * (0.3 - 0.25 * n.y);
    float gloss = finish.x;
    float highlight = gloss * (0.6 + gloss) * pow(glint, 20.0 + 260.0 * gloss * gloss);
    vec3 sum = albedo * light + 1.1 * rim * RIM * (0.7 * albedo + 0.3) + highlight * vec3(1.0, 0.96, 0.9);
    vec3 over = max(sum - 0.8, 0.0);
    return min(sum, 0.8) + 0.25 * over / (0.25 + over); // Whites keep their form.
}
#endif

void main() {
    vec4 patterned = pattern();
    vec4 plain = color * patterned * tingeing();
    vec3 v = normalize(toEye);
    vec3 n = facing * inversesqrt(max(dot(facing, facing), 1e-12));
    float front = dot(n, v);
    n -= 2.0 * min(front, 0.0) * v; // The back of a thin thing is lit as a front.
#ifdef OWN_TOON
    vec3 light = ramped(plain.rgb, patterned.rgb, n);
#else
    float edge = 1.0 - abs(front);
    float rim = edge * edge * clamp(dot(n, TO_RIM) + 0.35, 0.0, 1.0);
    float glint = clamp(dot(n, normalize(TO_KEY + v)), 1e-4, 1.0);
    vec3 light = max(lit(plain.rgb * plain.rgb, n, dot(n, TO_KEY), rim, glint), 0.0);
#endif
    vec3 given = emissive;
#ifdef EMISSIVE_TEXTURED
    given *= sampled(emissiveImage).rgb;
#endif
    pixel = covering(mix(sqrt(min(light + given * given, 1.0)), plain.rgb, finish.y), plain.a);
}
