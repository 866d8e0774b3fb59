"""Draws a cartoon for the editor, which shows the document and not the performance."""

from pathlib import Path

import numpy as np

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.chain_order import as_point
from marotte.bodies.cartoon.editor.bone_handles import soft_handles
from marotte.bodies.cartoon.editor.protocol import Handle, Sheet, SheetRequest, SoftHandles
from marotte.bodies.cartoon.edits.common import cartoon_of
from marotte.bodies.cartoon.edits.step_pose import pose_after_steps
from marotte.bodies.cartoon.marks import CartoonPose
from marotte.bodies.cartoon.parts import ELEMENT_OFFERS, PICTURE_OFFERS, Element, Offer
from marotte.bodies.cartoon.picking import element_outlines, pick, pick_area
from marotte.bodies.cartoon.poser import CartoonPoser
from marotte.document.folder import OpenShow
from marotte.document.show import Puppet
from marotte.edits.cast import find_puppet
from marotte.edits.rig import RigEdit
from marotte.errors import MarotteError, as_sentence
from marotte.film.art import ShowArt
from marotte.importers.art_sources import ArtSources, source_stamp
from marotte.picture.art import Art
from marotte.picture.drawing import Group, Node, fit
from marotte.picture.geometry import combined, moved, moved_point, placed
from marotte.server.views.pictures import PictureDiffer

_TRACE_OPACITY = 0.4
_ONION_OPACITIES = (0.3, 0.13)  # Of the step before, and of the one before that.
_HIDDEN_OPACITY = 0.35


def _tried(opened: OpenShow, request: SheetRequest) -> tuple[Puppet, str]:
    """The puppet after the trial edit. If that is refused, the puppet as it is, and why."""
    puppet = find_puppet(opened.show, request.puppet)
    try:
        return request.trial.changed_puppet(puppet) if isinstance(request.trial, RigEdit) else puppet, ""
    except (MarotteError, ValueError) as error:
        return puppet, as_sentence(error)


def handles_alone(opened: OpenShow, request: SheetRequest) -> SoftHandles:
    """While a joint or a pin is dragged the art stays, so it is not drawn and sent again."""
    return soft_handles(cartoon_of(_tried(opened, request)[0]), request.within)


def sheet(opened: OpenShow, request: SheetRequest) -> Sheet:
    puppet, problem = _tried(opened, request)
    body, art = cartoon_of(puppet), ShowArt(opened.library.folder, is_lenient=True)
    poser = CartoonPoser(body, art)
    front = min(reversed(body.pictures), key=lambda name: body.pictures[name].hidden, default="")
    within = request.within if request.within in body.chains() else front
    layers = [*_trace(body, art), *_onion_skin(poser, puppet, request)]
    values, altered = pose_after_steps(puppet, request.move, request.step + 1)
    pose, picked = poser.pose(values, altered), request.picked
    if request.pick:
        within, picked = _picked(poser, pose, within, request)
    if request.drawn_on and within in body.pictures:
        within = _part_under(poser, pose, within, complex(*request.drawn_on), request.near_px)
    if within in body.symbols:
        layers = [Group((poser.drawn(within, pose),), poser.transform(within, pose))]
    else:
        layers.append(poser.draw(values, altered).root)
        if within and not poser.opacity(within, pose):
            layers.append(
                Group((poser.drawn(within, pose),), poser.transform(within, pose), None, _HIDDEN_OPACITY)
            )
    watched = ArtSources(opened.library.folder).all().get(request.puppet)
    source = watched.path if watched and source_stamp(Path(watched.path)) else ""
    root = PictureDiffer().root(Group(tuple(layers)))
    if not within:
        return Sheet(
            body.sheet,
            root,
            [],
            "",
            (0, 0),
            (0, 0),
            [],
            [],
            [],
            (0, 0),
            [],
            [],
            problem,
            soft_handles(body, within),
            source,
        )

    chosen = (
        [each for each in element_outlines(poser, within, pose) if each[0].id in picked] if picked else []
    )
    lines = [line for _, outline in chosen for line, _ in outline]
    points = np.concatenate(lines or [np.zeros(1, complex)])
    transform, picture = poser.transform(within, pose), body.pictures.get(within)
    return Sheet(
        box=body.sheet,
        root=root,
        pictures=list(body.pictures),
        within=within,
        origin=as_point(moved_point(transform, 0)),
        pivot=as_point(moved_point(transform, complex(*picture.pivot) if picture else 0)),
        handles=_handles(poser, pose, within),
        picked=[element.id for element, _ in chosen],
        outlines=[[*zip(line.real.tolist(), line.imag.tolist(), strict=True)] for line in lines],
        middle=(
            float(points.real.min() + points.real.max()) / 2,
            float(points.imag.min() + points.imag.max()) / 2,
        ),
        element_offers=_offers(chosen[0][0]) if chosen else [],
        picture_offers=list(PICTURE_OFFERS),
        problem=problem,
        soft=soft_handles(body, within),
        source=source,
    )


