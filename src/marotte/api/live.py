"""Drives a show that is running."""

import time
from collections import deque
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from marotte.api.arguments import checking_arguments
from marotte.api.saying import Saying, Utterance
from marotte.document.folder import show_folder
from marotte.errors import MarotteError
from marotte.ipc.http_client import Client
from marotte.ipc.run_state import RunState

_POLL_S = 0.02
_SAYINGS_FOLLOWED = 1000  # As many as the server remembers.


@checking_arguments
class Live:
    """Channels and moves are named `PUPPET.NAME`. Calls return at once, and a refusal raises MarotteError."""

    def __init__(self, show: str | PathLike[str]) -> None:
        """The show's folder, or the address that `marotte studio` printed."""
        url = str(show)
        if not url.startswith("http://"):
            if (run := RunState(show_folder(Path(show))).running()) is None:
                raise MarotteError(f"{show}: the show is not running. Start it with 'marotte studio'.")
            url = run.url
        self._client = Client(url)
        self._sayings = deque[Saying](maxlen=_SAYINGS_FOLLOWED)

    def arm(self, *puppets: str) -> None:
        """Only these then answer to `set` and to inputs. At first, all do."""
        self._command("arm", puppets=puppets)

    def set(self, channel: str | Mapping[str, float], value: float | None = None) -> None:
        """One channel, or a mapping of several. They hold until let go, or the transport starts or seeks."""
        self._command("touch", values={channel: value} if isinstance(channel, str) else channel)

    def let_go(self, *channels: str) -> None:
        """Give these channels, or all, back to moves, the timeline and behaviours."""
        self._command("let_go", channels=channels or None)

    def values(self) -> dict[str, float]:
        """Every channel, in a frame that comes after all earlier calls of `set` and `fire`."""
        return dict(self._client.get("frame")["values"])

    def fire(self, move: str, count: int | None = 1) -> None:
        """Starts a move. With a count of None it repeats until released."""
        if count is not None and count < 1:
            raise MarotteError(f"A move cannot be fired {count} times. Give 1 or more, or None.")
        self._command("fire", move=move, count=count or 0)

    def release(self, move: str | None = None) -> None:
        """End a repeating move, or with none given, the line that the script is on."""
        self._command("release", move=move)

    def cue(self, script: str = "", *, text: str | None = None, speed: float = 1.0) -> None:
        """Perform one of the show's scripts by name, or else this text."""
        self.set_script_speed(speed)
        self._command("cue_script", name=script, text=text)

    def set_script_speed(self, speed: float) -> None:
        self._command("set_script_speed", speed=speed)

    def say(
        self,
        what: Utterance | None = None,
        *,
        text: str | None = None,
        puppet: str = "",
        rate_hz: int | None = None,
        interrupt: bool = False,
    ) -> Saying:
        """Text, a sound file, or with `rate_hz`, samples or a stream of chunks of them.

        `text` is never taken for a file's name. It waits its turn, unless it is to `interrupt`.
        """
        self._sayings.append(saying := Saying(self._client, what, text, puppet, rate_hz, interrupt))
        return saying

    def hush(self) -> None:
        """Interrupts what is being said, and all that waits."""
        self._command("hush")

    def wait(self) -> None:
        """Until the cued script, every fired move and all speech have finished.

        Raises the failure of a saying, unless that has been raised before.
        """
        for saying in self._sayings.copy():
            saying._require_free_loop()
        self.values()
        while self._is_busy(self._client.get("status")):
            time.sleep(_POLL_S)
        for saying in self._sayings.copy():
            saying._raise_new_failure()

    def play(self) -> None:
        self._command("play")

    def seek(self, position_s: float) -> None:
        self._command("seek", position_s=position_s)

    def record(self, count_in_s: float = 0.0) -> None:
        """Returns once the take has begun, so that all that is done next is in it."""
        runs = self._client.get("status")["transport"]["runs"]
        self._command("record", count_in_s=count_in_s)
        while (now := self._client.get("status")["transport"])["mode"] != "recording" and now["runs"] == runs:
            time.sleep(_POLL_S)
        self.values()

    def pause(self) -> None:
        """Returns once any take is whole on disk."""
        self.values()
        self._command("pause")
        while self._client.get("status")["transport"]["mode"] != "paused":
            time.sleep(_POLL_S)

    def _is_busy(self, status: Any) -> bool:
        return bool(status["is_performing"])

    def _command(self, kind: str, **fields: object) -> None:
        self._client.post("commands", type=kind, **fields)
