// A toon outline is the back of the mesh, swollen.
in vec3 outlineNormal;

uniform vec2 outline; // In metres: its width, and how far it is set back from the eye.

void main() {
    mat3x4 rows = blendedRows();
    vec3 point = vec4(position, 1.0) * rows;
    passCoating();
    gl_Position = placed(point + standing.y * (outline.x * turned(outlineNormal, rows) - outline.y * towardsEye(point)));
}
