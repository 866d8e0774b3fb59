"""The channels of any face: ARKit's 52 shapes, and three angles of the head."""

from marotte.formats.faces.arkit import ARKIT_SHAPES, HEAD_ANGLES
from marotte.motion.channel import Channel

_SECTIONS = {
    "brow": "Brows", "eye": "Eyes", "cheek": "Cheeks and nose", "nose": "Cheeks and nose", "jaw": "Jaw",
    "mouth": "Mouth", "tongue": "Mouth",
}  # fmt: skip
FACE_ACTUATORS = (
    *(
        Channel(name, section=section)
        for name in ARKIT_SHAPES
        for prefix, section in _SECTIONS.items()
        if name.startswith(prefix)
    ),
    *(
        Channel(name, -limit, limit, unit="°", section="Head")
        for name, limit in zip(HEAD_ANGLES, (40.0, 25.0, 25.0), strict=True)
    ),
)
