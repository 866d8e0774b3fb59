"""What all edits to a cartoon share."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec import structs

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.parts import ORIGIN, Element, Insertion, Picture, Role
from marotte.document.show import Puppet
from marotte.edits.bodies import with_body
from marotte.edits.rig import RigEdit
from marotte.errors import MarotteError, require_known
from marotte.motion.rigs.rigging import Behaviour, Binding, Physics

# The last of these in a name says what it is, so a "head eye" is an eye and an "eye brow" is a brow.
_ROLE_WORDS: dict[str, Role] = {
    "head": "head", "eye": "eye", "eyeball": "eye", "lash": "eye", "eyelash": "eye", "pupil": "pupil",
    "iris": "pupil", "brow": "brow", "eyebrow": "brow", "mouth": "mouth", "lip": "mouth", "jaw": "jaw",
    "chin": "jaw", "arm": "arm", "forearm": "arm", "hand": "arm", "wing": "arm",
}  # fmt: skip
_ARM_KEYS = ("key:KeyU", "key:KeyO")  # For the arm on the audience's left, and on their right.


def role_of(name: str) -> Role:
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    stems = (stem for word in words for stem in (word, word.removesuffix("s"), word.removesuffix("es")))
    role: Role = next((_ROLE_WORDS[stem] for stem in reversed([*stems]) if stem in _ROLE_WORDS), "")
    return "lip" if role == "mouth" and {"lower", "bottom"} & set(words) else role


def with_role(picture: Picture, role: Role) -> Picture:
    turns = role == "arm" and "angle" not in picture.offers
    return replace(picture, role=role, offers=(*picture.offers, "angle") if turns else picture.offers)


def cartoon_of(puppet: Puppet) -> CartoonBody:
    if not isinstance(puppet.body, CartoonBody):
        raise MarotteError("That puppet is not a cartoon. Add one to the cast to draw it.")
    return puppet.body


def changed_body(body: CartoonBody, **changes: Any) -> CartoonBody:
    """A checked copy with these fields changed. `order` is set from the order of `pictures`."""
    fields = structs.asdict(body) | changes
    fields["order"] = tuple(fields["pictures"]) if len(fields["pictures"]) > 1 else ()
    changed = CartoonBody(**fields)
    if (last_id := next_id(body) - 1) >= next_id(changed):
        return structs.replace(changed, last_id=last_id)
    return changed


def chain_of(body: CartoonBody, name: str) -> tuple[Element, ...]:
    return require_known("picture or symbol", name, body.chains())


def find_element(body: CartoonBody, element_id: int) -> tuple[str, Element]:
    """The name of the element's picture or symbol, and the element."""
    for name, elements in body.chains().items():
        for element in elements:
            if element.id == element_id:
                return name, element
    raise MarotteError(f"There is no element {element_id} in the drawing. Someone may have erased it.")


def next_id(body: CartoonBody) -> int:
    return max(body.last_id, 0, *(element.id for element in body.elements())) + 1


def with_chain(body: CartoonBody, name: str, elements: tuple[Element, ...], **fields: object) -> CartoonBody:
    """Replaces a chain's elements. An insertion after a removed element moves to the one before that."""
    if name in body.symbols:
        return changed_body(body, **{"symbols": body.symbols | {name: elements}} | fields)
    kept, old_ids = (
        {ORIGIN, *(e.id for e in elements)},
        [ORIGIN, *(e.id for e in body.pictures[name].elements)],
    )

    def followed(insertion: Insertion) -> Insertion:
        earlier = old_ids[: old_ids.index(insertion.after) + 1] if insertion.picture == name else []
        return replace(insertion, after=next((n for n in reversed(earlier) if n in kept), insertion.after))

    changes = {
        "pictures": body.pictures | {name: replace(body.pictures[name], elements=elements)},
        "alterations": {key: followed(insertion) for key, insertion in body.alterations.items()},
    }
    return changed_body(body, **changes | fields)


def with_element(body: CartoonBody, element: Element) -> CartoonBody:
    name, _ = find_element(body, element.id)
    return with_chain(body, name, tuple(element if e.id == element.id else e for e in chain_of(body, name)))


def with_cartoon_body(puppet: Puppet, body: CartoonBody, renamed: Mapping[str, str] | None = None) -> Puppet:
    """As `with_body`, and rigs each new arm. `renamed` maps a part's old name to its new one."""
    old, puppet = cartoon_of(puppet), with_body(puppet, body, renamed or {})
    were_arms = {(renamed or {}).get(name, name) for name, p in old.pictures.items() if p.role == "arm"}
    for name, picture in body.pictures.items():
        if picture.role == "arm" and name not in were_arms and "angle" in picture.offers:
            puppet = _with_arm_rig(puppet, body, name)
    return puppet


def _with_arm_rig(puppet: Puppet, body: CartoonBody, name: str) -> Puppet:
    """Gives an arm a spring, a sway behaviour and a key that lifts it outwards."""
    picture, channel = body.pictures[name], f"{name}.angle"
    if any(channel in behaviour.channels for behaviour in puppet.behaviours):
        return puppet
    is_right = picture.origin[0] + picture.pivot[0] > (body.sheet[0] + body.sheet[2]) / 2
    return replace(
        puppet,
        physics={channel: Physics(spring_hz=2.5, damping=0.6)} | puppet.physics,
        bindings=(*puppet.bindings, Binding(_ARM_KEYS[is_right], channel, invert=is_right, amount=0.17)),
        behaviours=(
            *puppet.behaviours,
            Behaviour("sway", (channel,), amount=0.01, seed=len(puppet.behaviours)),
        ),
    )


class CartoonEdit(RigEdit, frozen=True):
    def changed_puppet(self, puppet: Puppet) -> Puppet:
        return with_cartoon_body(
            puppet, self.edited_body(cartoon_of(puppet)), self.renamed(cartoon_of(puppet))
        )

    def edited_body(self, body: CartoonBody) -> CartoonBody:
        raise NotImplementedError

    def renamed(self, body: CartoonBody) -> Mapping[str, str]:
        return {}
