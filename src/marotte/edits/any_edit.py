"""Every edit that a studio or a program may send."""

from marotte.edits.cartoon.actions import Act
from marotte.edits.cartoon.cutting import CutPart
from marotte.edits.cartoon.drawing import ChangeElements, Draw, EraseElements, MoveElements, ReorderElements
from marotte.edits.cartoon.pictures import (
    AddPicture,
    ChangePicture,
    ChangeSheet,
    MakePart,
    MakeSymbol,
    RemovePicture,
)
from marotte.edits.cast import AddPuppet, ChangeStage, RemovePuppet
from marotte.edits.links import AddLink, ChangeLink, MoveLink, RemoveLink, RemovePort, SetPort
from marotte.edits.looks import ChangeLook
from marotte.edits.machines import RenameMachineChannel, SetMachineChannel
from marotte.edits.models import ChangeModel, MapBone, MapShape, PlaceAnimation
from marotte.edits.moves import InsertStep, PlaceScript, SetMove, SetScript, SetStep, TimeSteps
from marotte.edits.playlist import SetPlaylist
from marotte.edits.rig import (
    AddExpression,
    Rename,
    SetBehaviour,
    SetBinding,
    SetControl,
    SetMix,
    SetPhysics,
    SetPose,
)
from marotte.edits.shots import (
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
from marotte.edits.skeleton.covers import SetCover
from marotte.edits.skeleton.joints import (
    ChangeJoint,
    ChangeSkeleton,
    LengthenJoint,
    MoveJoint,
    RenameJoint,
    SetFeature,
    TurnJoint,
)
from marotte.edits.skeleton.limbs import AddJoint, AlterSkeleton, AttachSkeleton, RemoveJoint, SeverLimb
from marotte.edits.timeline.clip_playing import ChangeClip, ChoosePass, LoopClip, RetimeClip, SplitClip
from marotte.edits.timeline.clips import MoveClip, PlaceSound, PlaceTake, RemoveClip, TrimClip
from marotte.edits.timeline.keys import KeyChannels, MakeKeys, SetKey
from marotte.edits.timeline.layers import ChangeLayer, MoveLayer, RemoveLayer
from marotte.edits.timeline.markers import AddMarker, ChangeMarker, RemoveMarker
from marotte.edits.timeline.printing import Print
from marotte.edits.timeline.speech import FixMouth, PlaceSaying, SetSpeaker, SetVoice, UntieLipSync
from marotte.edits.timeline.wiping import Wipe
from marotte.edits.titles import AddTitle, ChangeTitle, RemoveTitle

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
