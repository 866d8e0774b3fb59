"""Three shows, as real processes, share one stage over a bad network."""

import os
import signal
from contextlib import ExitStack
from dataclasses import replace

import numpy as np
from figurines import figurine_show
from lossy_relay import LossyRelay
from PIL import Image
from running import refusal, running, wait_until
from senders import datagrams, listening, to
from svgs import still

from marotte import Show
from marotte.document.invitations import parse_invitation
from marotte.edits.editor import Editor, open_show
from marotte.playback.clips import mixdown

LONG_S = 200
ARM = "it.upper_arm.extend.y"


def with_clock(show, channel, end):
    """The channel rises all the time, so its value tells which moment is showing."""
    show.key(0, {channel: 0.1 * end})
    show.key(LONG_S, {channel: end})
    return show


def guests(host):
    return {guest["name"]: guest for guest in host.get("status")["hosting"]["guests"]}


def wait_state(host, name, state):
    wait_until(lambda: guests(host).get(name, {}).get("state") == state)


def track(frames, show, *channels):
    return np.array([[show.value(channel, frame) for channel in channels] for frame in frames]).T


def longest_run(mask):
    return np.diff(np.flatnonzero(~np.r_[False, mask, False])).max() - 1


def test_one_is_killed_and_returns_while_the_others_go_on_and_all_is_recorded(tmp_path):
    home = Show.new(tmp_path / "host", "face")
    ann = with_clock(Show.new(tmp_path / "ann", "face"), "face.cheekPuff", 1)
    ann.edit(
        "set_behaviour",
        puppet="face",
        behaviour={"kind": "sway", "channels": ["noseSneerLeft"], "every_s": 1},
    )
    bob = with_clock(figurine_show(tmp_path / "bob"), "it.heading", 1000)
    bob.edit("alter_skeleton", puppet="it", move="prune", alteration={"action": "prune", "joint": "top"})

    with ExitStack() as stack:
        link = stack.enter_context(listening())
        flags = "--no-browser", "--port", 0, "--guests", "--link", to("osc", link)
        host = stack.enter_context(running(home.folder, "studio", *flags))
        invitation = parse_invitation(wait_until(lambda: host.get("status")["hosting"]["invitations"])[0])
        assert invitation.host == "127.0.0.1"
        relays = [stack.enter_context(LossyRelay(invitation.port, seed, 0.05, 0.04)) for seed in (1, 2)]
        for_ann, for_bob = (replace(invitation, port=relay.port) for relay in relays)
        steady = stack.enter_context(running(ann.folder, "play", "--join", for_ann))

        with running(bob.folder, "play", "--rate", 50, "--join", for_bob) as doomed:
            wait_state(host, "ann", "here")
            wait_state(host, "bob", "here")
            assert [guests(host)[name]["puppets"] for name in ("ann", "bob")] == [["face-2"], ["it"]]
            host.wait_frames(30)
            host.command("record", count_in_s=0)
            host.wait_mode("recording")
            host.command("touch", values={"face.jawOpen": 0.5, "face-2.cheekPuff": 0})
            host.wait_frames(30)
            for pid in doomed.pids.values():
                os.kill(pid, signal.SIGKILL)
        wait_state(host, "bob", "away")
        host.wait_frames(10)

        # Now his arm is far from where it was, and he has lost a limb.
        bob.add_mix("it.heading", ARM, [(0, 54), (1, 54)])
        bob.add_script("prune", "prune")
        rigs = len(host.rigs)
        with running(bob.folder, "play", "--join", for_bob):
            wait_until(lambda: host.value(ARM) == 54 and host.altered.log)
            host.wait_frames(30)
            assert len(host.rigs) == rigs and guests(host)["bob"]["puppets"] == ["it"]
            seen = guests(host)["ann"]
            host.command("pause")
            [clip] = host.wait_clips(1)
        wait_until(lambda: [*guests(host)] == ["ann"])
        datagrams(link, 1000)  # Those that have waited may be from before the guests came.
        sent = b"".join(wait_until(lambda: datagrams(link, 20)))
        assert b"/marotte/face/" in sent and b"/marotte/face-2/" not in sent and b"/marotte/it/" not in sent

        host.command("send_away", guest=seen["id"])
        wait_until(lambda: "sent you away" in steady.get("status")["visiting"]["summary"])
        stranger = replace(invitation, token="guess")
        assert "The token is wrong" in refusal("play", bob.folder, "--join", stranger)

    assert all(0.02 < r.dropped / (r.passed + r.dropped) < 0.09 and r.overtaken > 10 for r in relays)
    assert 2 < seen["loss_percent"] < 9 and seen["delay_ms"] > 20

    opened = open_show(home.folder)
    take = opened.library.take(clip["label"])
    values, driven = (dict(zip(take.names, rows.T, strict=True)) for rows in take.rows(0, take.ticks))

    # Bob held while he was away, and then went to his new place without a jump.
    heading, arm, is_away = values["it.heading"], values[ARM], ~driven["it.heading"]
    assert is_away.sum() >= 10 and np.ptp(heading[is_away]) == 0
    assert (arm[0], arm[-1]) == (0, 54) and np.abs(np.diff(arm)).max() < 54 / 12

    # He was silent for over 120 ticks. Ann went on through them, and the take has what she performed.
    clock, sneer = values["face-2.cheekPuff"], values["face-2.noseSneerLeft"]
    assert driven["face-2.cheekPuff"].all() and np.diff(clock).min() >= 0
    assert longest_run(np.diff(heading) == 0) > 120 > 2 * longest_run(np.diff(clock) == 0)
    assert np.mean(np.diff(clock) > 0) > 0.9
    own_clock, own_sneer = track(steady.frames, steady, "face.cheekPuff", "face.noseSneerLeft")
    assert np.ptp(sneer) > 0.2
    assert np.percentile(np.abs(sneer - np.interp(clock, own_clock, own_sneer)), 80) < 0.003

    # With all of them gone, it plays as it was seen.
    baked, live = home.bake(), [f for f in host.frames if f.rolling and f.position > 15]
    for channel in ("face-2.noseSneerLeft", "it.heading", "face.jawOpen"):
        played = baked[channel][[frame.position for frame in live]]
        assert np.abs(played - track(live, host, channel)[0]).max() < 1e-3
    assert opened.rig.alterations == ("it.prune top",)
    assert [len(mixdown(opened).altered(time_s)) for time_s in (0.1, take.duration_s)] == [0, 4]
    assert home.check() == []
    still(Editor(home.folder), tmp_path / "all.png", (480, 270))
    pixels = np.asarray(Image.open(tmp_path / "all.png").convert("RGB")).astype(int)
    for third in np.split(pixels, 3, axis=1):
        assert (np.abs(third - pixels[0, 0]).sum(axis=2) > 40).mean() > 0.02
