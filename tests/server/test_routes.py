import io

import av
import httpx
import pytest
from PIL import Image
from running import PATIENCE_S, contents, new_show, running, wait_until

from marotte import Show
from marotte.ipc.messages import Access
from marotte.ipc.run_state import RunState
from marotte.server.studio.remote import remote


def test_bad_requests_are_refused_with_their_cause(face_show):
    before = contents(face_show)
    with running(face_show) as show:
        for route, body, cause in [
            ("commands", {"type": "touch", "values": {"face.jawOpn": 1}}, "Did you mean 'face.jawOpen'?"),
            ("commands", {"type": "seek", "position_s": -1}, "position_s"),
            ("commands", {"type": "arm", "puppets": ["fase"]}, "Did you mean 'face'?"),
            ("edits", {"edit": {"edit": "move_clip", "clip": 9, "start_s": 0}}, "no clip 9"),
            ("edits", {"edit": {"edit": "change_stage", "backdrop": "red"}}, "colour such as"),
            ("edits", {"edit": {"edit": "add_puppet", "name": "../out"}}, "a puppet's name"),
            ("edits", {"edit": {"edit": "place_sound", "sound": "../show.toml"}}, "with no folder"),
            ("edits", {"edit": {"edit": "add_maker"}}, "Did you mean 'add_marker'?"),
            ("commands", {"type": "fier"}, "Did you mean 'fire'?"),
            ("files?name=notes.docx", {}, "notes.docx: Marotte does not know this kind"),
            ("files", {}, "name"),
            ("studio/shows", {"name": "../out"}, "a name that a folder can have"),
            ("studio/shows/open", {"folder": str(face_show / "puppets")}, "no show.toml"),
        ]:
            response = show.http.post(f"/api/{route}", json=body)
            assert response.status_code == 400
            assert cause in response.json()["error"]
        assert show.http.post("/api/edits", content=b"\xff{").status_code == 400
        for response in (show.http.post("/api/comands"), show.http.get("/api/commands")):
            assert (response.status_code, response.json()["error"][-21:]) == (404, "'POST /api/commands'?")
    assert contents(face_show) == before


def test_a_file_saved_by_hand_lands_in_the_running_show(face_show):
    path = face_show / "puppets" / "face.toml"
    good = path.read_text()
    with running(face_show) as show:
        path.write_text(good.replace("[physics]", "[physic]"))
        [problem] = wait_until(lambda: show.get("show")["problems"])
        assert "Did you mean 'physics'?" in problem
        assert show.process.stderr.readline() == f"{face_show}/{problem}\n"
        assert "mended" in show.http.post("/api/edits", json={"edit": {"edit": "add_puppet"}}).text
        path.write_text(good.replace("mixes = [", 'mixes = [{ source = "talk", target = "cheekPuff" },'))
        wait_until(lambda: not show.get("show")["problems"])
        show.command("touch", values={"face.talk": 0.5})
        wait_until(lambda: show.value("face.cheekPuff") == pytest.approx(0.5))
        show.post("undo")
        wait_until(lambda: show.value("face.cheekPuff") == 0)


def test_only_armed_puppets_answer(face_show):
    with running(face_show) as show:
        show.edit("add_puppet")
        show.command("arm", puppets=["face-2"])
        wait_until(lambda: "face-2.talk" in show.rigs[show.frames[-1].rig_version].index)
        show.wait_frames(10)
        with show.browser_socket(max_queue=None) as socket:
            socket.send('{"type": "touch", "values": {"face.cheekPuff": 1, "face-2.cheekPuff": 1}}')
            wait_until(lambda: show.value("face-2.cheekPuff") == 1)
            assert show.value("face.cheekPuff") == 0


def test_exports_finish_fail_and_are_cancelled(tmp_path):
    folder = new_show(tmp_path / "play", "hello")
    with running(folder) as show:

        def ended(number):
            return wait_until(
                lambda: (e := show.get("status")["exports"][number - 1])["state"] != "running" and e
            )

        small = {"kind": "mp4", "width_px": 160, "height_px": 90, "end_s": 0.5}
        done = ended(show.post("exports", **small)["id"])
        assert (done["state"], done["frames_done"], done["file"]) == ("done", 15, "play.mp4")
        assert show.http.get(done["download"]).content == (folder / "exports" / "play.mp4").read_bytes()
        with av.open(folder / "exports" / "play.mp4") as film:
            assert len([*film.decode(video=0)]) == 15

        assert "not before the end" in ended(show.post("exports", **small | {"start_s": 9})["id"])["error"]

        number = show.post("exports", kind="mp4", end_s=600)["id"]
        wait_until(lambda: show.get("status")["exports"][number - 1]["frames_done"])
        show.http.delete(f"/api/exports/{number}")
        assert ended(number)["state"] == "cancelled"
        wait_until(lambda: [path.name for path in (folder / "exports").iterdir()] == ["play.mp4"])


