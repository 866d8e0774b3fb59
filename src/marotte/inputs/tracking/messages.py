"""The messages to and from trackers."""

from typing import Annotated

from msgspec import Meta

from marotte.inputs.tracking.face_mesh import MESH_POINTS
from marotte.inputs.tracking.follower import Sight
from marotte.inputs.tracking.settings import Part, Smoothing, Strength, TrackerSettings
from marotte.ipc.message import Message
from marotte.ipc.messages import Kept, KeptWhileAlive

_Coordinate = Annotated[float, Meta(ge=-100, le=100)]


class Landmarks(Message, tag="landmarks"):
    """What a studio's camera sees: x, y and z of each point of the face mesh, or null with no face."""

    points: Annotated[list[_Coordinate], Meta(min_length=3 * MESH_POINTS, max_length=3 * MESH_POINTS)] | None
    aspect: Annotated[float, Meta(ge=0.1, le=10)]  # The picture's width over its height.


class ChooseTracking(Message, tag="choose_tracking"):
    """Sets how every face tracker follows. What is None stays as it is."""

    mirror: bool | None = None  # Whether the puppet moves as the performer's reflection would.
    smoothing: Smoothing | None = None  # 0 follows at once, and 1 is steadiest.
    strength: Strength | None = None  # Multiplies every movement.
    parts: Annotated[tuple[Part, ...], Meta(max_length=5)] | None = None  # The parts of the face that follow.


class SetNeutral(Message, tag="set_neutral"):
    """Every running tracker takes the next second of the face as its rest, or forgets the one it has."""

    forget: bool = False  # True drops the remembered rest, and takes no new one.


class NewTrackerSettings(Kept):
    settings: TrackerSettings


class TrackerSight(KeptWhileAlive):
    spec: str
    sight: Sight

    @property
    def key(self) -> str:
        return self.spec
