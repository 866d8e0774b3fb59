"""Made-up photographs of children's drawings, each from a seed, with the joints that it was drawn from.

To write some for benchmarks/soft_bodies.py: python tests/cartoons/doodles.py FOLDER FIRST_SEED COUNT
"""

import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

SIZE_PX = 700, 860
CHOICES = {
    "body": ("box", "oval", "skirt", "tadpole", "stick"),
    "limbs": ("tube", "tube", "line"),
    "arms": ("out", "down", "up", "bent", "mixed", "sides", "hips"),
    "legs": ("apart", "apart", "together"),
    "hair": ("", "spikes", "big", "pigtails", "long", "hat"),
    "held": ("", "", "", "balloon", "wand"),
    "medium": ("marker", "crayon", "pencil", "paint"),
    "paper": ("plain", "plain", "ruled", "shadow"),
    "scenery": ("", "", "", "ground", "sun"),
    "outline": ("closed", "closed", "open"),
}
# Degrees out from hanging down, of the upper arm and of the forearm.
_LIFTS = {"out": (85, 95), "down": (40, 30), "up": (125, 145), "bent": (70, 150), "sides": (0, 0)}
_COLORS = "#e0507a", "#3f8fd8", "#79c257", "#f0a030", "#9a5fd0", "#8a5a30"


def doodle(seed, **chosen):
    """The photograph, its joints by the bone that starts there, and the figure's height in pixels."""
    random = np.random.default_rng(seed)
    style = {key: random.choice(options) for key, options in CHOICES.items()} | chosen
    pen = _Pen(random, style)
    joints, height_px = _figure(pen, style, random.uniform)
    return pen.photograph(), joints, height_px


def _figure(pen, style, between):
    body, is_line = style["body"], style["limbs"] == "line" or style["body"] == "stick"
    head_px = between(120, 160) if body == "tadpole" else between(48, 100)
    head, half = 350 + 1j * (150 + head_px), 0 if body == "stick" else between(45, 85)
    neck = head + 1j * head_px
    hips = neck - 20j if body == "tadpole" else neck + 1j * between(150, 220)
    floor, joints = min(hips.imag + between(150, 270), 810), {}
    arm_px, leg_px = (0, 0) if is_line else (between(12, 22), between(15, 27))
    skin, shirt, trousers, hair = "#f2c29b", *pen.random.choice(_COLORS, 3, replace=False)
    if style["hair"] == "big":
        pen.shape(_oval(head - 0.2j * head_px, 1.45 * head_px, 1.25 * head_px), hair)
    for side, sign in (("left", 1), ("right", -1)):
        is_together = style["legs"] == "together" and body != "stick"
        hip = hips + sign * (max(leg_px, 12) if is_together else max(0.55 * half, 1.4 * leg_px))
        ankle = complex(hip.real + sign * (0 if is_together else between(15, 80)), floor)
        pen.limb([hip - 12j * bool(half), ankle], leg_px, trousers)
        pen.shape(_oval(ankle + sign * 18 + 10j, 20 + 0.8 * leg_px, 14), hair)
        joints |= {f"{side}UpperLeg": hip, f"{side}LowerLeg": (hip + ankle) / 2, f"{side}Foot": ankle}
        if style["hair"] in ("pigtails", "long"):
            way = sign + 0.5j if style["hair"] == "pigtails" else 0.15 * sign + 1.3j
            root = head + head_px * (0.85 * sign - 0.4j)
            pen.limb([root, root + way * min(head_px, 70)], 16, hair)
    if body == "stick":
        pen.line([neck, hips])
    elif body == "oval":
        pen.shape(_oval((neck + hips) / 2 + 4j, 1.15 * half, (hips - neck).imag / 2 + 14), shirt)
    elif body != "tadpole":
        top, hem = (0.7 * half, 1.5 * half) if body == "skirt" else (half, half)
        pen.shape([neck - top, neck + top, hips + hem, hips - hem], shirt)
    for side, sign in (("left", 1), ("right", -1)):
        pose = pen.random.choice([*_LIFTS][:4]) if style["arms"] == "mixed" else style["arms"]
        if pose in ("sides", "hips") and (body in ("stick", "tadpole") or (is_line and pose == "sides")):
            pose = "down"
        wide = {"oval": 0.85 * half, "skirt": 0.8 * half}.get(body, half)
        shoulder = head + head_px * (0.95 * sign + 0.3j) if body == "tadpole" else neck + 32j + sign * wide
        bone_px = between(55, 80)
        if pose == "hips":
            wrist = hips - 45j + sign * ({"skirt": 1.3, "oval": 0.95}.get(body, 1) * half + 12)
            elbow = (shoulder + wrist) / 2 + sign * between(55, 75)
        else:
            lifts = np.array(_LIFTS[pose]) + (between(-14, 14) if pose != "sides" else 0)
            if pose == "sides":
                shoulder += sign * 0.8 * arm_px
                lifts += {"skirt": 17, "oval": 9}.get(body, 0)
            elbow, wrist = shoulder + (1j * bone_px * np.exp(-1j * sign * np.radians(lifts))).cumsum()
        way = (wrist - elbow) / abs(wrist - elbow)
        if style["held"] and sign > 0 and pose not in ("sides", "hips"):
            grip, end = wrist + 12 * way, wrist + 12 * way + 25 - 120j
            pen.line([grip, end])
            pen.shape(_oval(end - 20j, *((32, 38) if style["held"] == "balloon" else (13, 22))), shirt)
        pen.limb([shoulder, elbow, wrist], arm_px, skin)
        if is_line and between(0, 1) < 0.6:
            for finger in (-0.8, 0, 0.8):
                pen.line([wrist, wrist + 30 * way * np.exp(1j * finger)])
        else:
            pen.shape(_oval(wrist + 12 * way, *[max(1.15 * arm_px, 14)] * 2), skin)
        joints |= {f"{side}UpperArm": shoulder, f"{side}LowerArm": elbow, f"{side}Hand": wrist}
    _head(pen, style, head, head_px, skin, hair)
    if style["scenery"] == "ground":
        pen.line([complex(30, floor + 24), complex(670, floor + 24)])
    elif style["scenery"] == "sun":
        pen.shape(_oval(80 + 80j, 42, 42), "#f0d030")
    return joints, floor + 24 - (head.imag - head_px)


