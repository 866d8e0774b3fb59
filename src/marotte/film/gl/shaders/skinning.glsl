// Goes before every shader of a mesh's vertices.
in vec3 position;
in vec4 nodes;
in vec4 weights;

uniform sampler2D skinning; // Three texels a node, each a row of its matrix, and 256 nodes a line.
uniform vec2 standing;      // Where this model's nodes begin in that, and how much the whole is scaled.

mat3x4 rowsOf(float node) {
    int number = int(standing.x + node);
    ivec2 at = ivec2(3 * (number & 255), number >> 8);
    return mat3x4(
        texelFetch(skinning, at, 0),
        texelFetch(skinning, at + ivec2(1, 0), 0),
        texelFetch(skinning, at + ivec2(2, 0), 0)
    );
}

mat3x4 blendedRows() {
    return weights.x * rowsOf(nodes.x) + weights.y * rowsOf(nodes.y)
        + weights.z * rowsOf(nodes.z) + weights.w * rowsOf(nodes.w);
}

// A unit normal. Cofactors keep it square to its surface under uneven scale, and need no inverse.
vec3 turned(vec3 way, mat3x4 rows) {
    mat3 m = mat3(rows[0].xyz, rows[1].xyz, rows[2].xyz);
    m /= max(length(m[0]) + length(m[1]) + length(m[2]), 1e-18);
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    vec3 result = (dot(m[0], cofactors[0]) < 0.0 ? -way : way) * cofactors;
    return result * inversesqrt(max(dot(result, result), 1e-30));
}

#ifdef MAPPED
in vec2 uv;
out vec2 texel;
uniform mat3 mapping;
#endif

#ifdef TINGED
in vec4 tinge;
out vec4 tinged;
#endif

// To base_color.glsl.
void passCoating() {
#ifdef MAPPED
    texel = (mapping * vec3(uv, 1.0)).xy;
#endif
#ifdef TINGED
    tinged = tinge;
#endif
}
