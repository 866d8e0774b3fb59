"""Writes a 3D puppet for other programs: its performance, or its pose at one moment."""

from collections.abc import Iterable
from pathlib import Path

from marotte.bodies.model.body import ModelBody
from marotte.bodies.model.exporting import joints_of, performance_of
from marotte.bodies.model.poser import ModelPoser
from marotte.bodies.skeleton.poser import SkeletonPoser
from marotte.document.assets import LibraryArt
from marotte.document.folder import OpenShow
from marotte.document.show import SolidBody
from marotte.errors import MarotteError
from marotte.formats.bvh.writing import write_bvh
from marotte.formats.gltf.performing import write_performed
from marotte.formats.gltf.source import Source
from marotte.formats.gltf.writing import write_glb
from marotte.formats.obj import write_obj
from marotte.formats.stl import write_stl
from marotte.motion.armature import padded
from marotte.motion.channel import Floats, Samples
from marotte.playback.bake import Sampling
from marotte.playback.clips import mixdown
from marotte.stage.composition import alterations_of, poser_of

MAX_NODE_FRAMES = 20_000_000  # All are held in memory, at 40 bytes each.


def export_model(
    opened: OpenShow,
    path: Path,
    puppet: str | None,
    sampling: Sampling,
    blocks: Iterable[tuple[Floats, Samples]],
) -> list[str]:
    """`blocks` are those of `bake_at`. Returns notes for the user."""
    ending, (name, body) = path.suffix.casefold(), _chosen(opened, path, puppet)
    poser = poser_of(body, LibraryArt(opened.library))
    assert isinstance(poser, SkeletonPoser | ModelPoser)
    first, last = _alterations(opened, name, sampling)
    model, columns = (
        poser.scene(poser.rest, first).model,
        [opened.rig.index[f"{name}.{a}"] for a in poser.index],
    )
    if ending == ".bvh" and isinstance(poser, ModelPoser):
        model = joints_of(poser.body)
    if ending == ".bvh" and not model.nodes:
        raise MarotteError(f"{path}: '{name}' has no joints. Add some in Build.")
    if ending in (".obj", ".stl") and not any(mesh.is_solid for mesh in model.meshes):
        raise MarotteError(f"{path}: '{name}' has no surface. Give it a connection with a cover.")
    if len(model.nodes) * sampling.count > MAX_NODE_FRAMES:
        raise MarotteError(
            f"{path}: {sampling.count:,} frames of '{name}' are too many for one file. Lower --fps, "
            f"or use --start and --end, for at most {MAX_NODE_FRAMES // len(model.nodes):,}."
        )

    rows, fps = (row for _, frames in blocks for row in frames[:, columns].astype(float)), float(sampling.fps)
    scenes = (poser.scene(row, first) for row in rows)
    if ending == ".obj":
        write_obj(path, name, *scenes)
    elif ending == ".stl":
        write_stl(path, *scenes)
    elif not isinstance(poser, ModelPoser):
        (write_glb if ending == ".glb" else write_bvh)(path, name, model, (s.transforms for s in scenes), fps)
    elif ending == ".bvh":
        write_bvh(path, name, model, (body.solvers.armature.posed(padded(row))[:-1] for row in rows), fps)
    else:
        source = Source(opened.library.asset_path(poser.body.file))
        write_performed(path, source, poser.gltf, name, performance_of(poser, rows), fps)
    if not (later := dict.fromkeys(last[len(first) :])):
        return []
    return [
        f"'{name}' keeps the structure that it has at {sampling.start_s:g} s. These alterations come later, "
        f"and are left out: {', '.join(later)}."
    ]


def terms_of(opened: OpenShow, path: Path, puppet: str | None) -> list[str]:
    """Those of a VRM, for a kind of file that holds the model itself."""
    name, body = _chosen(opened, path, puppet)
    if path.suffix.casefold() == ".bvh" or not (isinstance(body, ModelBody) and body.terms):
        return []
    return [f"The file will hold the model '{name}', whose own terms are:", *(f"  {t}" for t in body.terms)]


def _chosen(opened: OpenShow, path: Path, puppet: str | None) -> tuple[str, SolidBody]:
    bodies = {name: body for name, body in opened.show.seen_bodies().items() if isinstance(body, SolidBody)}
    if puppet is not None and puppet not in bodies:
        raise MarotteError(f"{path}: '{puppet}' is not a 3D puppet. Export its motion as .csv.")
    if not bodies:
        raise MarotteError(f"{path}: the show has no 3D puppet. Add one, or export motion as .csv.")
    if puppet is None and len(bodies) > 1:
        raise MarotteError(f"{path}: a file holds one puppet. Choose with --puppet: {', '.join(bodies)}.")
    name = puppet or next(iter(bodies))
    return name, bodies[name]


def _alterations(opened: OpenShow, name: str, sampling: Sampling) -> tuple[list[str], list[str]]:
    """Those made by the first frame, and by the last."""
    if not opened.rig.alterations:
        return [], []
    history = mixdown(opened)
    first, last = (history.altered(sampling.time_s(number)) for number in (0, sampling.count - 1))
    return alterations_of(opened.rig.alterations, first, name), alterations_of(
        opened.rig.alterations, last, name
    )
