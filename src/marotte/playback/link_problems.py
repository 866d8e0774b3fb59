"""What a link asks for that the show does not have."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import isfinite

from marotte.document.links.boards import PORTS_A_BOARD
from marotte.document.links.link import Link
from marotte.document.links.patching import followed_channel
from marotte.document.links.redirecting import redirected, redirections
from marotte.document.show import Show
from marotte.document.specs import Spec
from marotte.errors import MarotteError, require, suggest
from marotte.motion.rigs.rig import Rig
from marotte.playback.vmc_avatars import chosen_avatar

_SERVOS_ON_AN_UNO = 12
_PULSES_HZ = 50  # A hobby servo can use no more frames than this.


def require_puppets(show: Show, inputs: Iterable[Spec], links: Sequence[Spec]) -> None:
    """Of what the command line names."""
    for flag, specs in (("--input", inputs), ("--link", links)):
        for spec in specs:
            for problem in _puppet_problems(show, spec.kind, (spec.puppet,) if spec.puppet else ()):
                raise MarotteError(f"{flag} {spec}: {problem}")
    boards = [spec for spec in links if spec.is_servo]
    taken = redirections(show.links, boards)
    for spec in boards:
        try:
            require(spec.target in taken, "the show has no servo link left to redirect. Add one in Wire")
            redirected(taken[spec.target], spec)
        except ValueError as error:
            raise MarotteError(f"--link {spec}: {error}.") from None


def link_problems(show: Show, rig: Rig) -> Iterator[str]:
    targets = [link.target for link in show.links]
    for number, (link, target) in enumerate(zip(show.links, targets, strict=True)):
        place = f"the link to {target}"
        if target in targets[:number]:
            yield f"{place}: it is listed twice, and only the first counts. Make them one."
        yield from (f"{place}: {problem}" for problem in _problems(link, show, rig))


def _puppet_problems(show: Show, kind: str, puppets: tuple[str, ...]) -> Iterator[str]:
    if unknown := [name for name in puppets if name not in show.puppets]:
        yield from (f"there is no puppet '{name:.80}'. {suggest(name, show.puppets)}" for name in unknown)
    elif kind == "vmc":
        try:
            chosen_avatar(show, puppets)
        except MarotteError as error:
            yield str(error)


def _problems(link: Link, show: Show, rig: Rig) -> Iterator[str]:
    yield from _puppet_problems(show, link.spec.kind, link.puppets)
    if link.spec.is_servo and link.board.usual_ports and not (link.custom_pins or link.spec.port):
        yield from pin_problems(link)
    if link.ports:
        yield from _port_problems(link, rig)
    for message in link.messages:
        for name in message.channels:
            if (channel := rig.find(name)) is None:
                remedy = suggest(name, rig.index)
                yield f"{message.address} is not sent, as there is no channel '{name:.170}'. {remedy}"
            elif message.range and not isfinite(rig.maximum[channel] - rig.minimum[channel]):
                yield f"'{name}' has no ends, so it goes to {message.address} as it is. Give it no range."
    if link.pattern:
        for address, count in Counter(address for address, _ in link.patterned(rig)).most_common(1):
            if count > 1:
                yield f"{count} channels go to {address}. Put {{puppet}} in the pattern, or choose a puppet."


def pin_problems(link: Link) -> Iterator[str]:
    """What an Uno cannot do with its sketch as it comes."""
    board, is_firmata = link.board, link.spec.kind == "firmata"
    unless = "it is no Uno" if is_firmata else "you have changed settings.h"
    remedy = f"If {unless}, tick Custom pins in Wire, or set the link's custom_pins."
    servos = sum(port.kind == "servo" for port in link.ports)
    dimmers = sorted(board.dimmers + (9, 10) * (is_firmata and not servos))  # Servos take their timer.
    first, last = board.usual_ports[0], board.usual_ports[-1]
    for port in link.ports:
        own = port.number if is_firmata else port.number % PORTS_A_BOARD
        name = f"{board.port_word} {port.number}"
        if own not in board.usual_ports:
            yield f"the board has no {name}, only {first} to {last}. {remedy}"
        elif port.motor:
            yield f"{name} is a motor, which needs MOTOR_PINS in settings.h. {remedy}"
        elif port.kind == "dimmer" and own not in dimmers:
            yield f"{name} cannot dim. Move it to one of {', '.join(map(str, dimmers))}. {remedy}"
        elif port.kind == "switch" and port.active_low and own in board.low_at_start:
            yield f"{name} would be on as the board starts. Move it to one of 14 to 19 (A0 to A5)."
    for number in link.inputs:
        if number % PORTS_A_BOARD not in board.usual_inputs:
            yield f"the board has no input {number}, only 0 to {board.usual_inputs[-1]}. {remedy}"
    if is_firmata and servos > _SERVOS_ON_AN_UNO:
        yield f"the board drives only {_SERVOS_ON_AN_UNO} servos. {remedy}"


def _port_problems(link: Link, rig: Rig) -> Iterator[str]:
    board = link.board
    for port in link.ports:
        if port.channel and followed_channel(port, rig) is None:
            meant = next((name for name in rig.index if name.endswith(f".{port.channel}")), port.channel)
            cause = (
                f"there is no channel '{port.channel:.170}'. {suggest(meant, rig.index)}"
                if rig.find(port.channel) is None
                else f"'{port.channel}' has no ends. Give the port a range."
            )
            yield f"{board.port_word} {port.number} stays parked, as {cause}"
    if board.baud and not link.spec.port:
        baud, (once, each) = link.baud or board.baud, board.frame_bytes
        if (rate_hz := baud / 10 / (once + each * len(link.ports))) < min(rig.rate_hz, _PULSES_HZ):
            yield (
                f"at {baud} baud, its line carries only {rate_hz:.0f} frames a second for {len(link.ports)} "
                "ports. Raise the baud rate of the board and of the link, or use two lines."
            )
