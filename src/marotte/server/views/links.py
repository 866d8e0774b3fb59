"""What a studio needs to know of the show's links, and of each kind of link, port and input."""

from functools import cache

from marotte.document.input_kinds import input_kinds
from marotte.document.links.board_link import BoardLink
from marotte.document.links.link import link_kinds, links_by_target
from marotte.document.links.port import port_kinds
from marotte.document.links.port_mapping import PortMapping
from marotte.document.links.stream_link import StreamLink
from marotte.document.show import Show
from marotte.document.specs import LOOPBACK
from marotte.kinds.forms import FormField, form_of
from marotte.motion.rigs.rig import Rig
from marotte.server.protocol.machines import (
    BoardKindView,
    BoardLinkView,
    DeviceKinds,
    LinksView,
    PortKindView,
    PortView,
    StreamKindView,
    StreamLinkView,
)


def links_view(show: Show, rig: Rig) -> LinksView:
    view = LinksView({}, {}, {})
    for to, link in links_by_target(show.links).items():
        if isinstance(link, BoardLink):
            view.boards[to] = _board_link_view(link, rig)
        elif isinstance(link, StreamLink):
            view.streams[to] = StreamLinkView(link.kind, link, _form(link), link.note)
        else:
            view.unavailable[to] = link.problem
    return view


def _board_link_view(link: BoardLink, rig: Rig) -> BoardLinkView:
    ports = zip(
        (port for port in link.ports if not port.problem), PortMapping(link, rig).configs, strict=True
    )
    return BoardLinkView(
        link.kind,
        link.spec.path if link.board.is_simulated and link.spec.path else link.title,
        link,
        _form(link),
        getattr(link, "baud", 0),
        [PortView(port, config, len(port.numbers), _form(port)) for port, config in ports],
        {port.number: port.problem for port in link.ports if port.problem},
    )


def _form(record: object) -> list[FormField]:
    return [field for section in form_of(record) for field in section.fields]


@cache
def device_kinds() -> DeviceKinds:
    links = sorted(link_kinds.available().values(), key=lambda kind: not kind.is_recommended)
    boards = sorted(
        (k for k in links if issubclass(k, BoardLink)), key=lambda kind: not kind.board.is_simulated
    )
    return DeviceKinds(
        {kind.kind: _stream_kind_view(kind) for kind in links if issubclass(kind, StreamLink)},
        {kind.kind: _board_kind_view(kind) for kind in boards},
        {name: PortKindView(kind.title, kind.output) for name, kind in port_kinds.available().items()},
        {name: kind.title for name, kind in input_kinds.available().items() if kind.is_switchable},
    )


def _stream_kind_view(kind: type[StreamLink]) -> StreamKindView:
    example = kind.example or (f"{LOOPBACK}:{kind.default_port}" if kind.default_port else "")
    return StreamKindView(kind.title, kind.about, example, kind.usual_puppets)


def _board_kind_view(kind: type[BoardLink]) -> BoardKindView:
    board = kind.board
    ports = sorted(
        (port for port in port_kinds.available().values() if port.output in board.outputs),
        key=lambda port: not port.guard_class.moves,
    )
    return BoardKindView(
        title=kind.title,
        about=kind.about,
        target_label=kind.target_label,
        target_hint=kind.target_hint or kind.example,
        needs_target=kind.needs_target,
        is_simulated=board.is_simulated,
        port_word=board.port_word,
        first_number=board.first_number,
        scale=board.scale,
        presets={port.kind: port.presets(board) for port in ports},
        baud=kind.usual_baud,
        has_inputs=bool(board.inputs),
        has_fine=board.has_fine,
        has_motors=board.has_motors,
        has_active_low=board.has_active_low,
        active_low_advice=board.active_low_advice,
    )
