"""For a new kind of body. docs/develop/adding-a-body.md explains it."""

from marotte.bodies.base import Body, ChannelLayout, StockPuppet
from marotte.bodies.facial.actuators import FACE_ACTUATORS
from marotte.bodies.posers import Grip, Poser, ScenePoser
from marotte.errors import MarotteError
from marotte.kinds.records import Settings
from marotte.kinds.settings import Setting
from marotte.motion.channel import Channel, Floats
from marotte.picture.art import Art
from marotte.picture.curves import ellipse, path, straight
from marotte.picture.drawing import (
    Box,
    Drawing,
    Group,
    Image,
    MeshedImage,
    Shape,
    Stroke,
    WarpedImage,
    hex_color,
)
from marotte.picture.geometry import placed
from marotte.picture.paints import faded, linear, radial
from marotte.picture.scene import Camera, Material, Mesh, Model, Scene, SceneNode, View

__all__ = [
    "FACE_ACTUATORS",
    "Art",
    "Body",
    "Box",
    "Camera",
    "Channel",
    "ChannelLayout",
    "Drawing",
    "Floats",
    "Grip",
    "Group",
    "Image",
    "MarotteError",
    "Material",
    "Mesh",
    "MeshedImage",
    "Model",
    "Poser",
    "Scene",
    "SceneNode",
    "ScenePoser",
    "Setting",
    "Settings",
    "Shape",
    "StockPuppet",
    "Stroke",
    "View",
    "WarpedImage",
    "ellipse",
    "faded",
    "hex_color",
    "linear",
    "path",
    "placed",
    "radial",
    "straight",
]  # fmt: skip
