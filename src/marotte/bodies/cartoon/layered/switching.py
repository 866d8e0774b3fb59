"""Which layers one frame hides: the other mouths, views and options, and either the eyes or their blinks."""

from collections import defaultdict
from collections.abc import Mapping

from marotte.bodies.cartoon.body import CartoonBody
from marotte.bodies.cartoon.layered.acting import LayerFeature
from marotte.bodies.cartoon.layered.cues import VIEW_YAWS, mouth_cue, view_cue
from marotte.bodies.cartoon.marks import CartoonPose
from marotte.bodies.cartoon.parts import Picture


class LayerSwitches:
    def __init__(self, body: CartoonBody, features: Mapping[str, LayerFeature]) -> None:
        pictures = body.pictures
        self._within = _families(pictures, ("parent", "group"))
        self._toggled = {name: p.hidden for name, p in pictures.items() if p.hidden or "shown" in p.offers}
        self._options = {
            name: (f"{p.choice}.which", body.choices[p.choice].index(p.option))
            for name, p in pictures.items()
            if p.choice
        }
        self._views = {name: p.cue for name, p in pictures.items() if p.cue in VIEW_YAWS}
        self._mouths = {name: p.cue for name, p in pictures.items() if p.cue and p.cue not in VIEW_YAWS}
        hanging = _families(pictures, ("parent",))
        self._blinks = {
            name: (feature, {part for eye in feature.covers for part in hanging[eye]} - self._within[name])
            for name, feature in features.items()
            if feature.role == "blink"
        }
        self._last: tuple[CartoonPose | None, set[str]] = None, set()

    def hidden(self, pose: CartoonPose) -> set[str]:
        if pose is not self._last[0]:
            self._last = pose, self._hidden(pose)
        return self._last[1]

    def _hidden(self, pose: CartoonPose) -> set[str]:
        hidden: set[str] = set()

        def hide(*names: str) -> None:
            hidden.update(*map(self._within.__getitem__, names))

        hide(
            *(
                name
                for name, is_hidden in self._toggled.items()
                if pose.get(f"{name}.shown", not is_hidden) < 0.5
            )
        )
        hide(*(name for name, (channel, number) in self._options.items() if round(pose[channel]) != number))
        if views := {name: cue for name, cue in self._views.items() if name not in hidden}:
            view = view_cue(pose["headYaw"], {*views.values()})
            hide(*(name for name, cue in views.items() if cue != view))
        if mouths := {name: cue for name, cue in self._mouths.items() if name not in hidden}:
            mouth = mouth_cue(pose.shapes(), {*mouths.values()})
            hide(*(name for name, cue in mouths.items() if cue != mouth))
        for name, (blink, open_eyes) in self._blinks.items():
            if name not in hidden:
                hidden.update(open_eyes if blink.is_shut(pose.shapes()) else self._within[name])
        return hidden


def _families(pictures: Mapping[str, Picture], links: tuple[str, ...]) -> dict[str, set[str]]:
    """For each picture, itself and all that reach it through these fields."""
    families = defaultdict[str, set[str]](set)
    for name in pictures:
        waiting = [name]
        while waiting:
            if (outer := waiting.pop()) and name not in families[outer]:
                families[outer].add(name)
                waiting += (getattr(pictures[outer], link) for link in links)
    return families