def _offers(element: Element) -> list[Offer]:
    ready = {"which": element.choices, "blend": element.second}
    return [offer for offer in ELEMENT_OFFERS[element.kind] if ready.get(offer, True)]


def _picked(
    poser: CartoonPoser, pose: CartoonPose, within: str, request: SheetRequest
) -> tuple[str, list[int]]:
    body, points = poser.body, np.array([complex(*point) for point in request.pick])
    shown = [name for name in body.pictures if name == within or poser.opacity(name, pose)]
    names = [within] if within in body.symbols or (request.adds and request.picked) else shown
    name, ids = pick_area(poser, names, pose, points[0]) if request.is_filling else ("", [])
    if not ids:
        name, ids = pick(poser, names, pose, points, request.near_px)
    return name or within, sorted(set(ids) ^ set(request.picked) if request.adds else ids)


def _part_under(poser: CartoonPoser, pose: CartoonPose, within: str, point: complex, near_px: float) -> str:
    """The front picture at `point` that has the same root as `within`, or else `within`."""
    pictures = poser.body.pictures

    def root(name: str) -> str:
        return root(parent) if (parent := pictures[name].parent) else name

    if not poser.opacity(within, pose):
        return within
    family = [name for name in pictures if root(name) == root(within) and poser.opacity(name, pose)]
    painted, outlined = (
        pick(poser, family, pose, np.array([point]), near_px),
        pick_area(poser, family, pose, point),
    )
    return max(filter(None, (painted[0], outlined[0])), key=family.index, default=within)


def _handles(poser: CartoonPoser, pose: CartoonPose, within: str) -> list[Handle]:
    chain = poser.chain(within)
    points = [
        *map(as_point, moved(poser.transform(within, pose), chain.geometry.points(pose.array)).tolist())
    ]
    return [
        Handle(element.id, element.kind, points[chain.geometry.spots[n]], points[n], element.pin is not None)
        for n, element in enumerate(chain.elements, 1)
        if element.id > 0
    ]


def _trace(body: CartoonBody, art: Art) -> list[Node]:
    if not body.trace:
        return []
    (left, top, right, bottom), image = body.sheet, art.image(body.trace)
    fitted = combined(placed(complex(left, top)), fit(image.box, right - left, bottom - top))
    return [Group((image,), fitted, None, _TRACE_OPACITY)]


def _onion_skin(poser: CartoonPoser, puppet: Puppet, request: SheetRequest) -> list[Node]:
    earlier = enumerate(_ONION_OPACITIES if request.onion and request.move else ())
    return [
        Group(
            (poser.draw(*pose_after_steps(puppet, request.move, request.step - back)).root,), opacity=opacity
        )
        for back, opacity in earlier
        if back <= request.step
    ]
