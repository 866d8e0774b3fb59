"""Random skeletons, and a way to play one with no show around it."""

import numpy as np
from hypothesis import strategies as st

from marotte.bodies.skeleton.body import SkeletonBody
from marotte.bodies.skeleton.covers import COVERS
from marotte.bodies.skeleton.parts import Cover, Joint, Ring
from marotte.bodies.skeleton.poser import SkeletonPoser
from marotte.document.show import FORMAT_VERSION, Puppet, Show
from marotte.picture.art import BlankArt

SEEDS = st.integers(0, 2**32 - 1)


def random_cover(random):
    """Its rings have unequal numbers of points, start anywhere, and run either way."""
    places = [0, *sorted(random.choice(np.arange(1, 10), random.integers(4), replace=False) / 10), 1]
    rings = []
    for at in places:
        count = random.integers(3, 14)
        turns = (np.arange(count) + random.uniform(-0.2, 0.2, count)) / count + random.random()
        points = random.uniform(0.6, 1.3, count) * np.exp(2j * np.pi * turns * random.choice((-1, 1)))
        rings.append(Ring(float(at), tuple((p.real, p.imag) for p in points.tolist())))
    return Cover(tuple(rings), float(random.choice((0, 0.5, 1))))


def random_body(seed, awkward=True):
    """If `awkward`, some connections have no length, fold straight back, or lie along their own Y."""
    random = np.random.default_rng(seed)
    covers = {f"drawn {n}": random_cover(random) for n in range(3)}
    joints = {}
    for number in range(random.integers(2, 14)):
        parent = f"j{random.integers(number)}" if number == 1 or (number and random.random() > 0.1) else ""
        start = np.array(joints[parent].at if parent else random.normal(size=3))
        along, y_axis = random.normal(size=(2, 3))
        along *= random.uniform(0.4, 0.9) / np.linalg.norm(along)
        if awkward and parent:
            before = start - joints[joints[parent].parent or parent].at
            along = (along, 0 * along, before, -before, np.eye(3)[random.integers(3)])[random.integers(5)]
            y_axis = (y_axis, along, 0 * along)[random.integers(3)]
        joints[f"j{number}"] = Joint(
            tuple((start + along).round(6).tolist()),
            parent,
            tuple(y_axis.tolist()),
            spinal=bool(random.random() < 0.2),
            cover=str(random.choice([*covers, *covers, *COVERS])),
            girths=tuple(random.uniform(0.03, 0.08, 2).tolist()),
            flipped=bool(random.random() < 0.3),
            apart=bool(random.random() < 0.1),
            siblings=str(random.choice(("pipes", "row", "ring"))),
            color=str(random.choice(("#ff0000", "#00ff00"))),
        )
    return SkeletonBody(int(random.integers(3)), joints=joints, covers=covers)


def chain(*points, **settings):
    """Joints named a, b, c and so on."""
    names = "abcdefghijklmnop"
    return {
        names[n]: Joint(point, names[n - 1], **settings) if n else Joint(point)
        for n, point in enumerate(points)
    }


def scene_of(body, values=(), altered=()):
    poser = SkeletonPoser(body, BlankArt())
    frame = poser.rest.copy()
    for name, value in dict(values).items():
        if name in poser.index:
            frame[poser.index[name]] = value
    return poser.scene(frame, altered)


def ends_in(scene):
    """Where each joint is, while none is lengthened."""
    pairs = zip(scene.model.nodes, scene.transforms, strict=True)
    return {node.name: matrix[:3] @ (0, 0, node.length_m, 1) for node, matrix in pairs if not node.is_helper}


def rig_with(joints, rate_hz=60):
    body = SkeletonBody(joints=joints)
    return body, Show(FORMAT_VERSION, rate_hz=rate_hz, puppets={"p": Puppet(body=body)}).compile()
