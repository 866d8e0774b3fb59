"""The puppets that come with Marotte, ready rigged."""

from functools import cache
from pathlib import Path

from marotte.errors import require_known
from marotte.show.document import Puppet
from marotte.show.toml.reading import parse_toml, read_document, read_text

STOCK_FOLDER = Path(__file__).with_name("stock_puppets")


def stock_names() -> list[str]:
    return sorted(path.stem for path in STOCK_FOLDER.glob("*.toml"))


@cache
def stock_text(name: str) -> str:
    require_known("stock puppet", name, dict.fromkeys(stock_names()))
    return read_text(STOCK_FOLDER / f"{name}.toml")


@cache
def stock_puppet(name: str) -> Puppet:
    path, text = STOCK_FOLDER / f"{name}.toml", stock_text(name)
    return read_document(path, text, parse_toml(path, text), Puppet)
