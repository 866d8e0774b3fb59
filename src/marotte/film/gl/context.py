"""An OpenGL context that needs no window, and the programs that run in it."""

import sys
from importlib.resources import files
from typing import Any

from marotte.errors import MarotteError

_MESH_PASSES = ("surface", "ink", "cast", "lit", "depth")


def new_context() -> Any:
    """A headless OpenGL 3.3 context. Raises MarotteError, which says what to install."""
    try:
        import moderngl
    except ImportError as error:
        raise MarotteError(
            f"moderngl, which paints 3D puppets on film, did not load ({error}). Install it with "
            "'pip install moderngl'. On a Raspberry Pi, first: sudo apt install g++ python3-dev "
            "libx11-dev libegl-dev libgl-dev libegl-mesa0 libgl1-mesa-dri"
        ) from error
    failures = []
    for settings in ({"backend": "egl"}, {}) if sys.platform == "linux" else ({},):
        try:
            return moderngl.create_context(require=330, standalone=True, **settings)
        except Exception as error:  # It raises no narrower kind.
            failures.append(error)
    raise MarotteError(
        f"OpenGL 3.3, which paints 3D puppets on film, did not start ({failures[0]}). On Debian or Ubuntu: "
        "sudo apt install libegl1 libgl1 libegl-mesa0 libgl1-mesa-dri. Elsewhere, update the graphics driver."
    ) from failures[0]


def new_program(context: Any, name: str, *defined: str) -> Any:
    head = "#version 330\n" + "".join(f"#define {word}\n" for word in defined) + _source("common.glsl")
    vertex, fragment = _source(f"{name}.vert"), _source(f"{name}.frag")
    if name in _MESH_PASSES:
        vertex, fragment = _source("skinning.glsl") + vertex, _source("base_color.glsl") + fragment
    return context.program(head + vertex, head + fragment)


def _source(file: str) -> str:
    return (files(__package__) / "shaders" / file).read_text("utf-8")
