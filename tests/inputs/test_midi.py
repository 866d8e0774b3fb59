import os
import pty
import tty

import mido
import pytest
from running import running, wait_until
from samples import sample

from marotte import Show
from marotte.formats.protocols.midi import MidiSignals


def test_each_kind_of_message_is_a_signal_however_the_bytes_are_cut():
    stream = bytes.fromhex(
        "b1 07 7f 07 f8 00  90 3c 40 3c 00  f0 01 02 f7 55  e0 00 00  d2 7f 00  a0 3c 7f  c0 05"
    )
    signals = MidiSignals()
    assert [signal for byte in stream for signal in signals.feed([byte])] == [
        ("midi:2/cc/7", 1), ("midi:2/cc/7", 0), ("midi:1/note/60", 64 / 127), ("midi:1/note/60", 0),
        ("midi:1/bend", -1), ("midi:3/pressure", 1), ("midi:3/pressure", 0), ("midi:1/pressure/60", 1),
    ]  # fmt: skip


def test_another_programs_scale_is_eight_notes():
    messages = (message for message in mido.MidiFile(sample("midi/c-major-scale.mid")) if not message.is_meta)
    signals = MidiSignals().feed(byte for message in messages for byte in message.bytes())
    assert [name for name, value in signals if value] == [
        f"midi:1/note/{n}" for n in (60, 62, 64, 65, 67, 69, 71, 72)
    ]


def test_a_midi_cable_drives_channels_and_moves_and_eases_to_rest_when_pulled(face_show):
    for binding in (
        {"input": "midi:1/cc/1", "channel": "cheekPuff"},
        {"input": "midi:1/note/60", "channel": "jawForward"},
        {"input": "midi:1/note/62", "channel": "tongueOut", "mode": "toggle"},
        {"input": "midi:1/note/64", "move": "laugh"},
    ):
        Show(face_show).edit("set_binding", puppet="face", binding=binding)
    cable, socket = pty.openpty()
    tty.setraw(socket)
    with running(face_show, "play", "--input", f"midi:{os.ttyname(socket)}") as show:
        os.write(
            cable, bytes.fromhex("b0 01 7f  90 3c 20  3e 05 3e 00  40 05 40 00")
        )  # The last two are soft taps.
        wait_until(lambda: show.value("face.cheekPuff") == 1)
        wait_until(lambda: show.value("face.jawForward") == pytest.approx(32 / 127))
        wait_until(lambda: show.value("face.tongueOut") == 1)
        wait_until(lambda: any(show.value("face.happy", frame) > 0.9 for frame in show.frames))
        os.close(cable)
        wait_until(lambda: show.value("face.cheekPuff") == 0)
    os.close(socket)
