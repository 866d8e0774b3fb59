import socket

import numpy as np
import pytest
from running import running, wait_until

from marotte.ipc.bus import Bus, Ticket
from marotte.ipc.datagrams import Frame, FrameAssembler, frame_slices
from marotte.ipc.messages import EngineAddress

SECRET = bytes(range(16))


def test_a_large_frame_goes_in_slices_of_which_any_may_be_lost():
    old, new = (Frame(7, tick, 0, True, np.arange(1000, dtype=np.float32) + tick) for tick in (1, 2))
    slices = frame_slices(SECRET, old)
    assert len(slices) == 3
    assert max(map(len, slices)) < 1400
    assembler = FrameAssembler(SECRET)
    assert assembler.add(slices[-1]) is None
    assert assembler.add(b"x" + slices[0][1:]) is None
    np.testing.assert_array_equal([*map(assembler.add, slices)][-1].values, old.values)
    frame = [*map(assembler.add, frame_slices(SECRET, new)[1:])][-1]
    assert (frame.tick, frame.values[0], frame.values[-1]) == (2, old.values[0], new.values[-1])


def test_what_lacks_the_secret_or_is_malformed_is_dropped_and_counted(face_show):
    with running(face_show) as show, socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        ticket, pids = show.run.ticket, show.pids
        [address, _] = Bus(ticket, EngineAddress).poll()
        for datagram in (
            b"",
            b"hello",
            ticket.secret,
            ticket.secret + b"\xc1\xff",
            ticket.secret + b"\x91\x01",
        ):
            udp.sendto(datagram, ("127.0.0.1", address.input_port))
        with socket.create_connection(("127.0.0.1", ticket.port), timeout=30) as stranger:
            stranger.sendall(b"GET / HTTP/1.1\r\n\r\n")
            assert stranger.recv(1) == b""
        with pytest.raises(ConnectionError):
            Bus(Ticket(ticket.port, SECRET, ticket.folder))
        wait_until(lambda: show.status()["dropped"] == 5)
        show.command("play")
        wait_until(lambda: show.frames[-1].rolling)
        assert show.pids == pids
