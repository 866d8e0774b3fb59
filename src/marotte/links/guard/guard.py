"""The one guard that every servo link passes through. It knows no clock, no board and no rig."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from marotte.document.links.patching import Outlet
from marotte.links.boards.base import Outputs
from marotte.links.guard.ports import Dimmer, Servo, Switch

LONGEST_STEP_S = 1 / 30  # Time that was lost to a stall or a slow line is never made up in a leap.
JOG_SPEED_US_S = 250.0
WAKE_EVERY_S = 0.2  # A supply that can hold many servos may not be able to start them together.

GuardedPort = Servo | Switch | Dimmer
_PORT_CLASSES: dict[str, type[GuardedPort]] = {"servo": Servo, "switch": Switch, "dimmer": Dimmer}


class Guard:
    """Call `meet` when a board is opened. Then call one of `follow`, `hold` and `park` for each frame.

    DMX has no limp: a slot that is given no position is sent as 0, which is an end stop. So with `is_dmx`,
    a servo that has had a position keeps being given it, even after its port is removed.
    """

    def __init__(
        self, outlets: Sequence[Outlet], jog_speed: float = JOG_SPEED_US_S, is_dmx: bool = False
    ) -> None:
        self.ports: dict[int, GuardedPort] = {}
        self.servos: dict[int, Servo] = {}
        self.removed: dict[int, Servo] = {}  # Kept for where they are, should they come back.
        self._jog_speed, self._is_dmx = jog_speed, is_dmx
        self._to_wake: list[Servo] = []
        self._wake_in_s = 0.0
        self._unasked: set[int] = set()
        self._still_coarse: set[int] = set()  # Ports that were made fine, and have not had their second slot.
        self._slots_sent = 0
        self._servos_sent: dict[int, Servo] = {}  # DMX: edits that come to nothing must not lose them.
        self.lay_out(outlets)
        self._unasked.clear()

    def lay_out(self, outlets: Sequence[Outlet]) -> None:
        """A port that is new, takes a further slot or follows something else waits for a jog or `admit`."""
        was, known, self.ports = self.ports, {**self._servos_sent, **self.removed, **self.servos}, {}
        for outlet in outlets:
            number = outlet.number
            port = known.get(number) if outlet.kind == "servo" else was.get(number)
            if port is None or port.outlet.wiring != outlet.wiring:
                port = _PORT_CLASSES[outlet.kind](outlet)
            elif outlet.fine and not port.outlet.fine:
                self._still_coarse.add(number)
            elif outlet.follows != port.outlet.follows and port.jog is None:
                self._unasked.add(number)
                if not isinstance(port, Servo):  # A servo stays stiff, since it may bear a load.
                    port.leave()
            self.ports[number], port.outlet = port, outlet
            if not outlet.fine:
                self._still_coarse.discard(number)
            if port is not was.get(number) or number in self._still_coarse:
                self._withhold(number)
        self.servos = {number: port for number, port in self.ports.items() if isinstance(port, Servo)}
        self._keep_removed(known)
        self._to_wake = [s for s in self._to_wake if s in self.servos.values() and not self._is_withheld(s)]
        self._find_zeroed()

    @property
    def outlets(self) -> list[Outlet]:
        """What the board must be laid out with."""
        return [
            replace(port.outlet, fine=False) if number in self._still_coarse else port.outlet
            for number, port in self._sent_ports().items()
        ]

    def admit(self, is_waking: bool = True) -> None:
        """Power has been turned on, for all the ports that there now are. A far end wakes none itself."""
        self._unasked.clear()
        self._still_coarse -= self.ports.keys()
        self._keep_removed(self.removed)
        self._to_wake = [servo for servo in self.servos.values() if is_waking and not servo.is_woken]
        if is_waking:
            self.start_together()

    def start_together(self) -> None:
        """On DMX, every servo that was asked for is given a position from the next frame on."""
        for servo in self.servos.values():
            servo.is_held |= self._is_dmx and not self._is_withheld(servo)

    def meet(self, positions: Mapping[int, float]) -> None:
        """Servos that the board cannot place wake one at a time, where they last were or else at park."""
        for number, servo in self.servos.items():
            may_wake = number not in self._unasked and not (self.jogged and servo.is_limp)
            servo.velocity, servo.is_limp, servo.is_woken = 0.0, True, False
            servo.position = positions.get(number, servo.position)
            if may_wake and (number in positions or servo.jog is not None):
                servo.wake()
        self._to_wake = [s for s in self.servos.values() if not s.is_woken and not self._is_withheld(s)]
        self._wake_in_s = 0.0
        self.start_together()
        self._cut_switches()

    def remember(self, positions: Mapping[int, float], was_engaged: bool) -> None:
        """From an earlier process. If that was killed at work, its switches may have had their time."""
        for number, port in self.ports.items():
            if isinstance(port, Servo):
                port.position = positions.get(number, port.position)
            elif isinstance(port, Switch):
                port.is_barred = was_engaged

    def restrict(self, asked: Collection[int], jogged: Collection[int], held: Sequence[Outlet]) -> None:
        """As an earlier process had it. `held` are the DMX servos that had positions, each as its park."""
        was_held = {outlet.number: Servo(outlet, is_held=True) for outlet in held}
        for number in self.ports.keys() - asked:
            self._withhold(number)
            if servo := self.servos.get(number):
                servo.is_held = number in was_held
        for number in self.ports.keys() & jogged:
            self.ports[number].jog = self.ports[number].resting_jog
        self._keep_removed(was_held)

    def notice(self, measured: Mapping[int, float]) -> None:
        """A limp servo may have been moved by hand, or by its load."""
        for number, position in measured.items():
            if (servo := self.servos.get(number)) and servo.is_limp:
                servo.found_at(position)

    def note_sent(self, outputs: Outputs) -> None:
        if self._is_dmx:
            sent = (o.number + o.fine for o in self.outlets if outputs.get(o.number) is not None)
            last = max(sent, default=0)
            self._slots_sent = max(self._slots_sent, last + last % 2)  # A packet's length is even.
            self._servos_sent = {n: s for n, s in {**self.servos, **self.removed}.items() if s.is_held}
            self._find_zeroed()

    def ramp(self) -> None:
        """The targets are about to leap. Each servo goes gently until it has caught up."""
        for servo in self.servos.values():
            servo.ramp()

    def jog(self, number: int, value: float | None) -> None:
        if (port := self.ports.get(number)) is None:
            return
        port.jog = value
        if isinstance(port, Switch):
            port.is_barred = value is None or (port.is_barred and port.is_on)
        if value is not None:
            self._unasked.discard(number)
            self._still_coarse.discard(number)
            self._keep_removed(self.removed)
        if isinstance(port, Servo) and not port.is_woken and value is not None:
            port.wake()
        elif isinstance(port, Servo):
            port.ramp()

    @property
    def jogged(self) -> list[int]:
        return [number for number, port in self.ports.items() if port.jog is not None]

    @property
    def asked(self) -> list[int]:
        return [number for number in self.ports if number not in self._unasked]

    @property
    def is_waking(self) -> bool:
        return bool(self._to_wake)

    @property
    def is_still(self) -> bool:
        return not any(servo.velocity for servo in self.servos.values())

    @property
    def is_parked(self) -> bool:
        return all(servo.is_parked for servo in self.servos.values())

    def follow(self, targets: Sequence[float], elapsed_s: float, is_rolling: bool = True) -> Outputs:
        """`targets` are in the outlets' order, and may be anything. Switches need `is_rolling`.

        During a jog there are fingers in the machine, so the other ports only come to a stand or go off.
        """
        step_s, is_jogging = min(elapsed_s, LONGEST_STEP_S), bool(self.jogged)
        for (number, port), target in zip(self.ports.items(), targets, strict=True):
            is_frozen = number in self._unasked or (is_jogging and port.jog is None)
            if isinstance(port, Switch):
                port.follow(target, elapsed_s, is_rolling and (port.is_on or not is_frozen))
            elif isinstance(port, Servo) and is_frozen:
                port.brake(step_s)
            elif isinstance(port, Servo):
                port.follow(target, step_s, self._jog_speed)
            elif not is_frozen:
                port.follow(target)
        self._wake_in_s -= step_s
        if self._to_wake and self._wake_in_s <= 0 and not is_jogging:
            self._to_wake.pop(0).wake()
            self._wake_in_s = WAKE_EVERY_S
        return self._finish_step(step_s)

    def hold(self, elapsed_s: float, is_dark: bool = True) -> Outputs:
        """Brakes every servo at its limit, and turns switches off."""
        step_s = min(elapsed_s, LONGEST_STEP_S)
        for servo in self.servos.values():
            servo.hold(step_s)
        self._put_at_ease(is_dark)
        return self._finish_step(step_s)

    def interrupt(self) -> Outputs:
        """The board is about to be out of reach. A jog goes no further, but the others still wait for it."""
        jogged = [self.ports[number] for number in self.jogged]
        self._put_at_ease(is_dark=True)
        for port in jogged:
            port.jog = port.resting_jog
        return self.outputs()

    def darken(self) -> None:
        """For STOP and Power off: a DMX slot that is now a light's loses the position that it had."""
        self._keep_removed(self.removed, is_dark=True)

    def park(self, elapsed_s: float) -> Outputs:
        step_s = min(elapsed_s, LONGEST_STEP_S)
        for servo in self.servos.values():
            servo.park(step_s)
        self._put_at_ease(is_dark=True)
        return self._finish_step(step_s)

    def let_go(self, only_relaxing: bool = False) -> Outputs:
        for servo in self.servos.values():
            if servo.outlet.relax_s is not None or not only_relaxing:
                servo.is_limp, servo.velocity = True, 0.0
        self._put_at_ease(is_dark=True)
        return self.outputs()

    def outputs(self) -> Outputs:
        return {number: port.output for number, port in self._sent_ports().items()}

    def _sent_ports(self) -> dict[int, GuardedPort]:
        ports = {**self.ports, **{number: servo for number, servo in self.removed.items() if servo.is_held}}
        last = self._slots_sent  # A shorter packet would leave a node's further slots as they were.
        return {last: Dimmer(Outlet(last, "dimmer", 0, 1, 0, 1, 1)), **ports} if last else ports

    def _finish_step(self, step_s: float) -> Outputs:
        for servo in self.removed.values():
            servo.brake(step_s)
        for servo in self.servos.values() if self._is_dmx else ():
            servo.is_held |= not servo.is_limp
        return self.outputs()

    def _is_withheld(self, servo: Servo) -> bool:
        return servo.outlet.number in self._unasked

    def _withhold(self, number: int) -> None:
        self._unasked.add(number)
        self.ports[number].leave()

    def _keep_removed(self, known: Mapping[int, Servo], is_dark: bool = False) -> None:
        """As far as other ports have not taken their slots. A light does once asked, or to be dark."""
        asked = self.ports if is_dark else self.asked
        taken = {*self.servos, *(n + second for n in asked for second in {0, self.ports[n].outlet.fine})}
        self.removed = {number: servo for number, servo in known.items() if number not in taken}
        for number, servo in self.removed.items():
            servo.leave()
            if number + 1 in taken or number in self._still_coarse:
                servo.outlet = replace(servo.outlet, fine=False)
        self._still_coarse &= self.ports.keys()

    def _find_zeroed(self) -> None:
        """A servo on a slot that has been sent as 0 is there, and must ramp from there."""
        for number, servo in self.servos.items():
            if self._is_dmx and not servo.is_held and number <= self._slots_sent:
                servo.position, servo.is_held = 0.0, True

    def _put_at_ease(self, is_dark: bool) -> None:
        self._cut_switches()
        for port in self.ports.values():
            if is_dark or isinstance(port, Switch):
                port.jog = None
            if is_dark and isinstance(port, Dimmer):
                port.level = 0.0

    def _cut_switches(self) -> None:
        for port in self.ports.values():
            if isinstance(port, Switch):
                port.cut()
