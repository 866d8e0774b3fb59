"""A running stage, and guests made by hand that break its rules."""

import select
import socket
import time
from contextlib import closing

import numpy as np
import pytest
from running import running, wait_until

from marotte.document.invitations import parse_invitation
from marotte.errors import MarotteError
from marotte.ipc.guest_slices import FrameSlice
from marotte.runtime.guests.datagram_relay import DatagramCounter
from marotte.runtime.guests.host_connection import HostConnection
from marotte.runtime.guests.protocol import MAX_DATAGRAMS_HZ, Datagram, Offer, SessionKeys

FACE = Offer({"pal": '[body]\nkind = "face"\n'}, {}, 1, ("pal.jawOpen",), ())
FILE = f"guest-{'0' * 32}.png"


def posted(tick, value):
    return Datagram(tick, 1, FrameSlice(0, 60, tick, 0, 0, np.float32([value]).tobytes()))


def test_a_lane_takes_only_sealed_datagrams_and_only_so_many():
    keys, other = SessionKeys("token", b"1", b"2"), SessionKeys("token", b"1", b"3")
    counter, now_s, datagram = DatagramCounter("ann", 1, keys), time.monotonic(), keys.signed(1, posted(0, 1))
    forged = other.signed(1, posted(0, 1)), datagram[:-1] + b"x", datagram[:30], b""
    assert not any(counter.admit(each, now_s) for each in forged) and not counter.is_heard
    admitted = sum(bool(counter.admit(datagram, now_s + number / 20_000)) for number in range(20_000))
    assert MAX_DATAGRAMS_HZ <= admitted <= 1.1 * MAX_DATAGRAMS_HZ


def with_guest(invitation, number, offer=FACE, files=None):
    call = HostConnection(invitation, bytes([number]) * 16, f"guest {number}")
    try:
        while not call.names:
            call.tend(offer, files or {})
            assert call.wire.is_open
            select.select([call.wire.socket], [], [], 0.05)
    except MarotteError:
        call.disconnect(is_leaving=False)
        raise
    return call


def test_bad_guests_are_refused_and_a_good_one_outlasts_them_and_a_killed_door(face_show, tmp_path):
    with running(face_show, "play", "--guests") as host:
        invitation = parse_invitation(wait_until(lambda: host.get("status")["hosting"]["invitations"])[0])
        address, started_s = (invitation.host, invitation.port), time.monotonic()

        def is_shown(call, name, value, times=1):
            call.tend(FACE, {})
            call.send_datagrams([posted(round((time.monotonic() - started_s) * 60), value)] * times)
            return name in [*host.rigs.values()][-1].index and host.value(name) == value

        (tmp_path / "file").write_bytes(b"other")
        for files, words in (
            ({"../../show.toml": 5}, "named after their contents"),
            ({FILE: 10**9}, "at most 200,000,000 bytes"),
            ({FILE: 2}, "More was sent"),
            ({FILE: 5}, "changed while it was being sent"),
        ):
            with pytest.raises(MarotteError, match=words):
                with_guest(invitation, 1, Offer({}, files, 1, (), ()), {FILE: tmp_path / "file"})
        with pytest.raises(MarotteError, match=r"show this puppet\. it\.toml, line 1, in body"):
            with_guest(invitation, 1, Offer({"it": "body = 1"}, {}, 1, (), ()))

        with closing(socket.create_connection(address)) as mute:
            mute.send(b"\0\0\1\0half a message")
            good, flooder = with_guest(invitation, 2), with_guest(invitation, 3)
            wait_until(
                lambda: (
                    is_shown(flooder, "pal-2.jawOpen", np.nan, 1000),
                    is_shown(good, "pal.jawOpen", 0.5),
                )[1]
            )
            assert host.value("pal-2.jawOpen") == 0
            crowded = [*host.rigs.values()][-1]
            flooder.disconnect(is_leaving=True)
            wait_until(lambda: [*host.get("show")["show"]["puppets"]] == ["face", "pal"])

        # An engine resumes only from a frame of the rig that it is given.
        wait_until(lambda: "pal-2.jawOpen" not in host.rigs.get(host.frames[-1].rig_version, crowded).index)
        host.wait_frames(10)
        before = len(host.frames)
        host.kill("engine")
        host.kill("guests")
        good.disconnect(is_leaving=False)
        wait_until(lambda: host.get("status")["running"] and socket.socket().connect_ex(address) == 0)
        good = with_guest(invitation, 2)
        assert good.names == ["pal"] and {host.value("pal.jawOpen", f) for f in host.frames[before:]} == {0.5}
        wait_until(lambda: is_shown(good, "pal.jawOpen", 0.25))
        good.disconnect(is_leaving=False)

        host.command("new_token")
        wait_until(lambda: str(invitation) not in host.get("status")["hosting"]["invitations"])
        with pytest.raises(MarotteError, match="no longer in use"):
            with_guest(invitation, 4)
    assert [path.name for path in face_show.glob("puppets/*.toml")] == ["face.toml"]
