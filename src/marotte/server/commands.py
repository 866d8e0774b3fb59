"""Carries out what a studio or a program asks of the running show, and says how things stand."""

from marotte.errors import MarotteError, suggest
from marotte.live.messages import Armed
from marotte.server.exports import Exports
from marotte.server.house import House
from marotte.server.protocol import ArmPuppets, Command, DeviceView, Status, Touch
from marotte.show.edits.cast import find_puppet


def carry_out(house: House, command: Command) -> None:
    opened = house.edition.opened
    match command:
        case Touch(values, let_go):
            for name in values:
                if opened.rig.find(name) is None:
                    raise MarotteError(f"There is no channel '{name}'. {suggest(name, opened.rig.index)}")
            house.inputs.touch(values, values.keys() if let_go else ())
        case ArmPuppets(puppets):
            for name in puppets:
                find_puppet(opened.show, name)
            house.armed = Armed(puppets)
            house.bus.publish(house.armed)
            house.tell()
        case _:
            house.bus.publish(command)


def status(house: House, exports: Exports, host_name: str) -> Status:
    """`host_name` is this machine's as the asker knows it."""
    show, engine, armed = house.edition.opened.show, house.engine, house.armed.puppets
    return Status(
        transport=house.transport,
        armed=[name for name in show.puppets if armed is None or name in armed],
        power=house.power.on,
        stopped=house.power.stopped,
        stop_url=f"http://{host_name}:{house.access.stop_port}{house.access.stop_path}",
        running=engine is not None,
        realtime=bool(engine and engine.realtime),
        rate_hz=show.rate_hz,
        missed=engine.missed if engine else 0,
        late_p99_us=engine.late_us.p99 if engine else 0,
        devices=[DeviceView(name, d.summary, d.ok, d.dropped) for name, d in sorted(house.devices.items())],
        exports=exports.views(),
    )
