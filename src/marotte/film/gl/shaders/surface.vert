in vec3 normal;
out vec3 facing; // These two are in the camera's axes.
out vec3 toEye;
out float footing; // From 0 on the ground to 1 well above it.

void main() {
    mat3x4 rows = blendedRows();
    vec3 point = vec4(position, 1.0) * rows;
    facing = axes * turned(normal, rows);
    toEye = axes * towardsEye(point);
    footing = ground.z > 0.0 ? point.y / (0.12 * measures.x) : 1.0;
    passCoating();
    gl_Position = placed(point);
}
