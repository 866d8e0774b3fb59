out vec4 pixel;

void main() {
    pixel = covering(vec3(0.0), (color * pattern() * tingeing()).a);
}
