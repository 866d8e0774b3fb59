"""The channels of a cartoon's choices, and the rules for how its layers refer to each other."""

from collections.abc import Iterator, Mapping

from marotte.bodies.cartoon.parts import Picture
from marotte.bodies.rules import require_name
from marotte.errors import require, suggest
from marotte.motion.channel import Channel

Options = Mapping[str, tuple[str, ...]]


def choice_channels(choices: Options) -> Iterator[Channel]:
    for name, options in choices.items():
        yield Channel(f"{name}.which", 0, len(options) - 1, choices=options, section="Choices")


def require_layers(pictures: Mapping[str, Picture], choices: Options) -> None:
    for name, options in choices.items():
        require_name("the name of a choice", name)
        require(
            len({*options}) == len(options) > 1, f"the choice '{name}' needs two or more different options"
        )
    for name, picture in pictures.items():
        for other in filter(None, (picture.group, *picture.clip)):
            if other not in pictures:
                raise ValueError(
                    f"'{name}' needs '{other[:60]}', which is no picture. {suggest(other, pictures)}"
                )
        is_listed = picture.option in choices.get(picture.choice, ())
        require(
            is_listed or not (picture.choice or picture.option), f"the option of '{name}' is not in choices"
        )
