"""A move's actions, defined by dragging. Points are on the sheet, as it is seen at the end of the step."""

import cmath
from dataclasses import replace
from math import degrees
from typing import Literal, TypeVar

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.chain_order import as_point
from marotte.bodies.cartoon.channels import LONGEST, REACH_PX
from marotte.bodies.cartoon.drag_solver import CartoonGrip, limb, picture_limb
from marotte.bodies.cartoon.edits.common import cartoon_of, changed_body, find_element, with_element
from marotte.bodies.cartoon.edits.step_pose import pose_after_steps
from marotte.bodies.cartoon.parts import INK, ORIGIN, Element, Insertion, Offer, Picture, require_point
from marotte.bodies.cartoon.poser import CartoonPoser
from marotte.document.names import unused_name
from marotte.document.show import Puppet
from marotte.edits.rig import RigEdit
from marotte.errors import require_known
from marotte.motion.rigs.rigging import Move, Step
from marotte.picture.art import BlankArt
from marotte.picture.drawing import Point
from marotte.picture.geometry import inverted, moved_point

Action = Literal[
    "reshape", "bend", "origin", "line", "gap", "symbol", "text", "replace", "show", "hide", "rest"
]
Part = TypeVar("Part", Element, Picture)

_TEXT_PX = 60.0


def _offering(part: Part, *offers: Offer) -> Part:
    return replace(part, offers=tuple(dict.fromkeys((*part.offers, *offers))))


class Act(RigEdit, frozen=True):
    """Adds an action to a step. A move or a last step that is not there yet is made."""

    move: str  # The move's name.
    step: int  # Counted from 0.
    action: Action  # Reshape drags a point, bend a limb and origin a picture. Line to text insert one.
    picture: str = ""  # For an action on a whole picture, or an insertion at its origin.
    element: int = ORIGIN  # The id of the element that it acts on, or inserts after.
    grab: Point = (0.0, 0.0)  # Where the drag began, for a whole picture.
    to: Point = (0.0, 0.0)  # Where the drag ended.
    shows: str = ""  # The symbol or the text to insert, or to replace with.
    color: str = INK  # Of an inserted line or text.
    width: float = 6.0  # Of an inserted line, in pixels.

    def changed_puppet(self, puppet: Puppet) -> Puppet:
        require_point("to", (*self.to, *self.grab))
        steps = puppet.moves.get(self.move, Move()).steps
        if not 0 <= self.step <= len(steps):
            raise ValueError(f"'{self.move}' has no step {self.step + 1}")
        steps += (Step(steps[-1].duration_s, steps[-1].eased) if steps else Step(),) * (
            self.step == len(steps)
        )
        puppet = replace(puppet, moves=puppet.moves | {self.move: Move(steps)})
        body, step = _ActionBuilder(self, puppet).build(steps[self.step])
        move = Move((*steps[: self.step], step, *steps[self.step + 1 :]))
        return replace(puppet, body=body, moves=puppet.moves | {self.move: move})


