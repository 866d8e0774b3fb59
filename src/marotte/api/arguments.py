"""Refuses an argument of the wrong kind at once, where the message can still name it."""

import inspect
import re
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from numbers import Integral, Real
from os import PathLike
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

import numpy as np

from marotte.errors import MarotteError

Class = TypeVar("Class", bound=type)

# By annotation: the types that pass, and their name in a message. A collection's items are not checked.
_KINDS: dict[object, tuple[Any, str]] = {
    str: (str, "a string"),
    float: (Real, "a number"),
    int: (Integral, "a whole number"),
    bool: (Integral | np.bool_, "True or False"),
    NoneType: (NoneType, "None"),
    PathLike: (PathLike, "a path"),
    Mapping: (Mapping, "a dict"),
    Callable: (Callable, "a function"),
    **dict.fromkeys((Iterable, Sequence, tuple), (Iterable, "a list or tuple")),
}


def checking_arguments(kind: Class) -> Class:
    """The constructor and public methods raise MarotteError for an argument that its annotation rules out."""
    for name, member in list(vars(kind).items()):
        if isinstance(member, classmethod):
            setattr(kind, name, classmethod(_checked(member.__func__, name)))
        elif inspect.isfunction(member) and (name == "__init__" or not name.startswith("_")):
            setattr(kind, name, _checked(member, kind.__name__ if name == "__init__" else name))
    return kind


def _checked(method: Callable[..., Any], called: str) -> Callable[..., Any]:
    signature = inspect.signature(method)
    wanted = {name: _kinds(parameter.annotation) for name, parameter in signature.parameters.items()}
    examples = re.findall(rf"`({called}\(.*?\))`", method.__doc__ or "")
    remedy = f" Write it like {' or '.join(examples)}." if examples else ""

    @wraps(method)
    def checked(*arguments: object, **keywords: object) -> object:
        for name, given in signature.bind(*arguments, **keywords).arguments.items():
            for label, value in _each(signature.parameters[name], given):
                if wanted[name] and not any(isinstance(value, passes) for passes, _ in wanted[name]):
                    kinds = " or ".join(words for _, words in wanted[name])
                    problem = f"'{label}' must be {kinds}, not {reprlib.repr(value)}"
                    raise MarotteError(f"{called}(): {problem}.{remedy}")
        return method(*arguments, **keywords)

    return checked


def _kinds(annotation: object) -> list[tuple[Any, str]]:
    """The types that pass, each with its name in a message. Empty if any value may pass."""
    options = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    origins = [get_origin(option) or option for option in options]
    return [_KINDS[origin] for origin in origins] if all(origin in _KINDS for origin in origins) else []


def _each(parameter: inspect.Parameter, given: Any) -> Iterable[tuple[str, object]]:
    if parameter.kind is parameter.VAR_KEYWORD:
        return list(given.items())
    return [(parameter.name, v) for v in (given if parameter.kind is parameter.VAR_POSITIONAL else [given])]
