"""Reads a TOML file into a document, and says where and why when it cannot."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
import msgspec.inspect

from marotte.document.toml.layout import TomlLayout
from marotte.errors import InnerFault, MarotteError, as_sentence, suggest
from marotte.formats.text import MAX_NESTING, TOO_DEEP, is_too_deep
from marotte.kinds.open_record import OpenRecord, UnavailableRecord

Document = TypeVar("Document")
Steps = tuple[str | int, ...]

_EXPECTED = {
    float: "a number", int: "a whole number", str: "text in quotation marks", bool: "true or false",
    list: "a list in [ ]", dict: "a table",
}  # fmt: skip
_MEND = "Mend it in a text editor."
_SLIPS = {
    r"=\s*[-+]?\d+,\d": "Write decimals with a point, as in 0.5.",
    r"[=\[,]\s*[\u2018\u201c\u201e]": 'Use straight quotation marks, as in "text".',
    r"[\xa0\u2009\u202f\u200b\ufeff]": "The line has an invisible space of another kind. Type it again.",
    r"=\s*(True|False|TRUE|FALSE)\b": "Write true and false in small letters.",
    r"\r.": "Save it with LF or CRLF line ends.",
}
# tomllib takes minutes over a key of very many parts, so that is looked for first.
_DEEP_KEY = re.compile(
    rf"""(?:^|[\[{{,])(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.){{{MAX_NESTING}}}""",
    re.MULTILINE,
)
_DOTS = 'A name with a dot needs quotation marks, as in "look.x".'


class InvalidValue(Exception):
    """A value that its document cannot hold. `steps` lead to it."""

    def __init__(self, steps: Steps, problem: str) -> None:
        self.steps, self.problem = steps, problem


def parse_toml(path: Path, text: str) -> dict[str, Any]:
    try:
        if not _DEEP_KEY.search(text) and not is_too_deep(plain := tomllib.loads(text)):
            return plain
    except ValueError as error:
        raise MarotteError(f"{path}: this is not valid TOML. {error}. {_remedy(text, error)}") from error
    except RecursionError:
        pass
    raise MarotteError(f"{path}: {TOO_DEEP}. {_MEND}")


def _remedy(text: str, error: ValueError) -> str:
    """For the slips of word processors, and of people who write other languages' numbers."""
    place = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(place[1]) - 1][:2000] if place else ""
    return next((remedy for slip, remedy in _SLIPS.items() if re.search(slip, line)), _MEND)


def read_document(path: Path, text: str, kind: type[Document], plain: object = None) -> Document:
    """`plain` is the text as `parse_toml` gave it, if that has been done."""
    try:
        return cast(Document, build(parse_toml(path, text) if plain is None else plain, kind))
    except InvalidValue as misfit:
        raise fault(path, text, misfit.steps, misfit.problem) from None


def build(plain: object, kind: Any, steps: Steps = ()) -> Any:
    """Plain values as `kind`. Raises InvalidValue."""
    return _build(plain, _type_info(kind), steps)


def fault(path: Path, text: str, steps: Steps, problem: str) -> MarotteError:
    place = f", line {TomlLayout(text).line_of(steps)}, in {spelled(steps)}" if steps else ""
    return MarotteError(f"{path}{place}: {problem}")


def spelled(steps: Steps) -> str:
    """Entries of lists count from 1, as people do."""
    return "".join(f" #{step + 1}" if isinstance(step, int) else f" › {step}" for step in steps)[3:]


_type_info = cache(msgspec.inspect.type_info)


def _build(value: Any, info: msgspec.inspect.Type, steps: Steps) -> Any:
    match info:
        case msgspec.inspect.DataclassType() | msgspec.inspect.StructType():
            return _record(_expect(value, dict, steps), info, steps)
        case msgspec.inspect.UnionType(types=(inner, msgspec.inspect.NoneType())):
            return _build(value, inner, steps)  # TOML has no null: a key that is left out is None.
        case msgspec.inspect.UnionType(types=(msgspec.inspect.StructType(tag_field=str(key)), *_) as kinds):
            by_tag = {str(kind.tag): kind for kind in kinds if isinstance(kind, msgspec.inspect.StructType)}
            if key not in _expect(value, dict, steps):
                raise InvalidValue(steps, f"the key '{key}' is missing. Add it.")
            return _record(value, by_tag[_choice(value[key], list(by_tag), (*steps, key))], steps)
        case msgspec.inspect.CustomType(cls=base) if issubclass(base, OpenRecord):
            return _open_record(base, _expect(value, dict, steps), steps)
        case msgspec.inspect.DictType(value_type=inner):
            return {
                key: _build(item, inner, (*steps, key)) for key, item in _expect(value, dict, steps).items()
            }
        case msgspec.inspect.VarTupleType(item_type=inner):
            return tuple(
                _build(item, inner, (*steps, n)) for n, item in enumerate(_expect(value, list, steps))
            )
        case msgspec.inspect.TupleType(item_types=inners):
            if len(_expect(value, list, steps)) != len(inners):
                raise InvalidValue(steps, f"this needs {len(inners)} entries, not {len(value)}.")
            return tuple(_build(item, inners[n], (*steps, n)) for n, item in enumerate(value))
        case msgspec.inspect.LiteralType(values=choices):
            return _choice(value, [str(choice) for choice in choices], steps)
        case msgspec.inspect.FloatType():
            is_whole = type(value) is int and abs(value) < 2**63
            return float(value) if is_whole else _expect(value, float, steps)
        case msgspec.inspect.IntType():
            return int(value) if type(value) is float and value.is_integer() else _expect(value, int, steps)
        case msgspec.inspect.BoolType():
            return _expect(value, bool, steps)
        case msgspec.inspect.StrType():
            return _expect(value, str, steps)
    raise TypeError(f"Documents cannot hold {info}.")


def _open_record(base: type[OpenRecord], table: dict[str, Any], steps: Steps) -> Any:
    try:
        if issubclass(kind := base.class_for(table), UnavailableRecord):
            return kind(table)
        values = dict(kind.own_values(table))
    except InnerFault as error:
        raise InvalidValue((*steps, *error.keys), as_sentence(error)) from None
    except ValueError as error:
        place = (*steps, base.kind_key) if base.kind_key in table else steps
        raise InvalidValue(place, as_sentence(error)) from None
    return build(values, kind, steps)


def _expect(value: Any, kind: type, steps: Steps) -> Any:
    if type(value) is kind:
        return value
    found = "a table" if isinstance(value, dict) else repr(value)[:60]
    hint = f" {_DOTS}" if isinstance(value, dict) and kind is not list else ""
    raise InvalidValue(steps, f"this must be {_EXPECTED[kind]}, not {found}.{hint}")


def _choice(value: object, choices: Sequence[str], steps: Steps) -> str:
    if (text := _expect(value, str, steps)) not in choices:
        raise InvalidValue(steps, f"'{text[:60]}' is not known here. {suggest(text, choices)}")
    return str(text)


def _record(
    table: dict[str, Any], info: msgspec.inspect.DataclassType | msgspec.inspect.StructType, steps: Steps
) -> Any:
    fields = {field.name: field for field in info.fields}
    tag_key = info.tag_field if isinstance(info, msgspec.inspect.StructType) else None
    keys = [*fields, tag_key] if tag_key else list(fields)
    for key, value in table.items():
        if key not in keys:
            is_dotted = isinstance(value, dict) and len(steps) == 2 and isinstance(steps[-1], str)
            remedy = _DOTS if is_dotted else suggest(key, keys)
            raise InvalidValue((*steps, key), f"there is no key '{key[:60]}'. {remedy}")
    for key in keys:
        if key not in table and (key == tag_key or fields[key].required):
            raise InvalidValue(steps, f"the key '{key}' is missing. Add it.")
    if isinstance(info, msgspec.inspect.StructType) and tag_key:
        _choice(table[tag_key], [str(info.tag)], (*steps, tag_key))
    values = {key: _build(table[key], fields[key].type, (*steps, key)) for key in fields if key in table}
    try:
        return info.cls(**values)
    except InnerFault as error:
        raise InvalidValue((*steps, *error.keys), as_sentence(error)) from None
    except ValueError as error:
        first_word = re.match(r"\w*", str(error))
        key = first_word[0] if first_word else ""
        raise InvalidValue((*steps, key) if key in table else steps, as_sentence(error)) from None
