"""Carries out what a studio or a program asks of the running show, and says how things stand."""

import time

from marotte.errors import require_known
from marotte.formats.script import ScriptReader
from marotte.live.messages import Armed
from marotte.live.move_messages import EndScript, Fire, Release
from marotte.live.script_feed import ScriptFeed
from marotte.live.sound.messages import Tap
from marotte.server.exports import Exports
from marotte.server.house import House
from marotte.server.learning import Learner
from marotte.server.protocol.commands import ArmPuppets, Command, CueScript, EndLearning, Learn, LetGo, Touch
from marotte.server.protocol.status import DeviceView, Status
from marotte.show.edits.cast import find_puppet
from marotte.show.scripts import script_lines, script_source


def carry_out(house: House, command: Command) -> None:
    show, rig = house.edition.opened.show, house.edition.opened.rig
    match command:
        case Touch(values=values, let_go=let_go):
            for name in values.keys() - rig.aliases.keys():
                require_known("channel", name, rig.index)
            house.inputs.touch(values, values.keys() if let_go else ())
        case LetGo(channels, rest):
            known = show.channels()
            names = house.checkpoint.drives.keys() & known.keys() if channels is None else set(channels)
            rests = {name: require_known("channel", name, known).rest for name in names}
            house.inputs.touch(rests if rest else {}, names)
        case ArmPuppets(puppets):
            for name in puppets:
                find_puppet(show, name)
            house.armed = Armed(puppets)
            house.bus.publish(house.armed)
        case Fire(move) | Release(str(move)):
            require_known("move", move, rig.moves)
            house.bus.publish(command)
        case CueScript(name, text):
            source = script_source(name) if name else "The script"
            text = require_known("script", name, show.scripts) if text is None else text
            lines = list(ScriptReader(source, rig.moves).lines(script_lines(text)))
            house.feed_script(ScriptFeed(name if command.text is None else "", iter(lines)))
        case EndScript():
            house.feed_script(None)
            house.bus.publish(command)
        case Learn():
            house.learn(Learner(show, command))
        case EndLearning(keep):
            house.end_learning(keep)
        case Tap():
            house.bus.publish(Tap(time.perf_counter_ns()))
        case _:
            house.bus.publish(command)
    if not isinstance(command, Touch):
        house.tell()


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
        touched=house.checkpoint.touched,
        prompting=house.prompting,
        is_performing=house.is_performing,
        learning=house.learner.view() if house.learner else None,
        sound=house.sound,
    )
