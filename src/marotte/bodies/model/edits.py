"""Edits to an imported model."""

from dataclasses import replace
from typing import Any, Literal

from msgspec import structs

from marotte.bodies.model.body import ModelBody
from marotte.bodies.model.stock_rig import rigged_puppet, with_model
from marotte.document.assets import read_asset
from marotte.document.library import Library
from marotte.document.resampling import tracks_take
from marotte.document.show import Puppet, Show
from marotte.document.timeline import require_time
from marotte.edits.base import Edit
from marotte.edits.cast import find_puppet
from marotte.edits.rig import RigEdit
from marotte.edits.timeline.speech import PlaceMotion
from marotte.picture.scene import Shading


def _model_of(puppet: Puppet) -> ModelBody:
    if not isinstance(puppet.body, ModelBody):
        raise ValueError("the puppet is not an imported model")
    return puppet.body


def _changed(body: ModelBody, **changes: Any) -> ModelBody:
    return ModelBody(**structs.asdict(body) | changes)


def _remapped(puppet: Puppet, body: ModelBody) -> Puppet:
    """The puppet with a new body. An unedited rig is made afresh, so a new humanoid gains a humanoid's."""
    if replace(puppet, voice="") == rigged_puppet(_model_of(puppet)):
        return replace(rigged_puppet(body), voice=puppet.voice)
    return with_model(puppet, body)


class ChangeModel(RigEdit, frozen=True):
    frame: Literal["full", "bust"] | None = None  # How much of a humanoid the stage shows.
    shading: Shading | None = None  # How materials that are not toon already are lit.
    shadow: bool | None = None  # It casts a shadow on the floor.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        return replace(puppet, body=_model_of(puppet).with_settings(self.given()))


class MapBone(RigEdit, frozen=True):
    """Maps a humanoid's bone to a joint. Any other bone of that joint is unmapped."""

    bone: str  # A humanoid's, such as "leftHand".
    joint: str | None  # The model's joint that it is. None unmaps it.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        body = _model_of(puppet)
        bones = {bone: joint for bone, joint in body.bones.items() if joint != self.joint} | {
            self.bone: self.joint
        }
        return _remapped(
            puppet, _changed(body, bones={bone: joint for bone, joint in bones.items() if joint})
        )


class MapShape(RigEdit, frozen=True):
    shape: str  # A face's, such as "blink" or "jawOpen".
    channel: str | None  # The morph's or expression's channel that makes it. None unmaps it.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        shapes = _model_of(puppet).shapes | {self.shape: self.channel}
        return _remapped(puppet, _changed(_model_of(puppet), shapes={s: c for s, c in shapes.items() if c}))


class PlaceAnimation(Edit, frozen=True):
    """Makes a take of one of a model's clips, for that puppet or for another humanoid."""

    puppet: str  # The model that has the clip.
    clip: str  # Its name, or its number from 1.
    start_s: float = 0.0  # Where on the timeline.
    performer: str | None = None  # Another humanoid, to perform it instead.

    def apply(self, show: Show, library: Library) -> Show:
        from marotte.bodies.model.clips import clip_named, own_tracks, tracks_for_humanoid
        from marotte.bodies.model.poser import ModelPoser
        from marotte.formats.gltf.reading import read_gltf
        from marotte.importers.retargeting import chosen_humanoid

        require_time("start_s", self.start_s)
        body = _model_of(find_puppet(show, self.puppet))
        gltf = read_asset(library, body.file, read_gltf)
        name = clip_named(gltf, self.clip, library.asset_path(body.file))
        if self.performer in (None, self.puppet):
            tracks = own_tracks(show, self.puppet, ModelPoser(body, gltf), name)
        else:
            tracks = tracks_for_humanoid(show, chosen_humanoid(show, self.performer, name), gltf, name)
        with tracks_take(show, library, name, tracks, self.start_s) as take:
            return PlaceMotion(take).apply(show, library)