def test_a_still_has_the_pose_on_the_stage_and_one_side_keeps_its_shape(tmp_path):
    built = Show.new(tmp_path / "show", "cartoon")
    built.edit("draw", puppet="cartoon", tool="rectangle", points=[(300, 200), (900, 700)], fill="#ff0000")
    built.edit("change_picture", puppet="cartoon", name="picture", offers=["opacity"])
    with running(built.folder) as show:

        def still(**wanted):
            number = show.post("exports", kind="png", height_px=90, transparent=True, **wanted)["id"]
            download = wait_until(lambda: show.get("status")["exports"][number - 1]["download"])
            return Image.open(io.BytesIO(show.http.get(download).content))

        show.command("touch", values={"cartoon.picture.opacity": 0.25})
        wait_until(lambda: show.value("cartoon.picture.opacity") == 0.25)
        live, baked = still(as_on_stage=True), still()
        assert live.size == (160, 90)
        assert [image.getextrema()[3][1] for image in (live, baked)] == pytest.approx([64, 255], abs=1)


def test_undo_waits_for_the_take_and_then_removes_that_one(face_show):
    with running(face_show) as show:
        for name, value in (("face.talk", 1), ("face.brows", 1)):
            show.command("record", count_in_s=0)
            show.wait_mode("recording")
            show.command("touch", values={name: value})
            wait_until(lambda name=name: show.value(name) > 0.5)
            for route in ("undo", "redo"):
                assert "End the take" in show.http.post(f"/api/{route}", json={}).text
            show.command("pause")
            show.wait_mode("paused")
        show.post("undo")
        assert [clip["label"] for clip in show.get("studio/show")["clips"]] == ["take-1"]
        show.post("redo")
        assert [clip["label"] for clip in show.get("studio/show")["clips"]] == ["take-1", "take-2"]


def test_the_command_ends_when_its_last_studio_is_closed(face_show, tmp_path):
    other = new_show(tmp_path / "other")
    with running(face_show) as show:
        url = show.post("studio/shows/open", folder=str(other))["url"]
        for folder in (face_show, other):
            closing = httpx.post(
                f"{url}api/studio/shows/close",
                json={"folder": str(folder)},
                timeout=PATIENCE_S,
                trust_env=False,
            )
            assert closing.status_code == 200
        assert show.process.wait(PATIENCE_S) == 0
        assert not RunState(other).announced()


def test_what_a_lost_browser_was_holding_is_let_go(face_show):
    with running(face_show) as show:
        with show.browser_socket(max_queue=None) as socket:
            socket.send(
                '{"type": "touch", "values": {"face.cheekPuff": 1}, "if_lost": {"face.cheekPuff": 0}}'
            )
            socket.send('{"type": "touch", "values": {"face.tongueOut": 1}}')
            socket.send('{"type": "fire", "move": "face.nod", "count": 0}')
            wait_until(lambda: show.value("face.cheekPuff") == 1 and show.get("status")["is_performing"])
        wait_until(lambda: show.value("face.cheekPuff") == 0 and not show.get("status")["is_performing"])
        assert show.value("face.tongueOut") == 1


def test_a_phone_is_told_why_it_cannot_come_or_given_a_code_with_the_token(face_show):
    with running(face_show) as show:
        assert "--host 0.0.0.0" in show.get("studio/remote")["hindrance"]
    [address] = remote(Access("192.0.2.7", None, "secret", 0, ""), 8770).addresses
    assert address.url == "http://192.0.2.7:8770/remote?token=secret"
    assert address.qr_code[4][:12] == [False] * 4 + [True] * 7 + [False]  # The margin, and a corner's mark.


def test_a_new_rate_waits_for_the_take_to_end(face_show):
    path = face_show / "show.toml"
    with running(face_show) as show:
        show.command("record", count_in_s=0)
        show.wait_mode("recording")
        path.write_text(path.read_text().replace("rate_hz = 60", "rate_hz = 30"))
        wait_until(lambda: show.get("show")["undo"] == "change on disk")
        show.wait_frames(20)
        assert (show.get("status")["transport"]["mode"], show.get("status")["rate_hz"]) == ("recording", 60)
        show.command("pause")
        wait_until(lambda: show.rigs[show.frames[-1].rig_version].rate_hz == 30)
