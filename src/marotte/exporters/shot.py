"""Exports a whole shot of a world: all that stands in it, its camera and its lights."""

from dataclasses import replace

from marotte.document.assets import LibraryArt
from marotte.document.timeline import Cut
from marotte.errors import MarotteError
from marotte.exporters.base import ExportJob
from marotte.exporters.solid import MAX_NODE_FRAMES, tell_terms
from marotte.formats.gltf.shot_writing import MemberMotion, ShotMotion, write_shot
from marotte.picture.drawing import Drawing, Group
from marotte.picture.scene import Scene
from marotte.picture.world import WorldView
from marotte.picture.world_members import members_of
from marotte.playback.clips import mixdown
from marotte.stage.cast_member import view_in
from marotte.stage.composition import Composition


def export_shot(job: ExportJob) -> list[str]:
    """The shot that shows at the start, with no cuts. Returns notes for the user."""
    show, size_px = job.opened.show, (job.opened.show.stage.width_px, job.opened.show.stage.height_px)
    name = show.timeline.shot_at(job.sampling.start_s)
    if not (world := show.stage.all_shots()[name].world):
        raise MarotteError(f"{job.path}: the shot '{name}' sees no world. Export one puppet, with --puppet.")
    for puppet in show.stage.worlds[world].places.keys() & show.puppets.keys():
        tell_terms(job, puppet)
    uncut = replace(show, timeline=replace(show.timeline, cuts=(Cut(0.0, name),), titles=()))
    composition = Composition(uncut, job.opened.rig, LibraryArt(job.opened.library), *size_px)
    log = mixdown(job.opened).altered(job.sampling.start_s) if job.opened.rig.alterations else b""
    shot, left_out = ShotMotion(size_px[0] / size_px[1]), dict[str, None]()
    for times_s, frames in job.blocks():
        for time_s, frame in zip(times_s.tolist(), frames, strict=True):
            moment = composition.moment(frame, log, time_s)
            assert moment.world
            shot.cameras.append(moment.world.camera)
            shot.heights_m.append(size_px[1] / moment.world.transform[3])
            left_out |= dict.fromkeys(moment.layers)
            seen, cast = _world_in(moment.drawing), moment.world.cast
            names = [puppet for puppet, staged in cast.items() if staged.member.body.is_light]
            for number, light in enumerate(seen.lights):
                shot.lights.setdefault(names[number] if names else f"light {number + 1}", []).append(light)
            for puppet, staged in cast.items():
                if puppet in names:
                    continue
                if view := view_in(staged.member.drawn(staged.values, staged.altered)):
                    shot.members.setdefault(puppet, MemberMotion(view.scene)).add(view.scene, staged.matrix)
                else:
                    left_out[puppet] = None
            if len(shot.cameras) == 1:
                _require_room(job, shot)
    if seen.floor:
        floor = members_of(seen)[-1]
        assert isinstance(floor.content, Scene)
        shot.members.setdefault("the floor", MemberMotion(floor.content)).add(floor.content, floor.matrix)
    write_shot(job.path, name, shot, float(job.sampling.fps))
    notes = [f"It has the shot '{name}'. Ambient light, haze, the backdrop and fading are left out."]
    return notes + [f"So are the cards and the flat layers: {', '.join(left_out)}."] * bool(left_out)


def _world_in(drawing: Drawing) -> WorldView:
    groups = (group for group in drawing.root.children if isinstance(group, Group))
    return next(node for group in groups for node in group.children if isinstance(node, WorldView))


def _require_room(job: ExportJob, shot: ShotMotion) -> None:
    nodes = sum(len(member.first.model.nodes) for member in shot.members.values())
    if nodes * job.sampling.count > MAX_NODE_FRAMES:
        raise MarotteError(
            f"{job.path}: {job.sampling.count:,} frames of this shot are too many for one file. Lower --fps, "
            f"or use --start and --end, for at most {MAX_NODE_FRAMES // nodes:,}."
        )
