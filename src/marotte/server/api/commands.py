"""Carries out what a studio or a program asks of the running show, and says how things stand."""

import asyncio
import time

from marotte.document.folder import OpenShow
from marotte.document.input_kinds import INPUTS, parse_input
from marotte.document.links.link import links_by_target, parse_link
from marotte.document.scripts import script_source, spoken_lines
from marotte.edits.cast import find_puppet
from marotte.errors import MarotteError, as_sentence, require, require_known
from marotte.formats.script import ScriptReader
from marotte.inputs.tracking.messages import ChooseTracking
from marotte.ipc.messages import Armed, SetInput
from marotte.motion.moves.script import ScriptLine
from marotte.playback.lip_sync_motion import chosen_speaker
from marotte.runtime.engine.messages import EndScript, Fire, Release
from marotte.runtime.guests.messages import GuestCommand
from marotte.runtime.links.machine_messages import Jog
from marotte.runtime.script_feed import ScriptFeed
from marotte.runtime.sound.messages import Tap
from marotte.runtime.speech.messages import Hush
from marotte.server.jobs.exports import Exports
from marotte.server.protocol.commands import (
    ArmPuppets,
    Command,
    CueScript,
    EndLearning,
    Learn,
    LetGo,
    Say,
    Touch,
)
from marotte.server.protocol.status import DeviceView, Status
from marotte.server.state import ServerState
from marotte.server.studio.learning import Learner
from marotte.voice.piper_voices import require_piper


async def prepare(server_state: ServerState, command: Command) -> None:
    """What must be done for it first, away from the event loop: a script's speech is made."""
    if isinstance(command, CueScript):
        await asyncio.to_thread(_cued_lines, server_state.revision.opened, command)


def _cued_lines(opened: OpenShow, cue: CueScript) -> list[ScriptLine]:
    show, source = opened.show, script_source(cue.name) if cue.name else "The script"
    text = require_known("script", cue.name, show.scripts) if cue.text is None else cue.text
    lines = list(ScriptReader(source, show.script_words()).whole(text))
    return list(spoken_lines(show, opened.library, source, lines))


def begin_saying(server_state: ServerState, say: Say) -> str:
    """Returns its id."""
    return server_state.talk.begin(
        chosen_speaker(server_state.revision.opened.show, say.puppet), say.text, say.interrupt, say.id
    )


def begin_text(server_state: ServerState, say: Say) -> str:
    """Returns its id."""
    if not any(map(str.isalnum, say.text)):
        raise MarotteError("There are no words to say. Give some text.")
    require_piper()
    return begin_saying(server_state, say)


def require_heard(server_state: ServerState, command: Command) -> None:
    """For a program, which cannot see who is armed as a performer does."""
    if isinstance(command, Touch) and (armed := server_state.armed.puppets) is not None:
        touched = {name.partition(".")[0] for name in command.values}
        if unarmed := touched.intersection(server_state.revision.opened.show.puppets).difference(armed):
            raise MarotteError(f"'{min(unarmed)}' is not armed, so nothing would move. Arm it first.")


def carry_out(server_state: ServerState, command: Command) -> None:
    show, rig = server_state.revision.opened.show, server_state.revision.opened.rig
    match command:
        case Touch(values=values, let_go=let_go):
            for name in values.keys() - rig.aliases.keys():
                require_known("channel", name, rig.index)
            server_state.inputs.touch(values, values.keys() if let_go else ())
        case LetGo(channels, rest):
            known = show.channels()
            names = (
                server_state.checkpoint.drives.keys() & known.keys() if channels is None else set(channels)
            )
            rests = {name: require_known("channel", name, known).rest for name in names}
            server_state.inputs.touch(rests if rest else {}, names)
        case ArmPuppets(puppets):
            for name in puppets:
                find_puppet(show, name)
            server_state.armed = Armed(puppets)
            server_state.bus.publish(server_state.armed)
        case Fire(move) | Release(str(move)):
            require_known("move", move, rig.moves)
            server_state.bus.publish(command)
        case CueScript(name, text):
            lines = _cued_lines(server_state.revision.opened, command)
            server_state.feed_script(ScriptFeed(name if text is None else "", iter(lines)))
        case EndScript():
            server_state.feed_script(None)
            server_state.bus.publish(command)
            server_state.bus.publish(Hush())
        case Say():
            begin_text(server_state, command)
        case SetInput(spec, on):
            server_state.bus.publish(SetInput(_switchable(spec), on))
        case ChooseTracking():
            server_state.tracking.choose(command)
        case Learn():
            server_state.learn(Learner(show, command))
        case EndLearning(keep):
            server_state.end_learning(keep)
        case Jog():
            server_state.bus.publish(_allowed_jog(server_state, command))
        case Tap():
            server_state.bus.publish(Tap(time.perf_counter_ns()))
        case _ if isinstance(command, GuestCommand):
            server_state.guests.carry_out(command, show)
        case _:
            server_state.bus.publish(command)
    if not isinstance(command, Touch):
        server_state.tell()


def _allowed_jog(server_state: ServerState, jog: Jog) -> Jog:
    """A port can always be given back."""
    try:
        jog = Jog(parse_link(jog.to).target, jog.number, jog.value)
    except ValueError as error:
        raise MarotteError(as_sentence(error)) from None
    if jog.value is not None:
        link = require_known("link", jog.to, links_by_target(server_state.revision.opened.show.links))
        require_known("port", str(jog.number), {str(port.number): port for port in link.ports})
        if not server_state.power.on:
            raise MarotteError("Nothing moves without Power. Turn it on, and then jog.")
    return jog


def _switchable(text: str) -> str:
    """A request never names a file or a device of this machine."""
    try:
        spec = parse_input(text)
        require(INPUTS[spec.kind].is_switchable, "give it to the command line's --input")
        require(not spec.path, f"write just '{spec.kind}'")
    except ValueError as error:
        raise MarotteError(f"The input '{text[:80]}' cannot be turned on or off: {error}") from None
    return str(spec)


def status(server_state: ServerState, exports: Exports, host_name: str) -> Status:
    """`host_name` is this machine's as the asker knows it."""
    show, engine, armed = server_state.revision.opened.show, server_state.engine, server_state.armed.puppets
    own = [name for name, puppet in show.cameras_last().items() if not puppet.guest]
    return Status(
        transport=server_state.transport,
        armed=[name for name in own if armed is None or name in armed],
        power=server_state.power.on,
        stopped=server_state.power.stopped,
        stop_url=f"http://{host_name}:{server_state.access.stop_port}{server_state.access.stop_path}",
        running=engine is not None,
        realtime=bool(engine and engine.realtime),
        rate_hz=show.rate_hz,
        missed=engine.missed if engine else 0,
        late_p99_us=engine.late_us.p99 if engine else 0,
        devices=[
            DeviceView(name, d.summary, d.ok, d.dropped) for name, d in sorted(server_state.devices.items())
        ],
        exports=exports.views(),
        touched=server_state.checkpoint.touched,
        prompting=server_state.prompting,
        is_performing=server_state.is_performing,
        is_cued=server_state.is_cued,
        learning=server_state.learner.view() if server_state.learner else None,
        sound=server_state.sound,
        tracking=server_state.tracking.view(),
        sayings=server_state.talk.unfinished(),
        lip_syncs=server_state.lip_syncs.views(),
        hosting=server_state.guests.view(show),
        visiting=server_state.guests.visiting,
    )
