"""Edits that light a world."""

from dataclasses import replace
from typing import Literal, NamedTuple

from marotte.document.names import unused_name
from marotte.document.show import Puppet, Show
from marotte.document.stock import stock_puppet
from marotte.document.world import WorldPlace
from marotte.edits.cast import find_puppet, with_puppet_unplaced
from marotte.edits.shots import with_shot
from marotte.edits.world.places import WorldEdit
from marotte.edits.world.standing import with_world, with_world_place
from marotte.errors import require_known
from marotte.kinds.forms import SettingValue
from marotte.picture.world import LightKind
from marotte.stage.camera import corners_of, vector

PresetName = Literal["day", "dusk", "night", "theatre"]


class _Lamp(NamedTuple):
    type: LightKind
    color: str
    level: float
    turn: float = 0.0
    down: float = 0.0  # Degrees below the level that it shines.
    shadows: bool = False


class _Preset(NamedTuple):
    key: _Lamp
    back: _Lamp
    sky: _Lamp
    backdrop: str
    floor: str
    haze_m: float


_PRESETS: dict[PresetName, _Preset] = {
    "day": _Preset(
        _Lamp("sun", "#fff3dd", 0.85, 142, 46, True), _Lamp("sun", "#cfe2ff", 0.25, -50, 22),
        _Lamp("ambient", "#dde8ff", 0.55), "#b9dcf5", "#9dbf7e", 60,
    ),
    "dusk": _Preset(
        _Lamp("sun", "#ffc48c", 1.15, 116, 17, True), _Lamp("sun", "#ff9db4", 0.4, -40, 14),
        _Lamp("ambient", "#b4aee6", 0.5), "#e8a283", "#8a7f70", 30,
    ),
    "night": _Preset(
        _Lamp("sun", "#b6ccff", 0.5, -140, 42, True), _Lamp("sun", "#8fb4ff", 0.6, 28, 24),
        _Lamp("ambient", "#8f9ce0", 0.3), "#141a33", "#4b5468", 14,
    ),
    "theatre": _Preset(
        _Lamp("spot", "#fff0d2", 2.6, 160, 42, True), _Lamp("sun", "#9db8ff", 0.45, -24, 38),
        _Lamp("ambient", "#d8ccea", 0.24), "#17121f", "#8a6647", 9,
    ),
}  # fmt: skip
_SPOT_AT, _SPOT_SETTINGS = (-1.8, 5.6, 5.0), {"reach_m": 30.0, "cone": 48.0}
_GLOW_REACH_M = 5.0


def _light(**settings: SettingValue) -> Puppet:
    stock = stock_puppet("light")
    return replace(stock, body=stock.body.with_settings(settings))


class LightWorld(WorldEdit, frozen=True):
    """Sets the world's lights `key`, `back` and `sky`, its floor, its haze and its shots' backdrops."""

    preset: PresetName  # Other lights stay as they are, and so do the keys on these.

    def changed_show(self, show: Show, world: str) -> Show:
        preset = _PRESETS[self.preset]
        for number, role in enumerate(("key", "back", "sky")):
            lamp, here = preset[number], show.stage.worlds[world].places
            assert isinstance(lamp, _Lamp)
            own = (
                n
                for n in here
                if n.partition("-")[0] == role and n in show.puppets and show.puppets[n].body.is_light
            )
            name = next(own, None) or unused_name(role, show.puppets)
            settings = _SPOT_SETTINGS if lamp.type == "spot" else {}
            body = _light(
                type=lamp.type, color=lamp.color, level=lamp.level, shadows=lamp.shadows, **settings
            ).body
            show = with_puppet_unplaced(
                show, name, replace(show.puppets.get(name, Puppet(body=body)), body=body)
            )
            at = _SPOT_AT if lamp.type == "spot" else (1.5 * number - 1.5, 4.0, 0.0)
            show = with_world_place(show, world, name, WorldPlace(at, lamp.turn, (lamp.down, 0)))
        for name, shot in show.stage.all_shots().items():
            if shot.world == world:
                show = with_shot(show, name, replace(shot, backdrop=preset.backdrop))
        return with_world(
            show, world, replace(show.stage.worlds[world], floor=preset.floor, haze_m=preset.haze_m)
        )


class AddLight(WorldEdit, frozen=True):
    type: LightKind = "point"  # A sun is far away, and ambient light comes from all round.
    name: str = ""  # By default its type, with a number if that is taken.
    on: str = ""  # A prop that it shines from the middle of, and moves with.

    def changed_show(self, show: Show, world: str) -> Show:
        name = unused_name(self.name or (f"{self.on}-light" if self.on else self.type), show.puppets)
        level = {"point": 2.0, "spot": 2.5, "sun": 0.7, "ambient": 0.4}[self.type]
        light = _light(type=self.type, level=level, reach_m=_GLOW_REACH_M if self.type == "point" else 15.0)
        show = with_puppet_unplaced(show, name, light)
        if not self.on:
            return with_world_place(show, world, name)
        place = require_known("puppet in this world", self.on, show.stage.worlds[world].places)
        middle = corners_of(find_puppet(show, self.on).body, WorldPlace(scale=place.scale)).mean(axis=0)
        return with_world_place(show, world, name, WorldPlace(vector(middle, 3), parent=self.on))
