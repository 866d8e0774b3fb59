"""The plug-ins that a show needs: which they are, and what to say when one is not there."""

from collections.abc import Iterator
from dataclasses import replace

from marotte.document.show import Show
from marotte.kinds.open_record import OpenRecord
from marotte.kinds.registry import OWN_PACKAGE, UnavailableKind, registrations


def with_plugins_noted(show: Show) -> Show:
    """`plugins` gets each kind in use that is not Marotte's own, and keeps those that are not installed."""
    installed = {each.name for each in registrations()}
    packages = {kind: package for kind, package in show.plugins.items() if kind not in installed}
    for record in _records(show):
        if record.kind in record.registry:
            packages[record.kind] = record.registry.package_of(record.kind)
    plugins = {kind: package for kind, package in sorted(packages.items()) if package != OWN_PACKAGE}
    return show if plugins == show.plugins else replace(show, plugins=plugins)


def _records(show: Show) -> Iterator[OpenRecord]:
    yield from (puppet.body for puppet in show.puppets.values())
    for link in show.links:
        yield from (link, *link.ports)


def remedy_for(error: UnavailableKind, show: Show) -> str:
    """One or two sentences that say what to install."""
    if error.is_installed:
        return f"{str(error)[0].upper()}{str(error)[1:]}."
    if package := show.plugins.get(error.name):
        return f"The {error.noun} '{error.name:.60}' is from the package {package}. Install that with pip."
    return f"No installed package has the {error.noun} '{error.name:.60}'. Install the plug-in that does."
