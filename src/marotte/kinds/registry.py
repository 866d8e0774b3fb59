"""Finds a kind's class by its name, through the entry points of the installed packages."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Generic, TypeVar

from marotte.errors import MarotteError, suggest

Kind = TypeVar("Kind")
Answer = TypeVar("Answer")

OWN_PACKAGE = "marotte"
_GROUP_PREFIX = "marotte."
_VARIABLE = "MAROTTE_REGISTRATIONS"


class UnavailableKind(ValueError):
    """No installed package gives a kind of this name, or the one that does failed to load."""

    def __init__(self, noun: str, name: str, problem: str, is_installed: bool) -> None:
        super().__init__(problem)
        self.noun, self.name, self.is_installed = noun, name, is_installed


@dataclass(frozen=True)
class Registration:
    """One entry point. `package` is the name that pip installs it by."""

    group: str
    name: str
    package: str
    version: str
    target: str  # MODULE:CLASS


@cache
def registrations() -> tuple[Registration, ...]:
    """Every installed kind, Marotte's own first. Nothing is imported."""
    if handed_down := os.environ.pop(_VARIABLE, ""):
        return tuple(Registration(*fields) for fields in json.loads(handed_down))
    from importlib.metadata import entry_points

    everything, found = entry_points(), []
    packages: dict[object, tuple[str, str]] = {}  # Each reading of a name parses the package's metadata.
    for group in sorted(group for group in everything.groups if group.startswith(_GROUP_PREFIX)):
        for point in everything.select(group=group):
            if point.dist and point.dist not in packages:
                packages[point.dist] = point.dist.name, point.dist.version
            found.append(
                Registration(group, point.name, *packages[point.dist], point.value.partition("[")[0].strip())
            )
    if not any(each.package == OWN_PACKAGE for each in found):
        raise MarotteError("Marotte's own kinds are not registered. Install it again, or run scripts/run.")
    return tuple(
        sorted(found, key=lambda each: (each.package != OWN_PACKAGE, each.package, each.group, each.name))
    )


def child_environment() -> dict[str, str]:
    """Gives a show's process the same kinds as this one has, and spares it 30 ms of looking for them."""
    return {_VARIABLE: json.dumps([*map(astuple, registrations())])}


def failure_text(error: BaseException) -> str:
    """With the last line outside Python's and Marotte's own files, if the traceback has one."""
    from traceback import extract_tb

    marotte, python = Path(__file__).parents[1], Path(os.__file__).parent
    frames = [
        frame
        for frame in extract_tb(error.__traceback__)
        if (file := Path(frame.filename)).is_absolute()
        and not file.is_relative_to(marotte)
        and file.parent not in (python, python / "importlib")
    ]
    place = f", in {frames[-1].filename}, line {frames[-1].lineno}" if frames else ""
    return f"{type(error).__name__}: {error}{place}"


class Registry(Generic[Kind]):
    """The subclasses of `base` in the entry point group `marotte.PLURAL`. Each is imported at its first use.

    Of two packages that give one name, the first counts, so no plug-in can replace a kind of Marotte's.
    """

    def __init__(self, noun: str, plural: str, base: type[Kind]) -> None:
        self.noun, self.group, self.base = noun, _GROUP_PREFIX + plural, base
        self._loaded: dict[str, type[Kind] | str] = {}  # Or why it failed.

    def __iter__(self) -> Iterator[str]:
        """The names, whether or not they load."""
        return iter(_by_name(self.group))

    def __contains__(self, name: object) -> bool:
        return name in _by_name(self.group)

    def __getitem__(self, name: str) -> type[Kind]:
        """Raises UnavailableKind."""
        if name not in self:
            problem = (
                f"there is no kind of {self.noun} '{name:.60}'. {suggest(name, self)} "
                "If a plug-in gives it, install that"
            )
            raise UnavailableKind(self.noun, name, problem, is_installed=False)
        if isinstance(kind := self._load(name), str):
            problem = (
                f"the {self.noun} '{name}' of the package {self.package_of(name)} failed to load ({kind}). "
                "Upgrade or reinstall that package"
            )
            raise UnavailableKind(self.noun, name, problem, is_installed=True)
        return kind

    def is_misspelling(self, name: str) -> bool:
        """Whether a name that no package gives is within a slip of the keys of one that is here."""
        from rapidfuzz.distance import OSA

        typed, slips = name[:100].casefold(), 1 if len(name) < 8 else 2
        return name not in self and any(OSA.distance(typed, known) <= slips for known in self)

    def package_of(self, name: str) -> str:
        return _by_name(self.group)[name].package

    def available(self) -> dict[str, type[Kind]]:
        """Imports every kind, and leaves out those that fail."""
        return {name: kind for name in self if not isinstance(kind := self._load(name), str)}

    def failed(self) -> list[str]:
        return [name for name in self if isinstance(self._load(name), str)]

    def gather(self, ask: Callable[[type[Kind]], Answer]) -> list[Answer]:
        """Asks every available kind. A plug-in's kind that raises counts from then on as failed."""
        answers = []
        for name, kind in self.available().items():
            with self._blaming(name):
                answers.append(ask(kind))
        return answers

    def own(self) -> dict[str, type[Kind]]:
        """Marotte's own kinds, for the reference and the studio's types."""
        return {name: self[name] for name in self if self.package_of(name) == OWN_PACKAGE}

    def problem_of(self, registration: Registration) -> str:
        """Why a registration in this group gives no kind, or else nothing."""
        if (first := _by_name(self.group)[registration.name]) is not registration:
            return f"the package {first.package} has that name already"
        return kind if isinstance(kind := self._load(registration.name), str) else ""

    def _load(self, name: str) -> type[Kind] | str:
        if name not in self._loaded:
            with self._blaming(name):
                kind = resolve_name(_by_name(self.group)[name].target)
                if not (isinstance(kind, type) and issubclass(kind, self.base)):
                    raise TypeError(f"it is not a subclass of {self.base.__name__}")
                if (own_name := getattr(kind, "kind", name)) != name:
                    raise TypeError(
                        f"its class's tag or kind is {own_name!r}, and must be the entry point's name"
                    )
                self._loaded[name] = kind
        return self._loaded[name]

    @contextmanager
    def _blaming(self, name: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            if self.package_of(name) == OWN_PACKAGE:
                raise
            self._loaded[name] = failure_text(error)


@cache
def _by_name(group: str) -> dict[str, Registration]:
    found: dict[str, Registration] = {}
    for registration in registrations():
        if registration.group == group:
            found.setdefault(registration.name, registration)
    return found
