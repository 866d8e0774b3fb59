"""What was recognised in a model, in words."""

from marotte.bodies.facial.shapes import BLINKS, FEELINGS, VISEMES, VOWELS
from marotte.bodies.humanoid.bones import lacking
from marotte.bodies.model.body import ModelBody
from marotte.formats.faces.arkit import ARKIT_SHAPES


def summary_of(body: ModelBody) -> list[str]:
    found = (
        [f"a humanoid of {len(body.bones)} bones"] if body.humanoid else ["a head"] * ("head" in body.bones)
    )
    groups = {
        "ARKit shapes": ARKIT_SHAPES,
        "mouths": (*VOWELS, *VISEMES),
        "feelings": FEELINGS,
        "blinks": BLINKS,
    }
    for what, shapes in groups.items():
        if count := sum(shape in body.shapes for shape in shapes):
            found.append(f"{count} {what.removesuffix('s') if count == 1 else what}")
    if springs := sum(bool(joint.spring) for joint in body.joints.values()):
        found.append(f"{springs} spring bone{'s' * (springs > 1)}")
    notes = [f"Recognised: {', '.join(found)}."] * bool(found)
    if (
        body.has_face
        and "jaw" not in body.bones
        and body.shapes.keys().isdisjoint(("jawOpen", *VOWELS, *VISEMES))
    ):
        notes.append("No mouth was found, so speech will only move its head.")
    if 0 < len(lost := lacking(body.bones)) <= 4:
        notes.append(f"To be a humanoid it needs {', '.join(lost)}, which you can map in Build.")
    return notes
