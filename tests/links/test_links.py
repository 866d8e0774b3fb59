import json
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest
from running import free_udp_port, new_show, refusal, running, wait_until
from senders import datagrams, listening, to

from marotte.document.links.link import parse_link
from marotte.edits.editor import open_show
from marotte.errors import MarotteError
from marotte.links.udp import Destination
from marotte.playback.problems import problems

EXAMPLE = Path(__file__).parents[2] / "examples" / "read_frames.py"


@contextmanager
def printing(folder, *command):
    """Yields a function that gives all that the command has printed."""
    path = folder / f"{command[-1]}.txt"
    with path.open("w") as file, subprocess.Popen([*map(str, command)], stdout=file) as process:
        try:
            yield path.read_text
        finally:
            process.kill()


def with_link(folder, text):
    with (folder / "show.toml").open("a") as file:
        file.write(f"\n[[links]]\n{text}\n")
    return folder


def test_links_come_and_go_and_none_waits_for_another(tmp_path):
    def cheeks(udp):
        parts = map(json.loads, datagrams(udp))
        return [part["channels"]["cheekPuff"] for part in parts if "cheekPuff" in part.get("channels", ())]

    def links():
        return {name for name in show.pids if name.startswith("link")}

    with ExitStack() as stack:
        well, frozen, deaf = (stack.enter_context(listening()) for _ in range(3))
        named = to("frames", well), to("frames", frozen), to("osc", deaf)
        flags = [word for spec in named for word in ("--link", spec)]
        folder = new_show(tmp_path / "show", "face")
        show = stack.enter_context(running(folder, "studio", "--no-browser", "--port", 0, *flags))
        dead = f"osc:127.0.0.1:{free_udp_port()}"
        show.edit("add_link", to=dead)
        wait_until(lambda: links() == {f"link {spec}" for spec in (*named, dead)})
        show.post("power", on=True)
        wait_until(lambda: cheeks(frozen))

        victim = psutil.Process(show.pids[f"link {named[1]}"])
        victim.send_signal(signal.SIGSTOP)
        try:
            wait_until(lambda: victim.status() == psutil.STATUS_STOPPED)
            datagrams(frozen, 10_000)
            show.kill(f"link {dead}")
            for value in (0.25, 0.5, 0.75):
                show.command("touch", values={"face.cheekPuff": value})
                wait_until(lambda value=value: value in cheeks(well))
            show.edit("remove_link", to=dead)
            wait_until(lambda: f"link {dead}" not in links())
            assert not datagrams(frozen)
        finally:
            victim.send_signal(signal.SIGCONT)
        assert wait_until(lambda: cheeks(frozen))[0] == 0.75  # It replays nothing that it missed.
        assert "links" not in (folder / "show.toml").read_text().replace("links = []", "")


def test_oscdump_and_the_example_read_a_running_show(tmp_path):
    osc, vmc, frames = (free_udp_port() for _ in range(3))
    messages = 'messages = [{ address = "/cheek", channels = ["person.cheekPuff"], range = [0, 100] }]'
    folder = with_link(new_show(tmp_path / "show", "person"), f'to = "osc:{osc}"\n{messages}')
    flags = "--link", f"osc:{osc}", "--link", f"vmc:{vmc}", "--link", f"frames:{frames}"
    with running(folder, "play", "--rate", 20, *flags) as show, ExitStack() as stack:
        show.command("touch", values={"person.cheekPuff": 0.25})
        of_osc, of_vmc = (stack.enter_context(printing(tmp_path, "oscdump", "-L", n)) for n in (osc, vmc))
        command = sys.executable, "-I", "-S", EXAMPLE, "person", "cheekPuff", frames
        of_frames = stack.enter_context(printing(tmp_path, *command))
        wait_until(lambda: "/cheek f 25.000000" in of_osc())
        wait_until(lambda: re.search(r"^\d+\.\d+ 0\.25$", of_frames(), re.M))
        wait_until(
            lambda: '/VMC/Ext/Blend/Val sf "CheekPuff" 0.250000' in of_vmc() and "/VMC/Ext/T f" in of_vmc()
        )
        assert re.search(r'/VMC/Ext/Bone/Pos sfffffff "LeftUpperArm"( -?\d\.\d{6}){7}\n', of_vmc())
        assert "/VMC/Ext/OK i 1" in of_vmc()
        assert "/marotte" not in of_osc()


@pytest.mark.parametrize("kind", ["osc", "vmc", "frames"])
@pytest.mark.parametrize("host", ["255.255.255.255", "192.0.2.255", "224.0.0.1", "0.0.0.0", "3758096385"])
def test_a_link_leads_to_one_machine(kind, host):
    with pytest.raises(ValueError, match="address"):
        parse_link(f"{kind}:{host}:9000")


def test_a_name_that_stands_for_many_machines_gets_nothing(monkeypatch):
    monkeypatch.setattr("socket.gethostbyname", lambda _: "224.0.0.1")
    assert "multicast" in Destination(parse_link("osc:everyone.invalid:9000")).send([])


def test_usual_hosts_and_ports_may_be_left_out():
    specs = map(parse_link, ("vmc", "VMC:localhost/ann", "frames", "osc:9000"))
    assert [*map(str, specs)] == [
        "vmc:127.0.0.1:39539", "vmc:127.0.0.1:39539/ann", "frames:127.0.0.1:9760", "osc:127.0.0.1:9000",
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('to = "osc:lights"', "links #1 › to: write osc:HOST:PORT"),
        ('to = "vmc"\npattern = "/{channel}"', "pattern: pattern is only for a link of the kind 'osc'"),
        ('to = "vmc"\npuppets = ["a", "b"]', "only one"),
        ('to = "osc:9"\npattern = "/{puppet}"', "must have {channel}"),
        ('to = "osc:9"\npattern = "/{pupet}/{channel}"', "must be an OSC address"),
        ('to = "osc:9"\nmessages = [{ address = "jaw", channels = ["a.b"] }]', "#1 › address"),
        ('to = "osc:9"\nmessages = [{ address = "/a", channels = ["a.b"], range = [0, inf] }]', "› range"),
    ],
)
def test_a_bad_link_is_refused_with_its_place(face_show, text, cause):
    with pytest.raises(MarotteError, match=r"show\.toml, line \d+") as refused:
        open_show(with_link(face_show, text))
    assert cause in str(refused.value)


def test_what_a_link_lacks_is_reported(face_show):
    with_link(face_show, 'to = "osc:9"\nmessages = [{ address = "/a", channels = ["face.jawOpne"] }]')
    with_link(face_show, 'to = "vmc"\npuppets = ["fac"]')
    with_link(face_show, 'to = "osc:localhost:9"')
    unknown, absent, twice = problems(open_show(face_show))
    assert "/a is not sent, as there is no channel 'face.jawOpne'. Did you mean 'face.jawOpen'?" in unknown
    assert "vmc:127.0.0.1:39539: there is no puppet 'fac'. Did you mean 'face'?" in absent
    assert "listed twice" in twice


def test_vmc_needs_a_humanoid_or_a_face(tmp_path):
    assert "--link vmc:127.0.0.1:9: VMC carries a humanoid or a face" in refusal(
        "play", new_show(tmp_path / "show", "empty"), "--link", "vmc:9"
    )
