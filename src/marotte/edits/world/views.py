"""Edits to how a shot sees its world."""

from dataclasses import replace

from marotte.document.show import Show
from marotte.document.stage import Framing
from marotte.edits.base import changed
from marotte.edits.cast import find_puppet
from marotte.edits.shots import find_shot, with_shot
from marotte.edits.world.blocking import blocking_at
from marotte.edits.world.places import WorldEdit
from marotte.errors import require_known
from marotte.picture.scene import Vector
from marotte.stage.framing import ShotSize, framed_view, usual_view


class AimShot(WorldEdit, frozen=True):
    """Sets a shot's camera in its world. What is left out stays as it is."""

    target: Vector | None = None  # What it looks at, in metres. With `follow`, from that puppet's head.
    distance_m: float | None = None  # From the target.
    orbit: float | None = None  # Degrees round the target, to the right.
    elevation: float | None = None  # Degrees above the target.
    focal_mm: float | None = None  # From 8 to 600. More is a narrower view.
    follow: str | None = None  # A puppet that it keeps in frame, or "" for none.

    def changed_show(self, show: Show, world: str) -> Show:
        name = self.shot_name(show, self.shot)
        shot = find_shot(show, name)
        view = shot.view or usual_view(show, world)
        if self.follow:
            require_known("puppet in this world", self.follow, show.stage.worlds[world].places)
        if self.follow is not None and bool(self.follow) != bool(
            view.follow
        ):  # `target` changes its meaning.
            view = replace(view, target=(0.0, 0.0, 0.0) if self.follow else usual_view(show, world).target)
        view = changed(view, target=self.target, distance_m=self.distance_m, orbit=self.orbit)
        view = changed(view, elevation=self.elevation, focal_mm=self.focal_mm, follow=self.follow)
        return with_shot(show, name, replace(shot, view=view))


class FrameCast(WorldEdit, frozen=True):
    """Frames the cast. A close-up and a medium shot follow their puppet, and the others hold still."""

    size: ShotSize  # How much is seen.
    puppets: tuple[str, ...] = ()  # Who is framed. By default, the world's characters.

    def changed_show(self, show: Show, world: str) -> Show:
        name, places = self.shot_name(show, self.shot), show.stage.worlds[world].places
        for puppet in self.puppets:
            find_puppet(show, puppet)
            require_known("puppet in this world", puppet, places)
        shot, first_s = (
            find_shot(show, name),
            min((c.time_s for c in show.timeline.cuts if c.shot == name), default=0),
        )
        blocking = {
            each: blocking_at(show, each, first_s if self.at_s is None else self.at_s) for each in places
        }
        like = shot.view or usual_view(show, world)
        view = framed_view(show, show.stage.worlds[world], self.size, self.puppets, like, blocking)
        return with_shot(show, name, replace(shot, view=view, camera=Framing()))