def _head(pen, style, head, radius_px, skin, hair):
    pen.shape(_oval(head, radius_px, radius_px + 4), skin)
    for sign in (-1, 1):
        pen.shape(_oval(head + radius_px * (0.35 * sign - 0.2j), 5, 7), pen.ink)
    pen.line(_oval(head + 0.1j * radius_px, 0.5 * radius_px, 0.45 * radius_px)[2:11])
    if style["hair"] == "spikes":
        for way in np.exp(-1j * np.linspace(0.7, 2.4, 7)):
            pen.line([head + way * radius_px, head + way * (radius_px + 45)])
    elif style["hair"] == "hat":
        brim = head - 0.75j * radius_px
        pen.shape([brim - 0.6 * radius_px, brim - 120j, brim + 0.6 * radius_px], hair)
        pen.shape(_oval(brim, 1.3 * radius_px, 11), hair)


def _oval(centre, across_px, down_px):
    turns = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    return centre + across_px * np.cos(turns) + 1j * down_px * np.sin(turns)


class _Pen:
    """A point is x + yj. Every mark wobbles by the same smooth field, so marks that meet stay together."""

    def __init__(self, random, style):
        self.random, self._style = random, style
        widths_px = {"marker": 8, "crayon": 5, "pencil": 2, "paint": 0}
        self.ink = "#606068" if style["medium"] == "pencil" else random.choice(["#26222e", "#403090"])
        self._width_px, self._phases = widths_px[style["medium"]], random.uniform(0, 7, 2)
        self._sheet = Image.new("RGB", SIZE_PX, "white")
        self._draw = ImageDraw.Draw(self._sheet)

    def _traced(self, points):
        at = np.concatenate([np.linspace(a, b, int(abs(b - a) / 6) + 2) for a, b in pairwise(points)])
        at += 4 * np.sin(at.imag / 37 + self._phases[0]) + 4j * np.sin(at.real / 43 + self._phases[1])
        return [(point.real, point.imag) for point in at]

    def line(self, points):
        self._draw.line(self._traced(points), self.ink, self._width_px or 9, "curve")

    def shape(self, points, color):
        rim = self._traced([*points, points[0]])
        self._draw.polygon(rim, color if self._style["medium"] in ("crayon", "paint") else "white")
        if self._style["outline"] == "open" and len(rim) > 80:
            rim = np.roll(rim, self.random.integers(len(rim)), axis=0)[4:].ravel().tolist()
        if self._width_px:
            self._draw.line(rim, self.ink, self._width_px, "curve")

    def limb(self, points, half_px, color):
        if not half_px:
            return self.line(points)
        ways = np.gradient(points)
        aside = 1j * half_px * ways / np.abs(ways)
        return self.shape([*(points + aside), *(points - aside)[::-1]], color)

    def photograph(self):
        (width, height), style = SIZE_PX, self._style
        dark = 1 - np.asarray(self._sheet.filter(ImageFilter.GaussianBlur(0.7))) / 255
        if style["medium"] in ("crayon", "pencil"):
            grain = ndimage.gaussian_filter(self.random.normal(size=(height, width)), (2.5, 0.8))
            dark *= (0.8 + 0.22 * grain / grain.std()).clip(0.15, 1)[..., None]
        y, x = np.mgrid[:height, :width]
        light = (0.92 - 0.2 * y / height)[..., None] * (1, 0.96, 0.88)
        if style["paper"] == "ruled":
            light[(y + self.random.uniform(-0.03, 0.03) * x) % 34 < 2] *= 0.66, 0.76, 0.92
            light[np.abs(x - 60) < 1] *= 0.95, 0.6, 0.6
        elif style["paper"] == "shadow":
            light *= 1 - 0.3 / (1 + np.exp((self.random.uniform(600, 1000) - x - y) / 12))[..., None]
        levels = 255 * (1 - dark) * light + self.random.normal(0, 2, dark.shape)
        return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


def _save(folder, seed):
    """In AnimatedDrawings' form."""
    names = {
        "UpperArm": "shoulder",
        "LowerArm": "elbow",
        "Hand": "hand",
        "UpperLeg": "hip",
        "LowerLeg": "knee",
        "Foot": "foot",
    }
    image, joints, height_px = doodle(seed)
    image.save(folder / f"{seed}.png")
    entries = [
        f"- loc:\n  - {at.real:.0f}\n  - {at.imag:.0f}\n  name: {side}_{name}\n"
        for side in ("left", "right")
        for bone, name in names.items()
        for at in [joints[side + bone]]
    ]
    (folder / f"{seed}.yaml").write_text(f"height: {height_px:.0f}\nskeleton:\n{''.join(entries)}", "utf-8")


if __name__ == "__main__":
    (folder := Path(sys.argv[1])).mkdir(exist_ok=True)
    for number in range(int(sys.argv[3])):
        _save(folder, int(sys.argv[2]) + number)
