"""A VRM's expressions: how they overrule one another, and what they do to morphs and materials."""

from collections import defaultdict

import numpy as np

from marotte.bodies.facial.shapes import BLINKS, LOOKS, VOWELS
from marotte.formats.gltf.materials import to_linear, to_srgb, vector_of
from marotte.formats.gltf.reading import Gltf
from marotte.motion.channel import Floats
from marotte.picture.scene import Material, Tint


class ExpressionRules:
    def __init__(self, gltf: Gltf) -> None:
        self.names, self._materials = [*gltf.avatar.expressions], gltf.materials
        self._own = own = [*gltf.avatar.expressions.values()]
        self._is_binary = np.array([each.is_binary for each in own], bool)
        rules = np.array([(e.override_blink, e.override_look_at, e.override_mouth) for e in own]).reshape(
            -1, 3
        )
        self._groups = np.array([[n in group for group in (BLINKS, LOOKS, VOWELS)] for n in self.names], bool)
        self._groups = self._groups.reshape(-1, 3)
        # None overrules its own group.
        self._blocks, self._blends = (np.isin(rules, [rule]) & ~self._groups for rule in ("block", "blend"))
        self.shares = np.zeros((len(own), len(gltf.morphs.names)))  # Of each morph.
        for row, name in zip(self.shares, self.names, strict=True):
            row[[*gltf.morphs.of_expressions[name]]] = [*gltf.morphs.of_expressions[name].values()]

    def effective_weights(self, asked: Floats) -> Floats:
        """The expressions' weights after binary rounding and overrides."""
        weights = np.where(self._is_binary, asked > 0.5, asked.clip(0, 1))
        overruled = self._groups @ (weights @ self._blends + (weights > 0) @ self._blocks).clip(0, 1)
        return np.asarray(weights * np.where(self._is_binary, overruled == 0, 1 - overruled))

    def tints(self, weights: Floats) -> dict[Material, Tint]:
        changes = defaultdict[Material, Floats](lambda: np.zeros(11))
        for number in np.flatnonzero(weights).tolist():
            for color in self._own[number].material_color_binds:
                part = {"color": slice(0, 4), "emissionColor": slice(4, 7)}.get(color.type)
                if part and (material := self._materials.get(color.material)):
                    wanted = color.target_value[: part.stop - part.start]
                    changes[material][part] += weights[number] * (wanted - _numbers(material)[part])
            for uv in self._own[number].texture_transform_binds:
                if material := self._materials.get(uv.material):
                    changes[material][7:] += weights[number] * (
                        (*uv.scale, *uv.offset) - _numbers(material)[7:]
                    )
        return {
            material: _tint(material, _numbers(material) + change) for material, change in changes.items()
        }


def _numbers(material: Material) -> Floats:
    """The material's blendable values: linear colour, opacity, linear emission, and UV scale and offset."""
    wide, _, _, high, *offset = material.uv_transform
    return np.array(
        [*to_linear(material.color), material.opacity, *to_linear(material.emissive), wide, high, *offset]
    )


def _tint(material: Material, numbers: Floats) -> Tint:
    wide, high, *offset = numbers[7:].tolist()
    opacity = float(numbers[3].clip(0, 1)) if material.clearness != "none" else 1.0
    moved = wide, *material.uv_transform[1:3], high, *offset
    return Tint(vector_of(to_srgb(numbers[:3])), opacity, vector_of(to_srgb(numbers[4:7])), moved)
