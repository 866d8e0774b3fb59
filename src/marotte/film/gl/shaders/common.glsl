// Goes before every shader. These files are GLSL 3.30 for films and GLSL ES 3.00 for the studio.
precision highp float;
precision highp int;
precision highp sampler2D;

uniform mat4 placing;  // From the camera's x and y to the viewport's.
uniform mat4 camera;
uniform mat3 axes;     // From the scene's directions to the camera's right, up and back.
uniform vec4 eye;      // With w = 0, it is the way to an orthographic camera.
uniform vec4 ground;   // The shadow's middle X and Z, half its side (0 for none), and its lean.
uniform vec2 measures; // In metres: the model's size and the shadow's blur.
uniform vec4 color;    // The mesh's, in sRGB, and its opacity.
uniform vec3 finish;   // Its gloss, 1 if it is unlit, and its cutoff.
uniform float faded;   // 1 less the opacity of the whole that it is part of.

vec3 towardsEye(vec3 point) {
    return normalize(eye.xyz - eye.w * point);
}

vec4 placed(vec3 point) {
    return placing * (camera * vec4(point, 1.0));
}
