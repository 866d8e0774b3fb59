"""The outputs of `marotte onboard`: a host's layouts and orders, through the guard to a local board."""

from collections.abc import Callable
from dataclasses import replace
from math import nan
from typing import Literal

from marotte.document.links.board import Outputs
from marotte.document.links.board_facts import LEVEL, POSITION, BoardFacts, Conversion
from marotte.document.links.board_link import BoardLink
from marotte.document.links.port import PORTS
from marotte.document.links.port_config import PortConfig
from marotte.formats.protocols.onboard import (
    ACTIVE_LOW,
    FULL_LEVEL,
    LIMP,
    MEASURED,
    MOST_INPUTS,
    MOST_VALUE,
    PORTS_A_BOARD,
    QUARTERS_A_US,
    BoardHello,
    Fault,
    Kind,
    OrdersFrame,
    PortLayout,
)
from marotte.links.boards.dmx import DmxLink
from marotte.links.guard.machine import guard_for
from marotte.links.onboard.layouts import motor_of
from marotte.links.onboard.local_board import LocalBoard

_KINDS: dict[int, str] = {
    Kind.SERVO: "servo", Kind.MOTOR: "servo", Kind.DIMMER: "dimmer", Kind.SWITCH: "switch",
}  # fmt: skip
_PROTOCOL = BoardFacts("output", range(PORTS_A_BOARD))  # What a host's numbers and positions are in.
_UNFED_S = 1 / 40  # Between writes, when no frame comes.
# Frames have kept their acceleration at the host. To limit it as tightly again would only make them late.
_ACCELERATION_MARGIN = 16


