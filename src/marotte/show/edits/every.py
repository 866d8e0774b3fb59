"""Every edit that a studio or a program may send."""

from marotte.show.edits.acting import Act
from marotte.show.edits.cast import AddPuppet, ChangeStage, RemovePuppet
from marotte.show.edits.clips import MoveClip, PlaceSound, PlaceTake, RemoveClip, TrimClip
from marotte.show.edits.covers import SetCover
from marotte.show.edits.cutting import CutPart
from marotte.show.edits.drawing import ChangeElements, Draw, EraseElements, MoveElements, ReorderElements
from marotte.show.edits.keys import KeyChannels, MakeKeys, SetKey
from marotte.show.edits.layers import ChangeLayer, MoveLayer, RemoveLayer
from marotte.show.edits.limbs import AddJoint, AlterSkeleton, AttachSkeleton, RemoveJoint, SeverLimb
from marotte.show.edits.links import AddLink, ChangeLink, MoveLink, RemoveLink, RemovePort, SetPort
from marotte.show.edits.looks import ChangeLook
from marotte.show.edits.machines import RenameMachineChannel, SetMachineChannel
from marotte.show.edits.markers import AddMarker, ChangeMarker, RemoveMarker
from marotte.show.edits.modelling import (
    ChangeJoint,
    ChangeSkeleton,
    LengthenJoint,
    MoveJoint,
    RenameJoint,
    SetFeature,
    TurnJoint,
)
from marotte.show.edits.models import ChangeModel, MapBone, MapShape, PlaceAnimation
from marotte.show.edits.moves import InsertStep, PlaceScript, SetMove, SetScript, SetStep, TimeSteps
from marotte.show.edits.pictures import (
    AddPicture,
    ChangePicture,
    ChangeSheet,
    MakePart,
    MakeSymbol,
    RemovePicture,
)
from marotte.show.edits.playlist import SetPlaylist
from marotte.show.edits.printing import Print
from marotte.show.edits.rig import (
    AddExpression,
    Rename,
    SetBehaviour,
    SetBinding,
    SetControl,
    SetMix,
    SetPhysics,
    SetPose,
)
from marotte.show.edits.shaping import ChangeClip, ChoosePass, LoopClip, RetimeClip, SplitClip
from marotte.show.edits.shots import (
    AddCut,
    AddShot,
    ChangeCut,
    ChangeShot,
    FrameShot,
    OrderPuppet,
    PlacePuppet,
    RemoveCut,
    RemoveShot,
    SetPlate,
)
from marotte.show.edits.speech import FixMouth, PlaceSaying, SetSpeaker, SetVoice, UntieLipSync
from marotte.show.edits.titles import AddTitle, ChangeTitle, RemoveTitle
from marotte.show.edits.wiping import Wipe

AnyEdit = (
    AddPuppet | RemovePuppet | PlacePuppet | ChangeStage | ChangeLook
    | OrderPuppet | FrameShot | SetPlate | AddShot | ChangeShot | RemoveShot
    | AddCut | ChangeCut | RemoveCut | AddTitle | ChangeTitle | RemoveTitle
    | SetControl | SetPhysics | SetPose | SetMix | SetBinding | SetBehaviour | Rename
    | SetMove | InsertStep | SetStep | TimeSteps | SetScript
    | PlaceTake | PlaceSound | PlaceScript | MoveClip | TrimClip | RemoveClip
    | SplitClip | ChangeClip | RetimeClip | LoopClip | ChoosePass
    | AddExpression | PlaceSaying | SetVoice | SetSpeaker | FixMouth | UntieLipSync
    | Draw | MoveElements | ChangeElements | EraseElements | ReorderElements | Act
    | AddPicture | ChangePicture | RemovePicture | MakeSymbol | MakePart | CutPart | ChangeSheet
    | AddJoint | MoveJoint | LengthenJoint | TurnJoint | ChangeJoint | RenameJoint | RemoveJoint
    | AttachSkeleton | SeverLimb | AlterSkeleton | SetCover | SetFeature | ChangeSkeleton
    | ChangeModel | MapBone | MapShape | PlaceAnimation
    | SetMachineChannel | RenameMachineChannel
    | KeyChannels | SetKey | MakeKeys | Print | Wipe
    | ChangeLayer | MoveLayer | RemoveLayer | AddMarker | ChangeMarker | RemoveMarker
    | AddLink | ChangeLink | RemoveLink | MoveLink | SetPort | RemovePort | SetPlaylist
)  # fmt: skip
