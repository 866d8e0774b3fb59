"""What `marotte doctor` says of the installed plug-ins."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from marotte.bodies.base import BODIES
from marotte.bodies.plugin_faults import require_working
from marotte.document.input_kinds import INPUTS
from marotte.document.links.link import LINKS
from marotte.document.links.port import PORTS
from marotte.document.stock import stock_puppet
from marotte.errors import MarotteError
from marotte.exporters.base import EXPORTERS
from marotte.importers.base import IMPORTERS
from marotte.kinds.registry import OWN_PACKAGE, Registration, Registry, failure_text, registrations
from marotte.motion.solving.solver import Solver

REGISTRIES: tuple[Registry[Any], ...] = (BODIES, Solver.registry, INPUTS, LINKS, PORTS, IMPORTERS, EXPORTERS)


def plugin_findings() -> Iterator[tuple[bool, str]]:
    """For each package, whether all of its kinds load, and a description."""
    others = (each for each in registrations() if each.package != OWN_PACKAGE)
    for (package, version), own in groupby(others, key=lambda each: (each.package, each.version)):
        found = [_examined(registration) for registration in own]
        loaded = ", ".join(kind for kind, problem in found if not problem)
        failed = {
            cause: ", ".join(kind for kind, own in found if own == cause) for _, cause in found if cause
        }
        problems = [f"The {kinds} cannot be used: {cause.rstrip('.')}." for cause, kinds in failed.items()]
        yield not problems, " ".join([f"{package} {version}{loaded and f': {loaded}'}.", *problems])


def _examined(registration: Registration) -> tuple[str, str]:
    """What it is, and why it cannot be used, or else ""."""
    registry = next((each for each in REGISTRIES if each.group == registration.group), None)
    if registry is None:
        groups = ", ".join(each.group for each in REGISTRIES)
        return f"entry point '{registration.name}'", f"its group, {registration.group}, is none of {groups}"
    problem = registry.problem_of(registration)
    if registry is BODIES and not problem:
        try:
            for stock in BODIES[registration.name].stock():
                require_working(stock_puppet(stock.name).body)
        except MarotteError as error:
            problem = str(error)
        except Exception as error:
            problem = failure_text(error)
    return f"{registry.noun} '{registration.name}'", problem
