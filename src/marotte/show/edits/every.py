"""Every edit that a studio or a program may send."""

from marotte.show.edits.cast import AddPuppet, ChangeStage, PlacePuppet, RemovePuppet
from marotte.show.edits.clips import MoveClip, PlaceSound, PlaceTake, RemoveClip, TrimClip
from marotte.show.edits.layers import ChangeLayer, MoveLayer, RemoveLayer

AnyEdit = (
    AddPuppet | RemovePuppet | PlacePuppet | ChangeStage
    | PlaceTake | PlaceSound | MoveClip | TrimClip | RemoveClip
    | ChangeLayer | MoveLayer | RemoveLayer
)  # fmt: skip