class FarOutputs:
    def __init__(self, link: BoardLink, log: Callable[[str], None]) -> None:
        self.local = LocalBoard(link, log)
        self.layouts: dict[int, PortLayout] = {}
        self.is_stopped = False
        self._link, self._conversion = link, Conversion(_PROTOCOL, link.board)
        self._guard = guard_for(link, ())
        self._mode: Literal["following", "braking", "parking"] = "braking"
        self._configs: dict[
            int, PortConfig
        ] = {}  # By output. All else here goes by the local board's numbers.
        self._faults: dict[int, Fault] = {}
        self._goals: dict[int, float] = {}
        self._placed: set[int] = set()  # Servos whose positions are known.
        self._inputs: tuple[int, ...] = ()
        self._is_driving = self._is_due = False
        self._written_s = self._parked_s = 0.0

    @property
    def hello(self) -> BoardHello:
        board = self._link.board
        outputs = sum(self._conversion.number(output) in board.numbers for output in range(PORTS_A_BOARD))
        return BoardHello(
            outputs, min(len(board.inputs), MOST_INPUTS), f"{self._link.title} through marotte onboard"
        )

    @property
    def is_still(self) -> bool:
        return self.local.board is not None and self._guard.is_still

    @property
    def is_safe(self) -> bool:
        """Whether there is nothing more to do for a host that has gone."""
        if not self._is_driving or not self.local.board:
            return True
        is_there = self._guard.is_still if self._mode == "braking" else self._parked_s > 0
        is_settling = self._mode == "parking" and any(
            0 < layout.timeout_ms <= 1000 and not servo.is_limp
            for output, layout in self.layouts.items()
            if (servo := self._guard.motors.get(self._conversion.number(output)))
        )
        return is_there and not is_settling and not self._is_due

    def want_inputs(self, inputs: tuple[int, ...], now_s: float) -> None:
        self._inputs = tuple(number for number in inputs if number in self._link.board.inputs)
        self.local.want_inputs(self._inputs, now_s)

    def configure(self, layout: PortLayout, now_s: float) -> None:
        output, old = layout.output, self._configs.get(layout.output)
        if output >= self.hello.outputs or layout == self.layouts.get(output, PortLayout(output)):
            return
        config, self._faults[output] = self._config(layout)
        is_another = (old and old.wiring) != (config and config.wiring)
        if old and is_another and self._is_driving and not isinstance(self._link, DmxLink):
            self._write({**self._guard.outputs(), old.number: old.off}, now_s)
        self.layouts = {n: it for n, it in {**self.layouts, output: layout}.items() if it.kind}
        self._configs = {n: it for n, it in {**self._configs, output: config}.items() if it}
        if is_another:
            self._placed.discard(self._conversion.number(output))
            self._goals.pop(self._conversion.number(output), None)
        if is_another and self._mode != "following":
            self.local.reopen(now_s)
        self._limit()
        held = [servo.config for servo in self._guard.removed.values() if servo.is_held]
        self.local.configure([*self._configs.values(), *held], now_s)

    def follow(self, frame: OrdersFrame) -> None:
        self.is_stopped, self._is_driving = frame.is_stopped, True
        self._change_to("following")
        for output, config in self._configs.items():
            kind, value = frame.orders[output] if output < len(frame.orders) else (0, 0)
            if not value or _KINDS.get(kind) == config.kind:
                self._apply(config, value)

    def brake(self) -> None:
        self._change_to("braking")

    def make_safe(self) -> None:
        self._change_to("braking" if self.is_stopped else "parking")

    def update(self, now_s: float) -> None:
        if (positions := self.local.update(now_s)) is not None:
            self._note_positions(positions)
        is_due = self._is_due or now_s >= self._written_s + _UNFED_S
        if self._is_driving and is_due and self.local.is_free(now_s):
            self._write(self._step(now_s - self._written_s), now_s)
            self._written_s, self._is_due = now_s, False

    def worst_fault(self) -> tuple[Fault, int]:
        """With its output."""
        if self.local.is_lost:
            return Fault.NO_DEVICE, 0
        if self.local.board and self.local.board.problem:
            return Fault.DEVICE_TROUBLE, 0
        return max(((fault, output) for output, fault in self._faults.items()), default=(Fault.NONE, 0))

    def positions(self) -> list[int]:
        return [self._position(self._conversion.number(n)) for n in range(max(self.layouts, default=-1) + 1)]

    def levels(self) -> list[int]:
        """Up to the first that has not been read yet."""
        read, levels = self.local.board.inputs if self.local.board else {}, []
        for number in self._inputs:
            if number not in read:
                break
            levels.append(round(min(max(read[number], 0), 1) * FULL_LEVEL))
        return levels

    def _config(self, layout: PortLayout) -> tuple[PortConfig | None, Fault]:
        board, kind, number = (
            self._link.board,
            _KINDS.get(layout.kind & ~ACTIVE_LOW),
            self._conversion.number(layout.output),
        )
        output = kind and PORTS[kind].output
        if (
            kind is None
            or output not in board.outputs
            or (layout.kind == Kind.MOTOR and not board.has_motors)
        ):
            return None, Fault.WRONG_PIN if layout.kind else Fault.NONE
        if (is_low := bool(layout.kind & ACTIVE_LOW)) and (output == POSITION or not board.has_active_low):
            return None, Fault.WRONG_PIN
        if output != POSITION:
            high = min(layout.high / MOST_VALUE, 1) if output == LEVEL else 1
            on_s = layout.timeout_ms / 1000
            return PortConfig(number, kind, high=high, longest_on_s=on_s, active_low=is_low), Fault.NONE
        scale = board.scale
        asked = [self._conversion.position(q / QUARTERS_A_US) for q in (layout.low, layout.high, layout.park)]
        low = min(max(asked[0], scale.lowest), scale.highest)
        high = min(max(asked[1], low), scale.highest)
        rates = (max(rate, 1) * scale.per_us for rate in (layout.speed_us_s, layout.acceleration_us_s2))
        speed, acceleration = rates
        park = min(max(asked[2], low), high)
        config = PortConfig(number, kind, low, high, park, speed, acceleration, motor=motor_of(layout))
        return config, Fault.NONE if [low, high] == asked[:2] else Fault.NARROWED

    def _apply(self, config: PortConfig, value: int) -> None:
        number, servo = config.number, self._guard.motors.get(config.number)
        if servo is None:
            level = value / MOST_VALUE if config.output == LEVEL else float(value > 0)
            self._goals[number] = 0.0 if self.is_stopped else level
        elif not value or (self.is_stopped and servo.is_limp):
            servo.is_limp, servo.is_woken, servo.velocity = True, False, 0.0
        else:
            goal = min(max(self._conversion.position(value / QUARTERS_A_US), config.low), config.high)
            self._goals[number] = goal
            if number not in self._placed and not servo.is_held:
                servo.position = goal
            self._placed.add(number)
            servo.is_limp, servo.is_woken = False, True
            servo.end_ramp()

    def _change_to(self, mode: Literal["following", "braking", "parking"]) -> None:
        self._is_due = True
        if mode != self._mode:
            self._mode, self._parked_s = mode, 0.0
            self._limit()

    def _limit(self) -> None:
        margin = _ACCELERATION_MARGIN if self._mode == "following" else 1
        self._guard.configure(
            [replace(o, acceleration=o.acceleration * margin) for o in self._configs.values()]
        )
        self._guard.admit(is_waking=False)
        if self._mode != "following":
            self._guard.on_driving()

    def _note_positions(self, positions: dict[int, float]) -> None:
        for number, servo in self._guard.motors.items():
            servo.position, servo.velocity = positions.get(number, servo.position), 0.0
        self._placed |= positions.keys()

    def _step(self, elapsed_s: float) -> Outputs:
        guard = self._guard
        guard.note_measured(self.local.board.measured if self.local.board else {})
        if self._mode == "following":
            return guard.follow([self._goals.get(number, nan) for number in guard.ports], elapsed_s)
        if self._mode == "braking":
            return guard.hold(elapsed_s)
        guard.park(elapsed_s)
        self._parked_s += elapsed_s * guard.is_parked
        for output, layout in self.layouts.items():
            servo = guard.motors.get(self._conversion.number(output))
            if servo and 0 < layout.timeout_ms <= self._parked_s * 1000:
                servo.is_limp, servo.is_woken = True, False
        return guard.outputs()

    def _write(self, outputs: Outputs, now_s: float) -> None:
        self.local.write(outputs, self.is_stopped, now_s)
        self._guard.on_sent(outputs)

    def _position(self, number: int) -> int:
        servo, measured = (
            self._guard.motors.get(number),
            self.local.board.measured if self.local.board else {},
        )
        if servo is None or (number not in self._placed and number not in measured):
            return 0
        quarters = round(self._conversion.back.position(measured.get(number, servo.position)) * QUARTERS_A_US)
        return min(max(quarters, 1), MOST_VALUE) | MEASURED * (number in measured) | LIMP * servo.is_limp
