"""Exports a 3D puppet: its performance as GLB or BVH, or one pose as OBJ or STL."""

from typing import Annotated

from marotte.errors import MarotteError
from marotte.exporters.base import ExportJob
from marotte.exporters.solid import Solid, SolidExporter
from marotte.formats.bvh.writing import write_bvh
from marotte.formats.obj import write_obj
from marotte.kinds.settings import Setting
from marotte.picture.scene import Scene


class GlbExporter(SolidExporter, frozen=True, tag="glb"):
    whole_shot: Annotated[bool, Setting("All that is in the shot's world, with its camera and lights.")] = (
        False
    )

    label, summary = "GLB", "A 3D puppet and its performance, or a whole shot, for Blender or a game engine."

    def write(self, job: ExportJob) -> list[str]:
        if not (
            self.whole_shot or (job.puppet is None and job.opened.show.shot_at(job.sampling.start_s).world)
        ):
            return super().write(job)
        from marotte.exporters.shot import export_shot  # Slow to load.

        return export_shot(job)

    def write_solid(self, solid: Solid) -> None:
        frames = solid.frames(solid.poser.scene(solid.rest, solid.altered).model)
        solid.poser.write_glb(solid.path, solid.name, solid.rest, frames, solid.altered, solid.fps)


class BvhExporter(SolidExporter, frozen=True, tag="bvh"):
    label, summary, family = "BVH", "The motion of a 3D puppet's joints.", "Motion"
    holds_surface = False

    def write_solid(self, solid: Solid) -> None:
        if not (joints := solid.poser.joints(solid.rest, solid.altered)).nodes:
            raise MarotteError(f"{solid.path}: '{solid.name}' has no joints. Add some in Build.")
        transforms = (solid.poser.joint_transforms(row, solid.altered) for row in solid.frames(joints))
        write_bvh(solid.path, solid.name, joints, transforms, solid.fps)


class ObjExporter(SolidExporter, frozen=True, tag="obj"):
    label, summary = "OBJ", "A 3D puppet in one pose. Its colours are in an MTL file beside it."
    is_one_pose = True

    def write_solid(self, solid: Solid) -> None:
        write_obj(solid.path, solid.name, _pose(solid))


class StlExporter(SolidExporter, frozen=True, tag="stl"):
    label, summary = "STL", "A 3D puppet in one pose, for a 3D printer."
    is_one_pose = True

    def write_solid(self, solid: Solid) -> None:
        from marotte.formats.stl import write_stl  # SciPy is slow to load.

        write_stl(solid.path, _pose(solid))


def _pose(solid: Solid) -> Scene:
    model = solid.poser.scene(solid.rest, solid.altered).model
    if not any(mesh.is_solid for mesh in model.meshes):
        raise MarotteError(f"{solid.path}: '{solid.name}' has no surface. Give it a connection with a cover.")
    [values] = solid.frames(model)
    return solid.poser.scene(values, solid.altered)
