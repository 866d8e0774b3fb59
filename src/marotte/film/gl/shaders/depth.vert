// A mesh as a light sees it, for that light's shadow map.
uniform mat4 shadowing;

void main() {
    passCoating();
    gl_Position = shadowing * vec4(vec4(position, 1.0) * blendedRows(), 1.0);
}
