"""Says what an edit took away besides the thing that it removed."""

from marotte.bodies.skeleton.body import SkeletonBody
from marotte.show.document import Puppet, Show


def losses(before: Show, after: Show) -> str:
    """A few sentences for the user, or "" if nothing else went."""
    sentences = []
    for name, puppet in after.puppets.items():
        if (old := before.puppets.get(name, puppet)) is not puppet and (parts := stripped_parts(old, puppet)):
            sentences.append(f"That took animation out of: {', '.join(parts)}.")
    if count := _clips_lost(before, after):
        sentences.append(f"{count} clip{'s' * (count > 1)} went with it.")
    if before.puppets.keys() - after.puppets.keys():
        scripts = [name for name, text in after.scripts.items() if text != before.scripts.get(name)]
        sentences += [f"Its lines in {', '.join(scripts)} are now waits."] if scripts else []
    return " ".join([*sentences, "Undo brings it all back."]) if sentences else ""


def _clips_lost(before: Show, after: Show) -> int:
    """With a script or a puppet, or as the lip sync of a sound."""
    kept = {clip.id for _, clip in after.timeline.clips()}
    gone = {c.id: c for _, c in before.timeline.clips() if c.id not in kept and not c.is_trimmed_away}
    if before.scripts.keys() - after.scripts.keys() or before.puppets.keys() - after.puppets.keys():
        return len(gone)
    return sum(clip.follows in gone for clip in gone.values())


def stripped_parts(before: Puppet, after: Puppet) -> list[str]:
    """The moves and poses that used a channel, a pose or a move which has gone, and how much else did."""
    channels = {c.name for c in before.channels()} - {c.name for c in after.channels()} - after.aliases.keys()
    alterations, moves = _alterations(before) - _alterations(after), before.moves.keys() - after.moves.keys()
    is_renaming = len(before.poses) == len(after.poses)
    poses = set() if is_renaming else before.poses.keys() - after.poses.keys()
    names = [
        name
        for name, move in before.moves.items()
        for step in move.steps
        if channels & {*step.set, *step.nudge} or alterations & {*step.alter} or moves & {*step.fire}
    ]
    names += (name for name, pose in before.poses.items() if channels & pose.keys())
    counts = {
        "mixes": sum(
            bool(channels & {mix.source, mix.target, mix.source_y, mix.scale_by})
            or bool(poses & {mix.pose, *(placed.pose for placed in mix.poses)})
            for mix in before.mixes
        ),
        "bindings": sum(binding.channel in channels or binding.move in moves for binding in before.bindings),
        "behaviours": sum(not channels.isdisjoint(behaviour.channels) for behaviour in before.behaviours),
    }
    return [*dict.fromkeys(names), *(f"{count} of its {kind}" for kind, count in counts.items() if count)]


def _alterations(puppet: Puppet) -> set[str]:
    return set(puppet.body.alterations) if isinstance(puppet.body, SkeletonBody) else set()
