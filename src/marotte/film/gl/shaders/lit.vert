// A surface in a world. Points and directions are the world's.
in vec3 normal;
out vec3 at;
out vec3 facing;

uniform mat4 lights[8];
uniform mat4 shadowings[2]; // From the world to the shadow maps of the first two lights.
uniform vec3 shadowTexels;  // The width of each one's texel in metres, and then as a share of the map.

// The point is lifted clear of its own surface, which would otherwise shade itself in stripes.
vec4 inShadowMap(mat4 light, mat4 shadowing, float texel) {
    vec3 towards = light[0].xyz - light[0].w * at;
    float lift = texel * mix(1.0, length(towards), light[0].w);
    towards = normalize(towards);
#if defined(FLOOR)
    vec3 lifted = at;
#elif defined(CARD)
    vec3 lifted = at + facing * sign(dot(facing, towards)) * 6.0 * lift;
#elif defined(OWN_TOON)
    vec3 lifted = at + facing * 2.0 * lift + towards * (0.15 + lift); // A drawn face has no shadows on it.
#else
    vec3 lifted = at + facing * 2.5 * lift + towards * 1.5 * lift;
#endif
    return shadowing * vec4(lifted, 1.0);
}

#ifdef SHADOW_A
out vec4 inShadowA;
#endif
#ifdef SHADOW_B
out vec4 inShadowB;
#endif

void main() {
    mat3x4 rows = blendedRows();
    at = vec4(position, 1.0) * rows;
    facing = turned(normal, rows);
#ifdef SHADOW_A
    inShadowA = inShadowMap(lights[0], shadowings[0], shadowTexels.x);
#endif
#ifdef SHADOW_B
    inShadowB = inShadowMap(lights[1], shadowings[1], shadowTexels.y);
#endif
    passCoating();
    gl_Position = placed(at);
}
