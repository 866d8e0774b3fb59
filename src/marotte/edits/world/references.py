"""Keeps the stage and the timeline's directions in step when a puppet goes or is renamed."""

from dataclasses import replace
from typing import TypeVar

from marotte.document.show import Show
from marotte.document.world import World
from marotte.edits.shots import with_shot
from marotte.stage.camera import vector
from marotte.stage.cast_member import STILL
from marotte.stage.framing import usual_view
from marotte.stage.matrices import moved_point
from marotte.stage.staging import standing

Value = TypeVar("Value")


def without_puppet(world: World, name: str) -> World:
    """What moved with it stays where it is."""
    if name not in world.places:
        return world
    gone, places = world.places[name], {other: p for other, p in world.places.items() if other != name}
    for other, place in places.items():
        if place.parent == name:
            at = vector(moved_point(standing(gone, STILL), place.at), 4)
            places[other] = replace(place, at=at, turn=place.turn + gone.turn, parent=gone.parent)
    return replace(world, places=places)


def with_stage_name_as(show: Show, old: str, new: str) -> Show:
    """Each place, follow, hold and look that names a puppet names `new`. With "" they go."""

    def named(name: str) -> str:
        return new if name == old else name

    def keyed(values: dict[str, Value]) -> dict[str, Value]:
        return {named(name): value for name, value in values.items() if named(name)}

    for name, shot in show.stage.all_shots().items():
        view = shot.view
        if view and view.follow == old:
            view = replace(view, follow=new) if new else usual_view(show, shot.world) if shot.world else None
        show = with_shot(show, name, replace(shot, places=keyed(shot.places), view=view))
    worlds = {}
    for name, world in show.stage.worlds.items():
        places = keyed((world if new else without_puppet(world, old)).places)
        worlds[name] = replace(
            world, places={n: replace(p, parent=named(p.parent)) for n, p in places.items()}
        )
    timeline = show.timeline
    holds = (replace(h, prop=named(h.prop), by=named(h.by)) for h in timeline.holds if named(h.prop))
    eyelines = (
        replace(k, puppet=named(k.puppet), at=named(k.at)) for k in timeline.eyelines if named(k.puppet)
    )
    timeline = replace(timeline, holds=tuple(holds), eyelines=tuple(eyelines))
    return replace(show, stage=replace(show.stage, worlds=worlds), timeline=timeline)