class _ActionBuilder:
    def __init__(self, act: Act, puppet: Puppet) -> None:
        self._act, self._puppet, self._body = act, puppet, cartoon_of(puppet)
        self._within = find_element(self._body, act.element)[0] if act.element else act.picture
        self._pose_body()

    def _pose_body(self) -> None:
        """Poses the body at the end of the step. Call it again once the body offers more channels."""
        self._poser = CartoonPoser(self._body, BlankArt())
        self._step_pose = pose_after_steps(
            replace(self._puppet, body=self._body), self._act.move, self._act.step + 1
        )
        self._pose = self._poser.pose(*self._step_pose)

    def build(self, step: Step) -> tuple[CartoonBody, Step]:
        match self._act.action:
            case "line" | "gap" | "symbol" | "text":
                step = replace(step, alter=(*step.alter, self._insert()))
            case "origin":
                shift = self._shift()
                names = f"{self._within}.origin.x", f"{self._within}.origin.y"
                nudges = {
                    n: round(step.nudge.get(n, 0) + by, 2)
                    for n, by in zip(names, (shift.real, -shift.imag), strict=True)
                }
                step = replace(step, nudge={name: by for name, by in (step.nudge | nudges).items() if by})
            case _:
                step = replace(step, set=step.set | self._values())
        return self._body, step

    def _values(self) -> dict[str, float]:
        match self._act.action:
            case "show" | "hide":
                self._offer_picture(self._within, "shown")
                return {f"{self._within}.shown": float(self._act.action == "show")}
            case "rest":
                earlier = self._puppet.moves[self._act.move].steps[: self._act.step + 1]
                return {
                    c.name: float(c.rest)
                    for c in self._puppet.channels()
                    if any(c.name in s.set for s in earlier)
                }
            case "replace":
                return self._replace()
            case "bend":
                return self._bend()
        return self._reshape()

    def _element(self) -> Element:
        if not self._act.element:
            raise ValueError("pick an element first")
        return find_element(self._body, self._act.element)[1]

    def _local(self, point: Point) -> complex:
        return moved_point(inverted(self._poser.transform(self._within, self._pose)), complex(*point))

    def _offer(self, element: Element, *offers: Offer) -> None:
        self._body = with_element(self._body, _offering(element, *offers))

    def _offer_picture(self, name: str, offer: Offer) -> None:
        picture = _offering(require_known("picture", name, self._body.pictures), offer)
        self._body = changed_body(self._body, pictures=self._body.pictures | {name: picture})

    def _shift(self) -> complex:
        self._offer_picture(self._within, "origin")
        parent = self._body.pictures[self._within].parent
        undo = inverted(self._poser.transform(parent, self._pose)) if parent else None
        to, grab = (complex(*point) for point in (self._act.to, self._act.grab))
        return moved_point(undo, to) - moved_point(undo, grab) if undo else to - grab

    def _reshape(self) -> dict[str, float]:
        element, geometry = self._element(), self._poser.chain(self._within).geometry
        label, by, points = element.label, complex(*element.by), geometry.points(self._pose.array).tolist()
        number, target = geometry.numbers[element.id], self._local(self._act.to)
        wanted = target - points[geometry.bases[number]] - self._pose.offset(label)
        if element.is_vector and element.pin is None and by and abs(wanted) <= LONGEST * abs(by):
            self._offer(element, "angle", "length")
            before = self._pose.get(f"{label}.angle", 0)
            turn = (degrees(cmath.phase(wanted / by)) - before + 180) % 360 - 180  # The short way round.
            angle = before + turn if abs(before + turn) <= 360 else (before + turn) % 360
            return {f"{label}.angle": round(angle, 2), f"{label}.length": round(abs(wanted / by), 4)}
        self._offer(element, "position")
        offset = self._pose.offset(label) + target - points[number]
        along = {f"{label}.x": offset.real, f"{label}.y": -offset.imag}
        return {name: round(min(max(px, -REACH_PX), REACH_PX), 2) for name, px in along.items()}

    def _bend(self) -> dict[str, float]:
        if self._act.element:
            bones = limb(self._poser, self._within, self._act.element)
            for bone in bones:
                self._offer(bone, "angle")
            names = [f"{bone.label}.angle" for bone in bones]
        else:
            self._offer_picture(self._within, "angle")
            names = [f"{name}.angle" for name in picture_limb(self._poser, self._within)]
        if not names:
            raise ValueError("no vector leads to this, so there is no limb to bend")
        self._pose_body()
        grip = CartoonGrip(
            self._within, self._act.element, 0j if self._act.element else self._local(self._act.grab), names
        )
        return grip.reach(self._poser, *self._step_pose, complex(*self._act.to))

    def _replace(self) -> dict[str, float]:
        element, shows = self._element(), self._act.shows
        if element.kind not in ("symbol", "text") or not shows:
            raise ValueError("pick a symbol or a text, and say what replaces it")
        if shows not in element.all_shown:
            element = replace(element, choices=(*element.choices, shows))
        if not element.choices:
            return {}
        self._offer(element, "which")
        return {f"{element.label}.which": float(element.all_shown.index(shows))}

    def _insert(self) -> str:
        """Adds an insertion that starts where earlier ones at that place end, and returns its name."""
        act, body = self._act, self._body
        require_known("picture", self._within, body.pictures)
        chain = self._poser.chain(self._within)
        number = chain.geometry.numbers[act.element]
        while number < len(chain.elements) and chain.elements[number].id < 0:
            number += 1
        is_spot = not number or chain.elements[number - 1].is_vector or chain.elements[number - 1].id < 0
        start = chain.geometry.points(self._pose.array)[number if is_spot else chain.geometry.spots[number]]
        element = Element(1, "gap", as_point(self._local(act.to) - start))
        match act.action:
            case "line":
                element = replace(element, kind="line", color=act.color, width=act.width)
            case "symbol":
                element = replace(element, kind="symbol", shows=act.shows)
            case "text":
                element = replace(element, kind="text", shows=act.shows, color=act.color, size=_TEXT_PX)
        name = unused_name(f"{act.move}-{act.action}", body.alterations)
        insertion = Insertion(self._within, act.element, element)
        self._body = changed_body(body, alterations=body.alterations | {name: insertion})
        return name
