"""The stock skeletons, which are built in code when they are first asked for."""

from pathlib import Path

from marotte.bodies.base import StockPuppet
from marotte.document.show import Puppet
from marotte.document.stock import with_face_rig

_HEADING = '# {} in the studio\'s Build workspace.\n\n[body]\nkind = "skeleton"\n'


def _octopus() -> Puppet:
    from marotte.bodies.skeleton.stock import octopus, rigs

    return rigs.with_postures(with_face_rig(octopus.octopus()), octopus.POSTURES)


def _person() -> Puppet:
    from marotte.bodies.skeleton.stock import person, rigs

    return rigs.with_postures(with_face_rig(person.person()), person.POSTURES)


STOCK = (
    StockPuppet.read(Path(__file__).with_name("skeleton.toml")),
    StockPuppet("octopus", _HEADING.format("An octopus. Remodel it"), _octopus),
    StockPuppet("person", _HEADING.format("A person. Remodel them"), _person),
)
