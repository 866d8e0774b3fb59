"""A node with a mirroring scale faces outwards, in every painter and export."""

import numpy as np
import pytest
from PIL import Image
from samples import sample
from svgs import by_resvg

from marotte import Show


@pytest.fixture
def wings(tmp_path):
    show = Show.new(tmp_path / "show")
    show.add(sample("faults/mirrored-wing.gltf"))
    return show


@pytest.mark.parametrize("ending", [".png", ".svg"])
def test_a_flat_mirrored_part_is_painted_like_its_twin(wings, tmp_path, ending):
    wings.render(path := tmp_path / f"still{ending}", size=(160, 120))
    pixels = np.asarray((by_resvg if ending == ".svg" else Image.open)(path).convert("RGB"), int)
    left, right = (half[half[..., 0] > half[..., 2] + 100] for half in np.split(pixels, 2, axis=1))
    assert len(right) > 200 and len(left) == pytest.approx(len(right), rel=0.3)
    assert np.median(left, axis=0) == pytest.approx(np.median(right, axis=0), abs=12)


def test_an_objs_faces_agree_with_its_normals(wings, tmp_path):
    wings.export(tmp_path / "pose.obj")
    lines = [line.split() for line in (tmp_path / "pose.obj").read_text().splitlines()]
    points, normals = (np.array([rest for word, *rest in lines if word == w], float) for w in ("v", "vn"))
    faces = [[int(corner.split("/")[0]) - 1 for corner in rest] for word, *rest in lines if word == "f"]
    facing = [np.cross(points[b] - points[a], points[c] - points[a]) @ normals[a] for a, b, c in faces]
    assert np.sign(facing).tolist() == [1, 1] and normals[:, 2].min() > 0.99
