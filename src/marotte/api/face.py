"""A face for an application, in the terminal or a browser."""

import atexit
import shutil
import sys
import threading
import time
import traceback
import webbrowser
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from marotte.api.arguments import checking_arguments
from marotte.api.live import Live
from marotte.api.saying import Saying, Utterance
from marotte.bodies.facial.expressions import EXPRESSIONS, expression_name
from marotte.document.show import Puppet
from marotte.document.stage import Stage
from marotte.errors import MarotteError, require_known
from marotte.film.terminal.signals import ENDING, STOPPING, act_by_default, handling
from marotte.formats.faces.keyboard import is_key
from marotte.ipc.run_state import RunState
from marotte.picture.drawing import hex_color
from marotte.runtime.supervisor.supervisor import RunOptions, Supervisor
from marotte.templates.lone_face import LONE_FACE, close_up, lone_face
from marotte.templates.shows import new_show_of

if TYPE_CHECKING:
    from marotte.film.terminal.banner import Banner

_PAINT_EVERY_S = 1 / 30
_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1), "ahead": (0, 0)}
_HEAD_SHARE = 0.35  # The part of a `look` that the head follows.
_LINGER_S = 0.5  # The wait before closing, so that the last expression is seen.
_CLEANUP_S = 3.0  # How long a signal waits for the show's processes to end and its files to be removed.

_terminal_in_use = threading.Lock()


class _OwnShow(Live):
    """The show that a Face runs. `wait` ignores moves that repeat until released."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.repeating: frozenset[str] = frozenset()

    def close(self) -> None:
        self._client.closed_because = "The face has been closed. Make a new Face."

    def _is_busy(self, status: Any) -> bool:
        moves = set(status["prompting"]["moves"]) if status["prompting"] else set()
        return bool(status["sayings"] or status["is_cued"] or moves - self.repeating)


@checking_arguments
class Face:
    """Calls return at once. When the program ends, the face finishes what it is doing first."""

    def __init__(self, look: str = "", *, browser: bool = False, voice: str = "") -> None:
        """`Face("fox")` is atop the terminal, over the program's text, and `Face(browser=True)` a page."""
        puppet = lone_face(look, sways=browser, voice=voice)
        self._closing, started = threading.Event(), Future[str]()
        self._banner: Banner | None = None
        self._thread = threading.Thread(target=self._run, args=(puppet, started), daemon=True)
        with ExitStack() as stack:
            if not browser and sys.stdout and sys.stdout.isatty():
                self._take_terminal(stack)
            self._thread.start()
            stack.callback(self._end_show)
            self.url = f"{started.result()}stage?backdrop"
            self._live = _OwnShow(self.url)
            stack.callback(self._live.close)
            self._open = stack.pop_all()
        atexit.register(self._close_at_exit)
        if browser:
            threading.Thread(target=webbrowser.open, args=(self.url,), daemon=True).start()

    def feel(self, expression: str = "", weight: float = 1.0, **blend: float) -> None:
        """In place of what it felt: `feel("happy")`, `feel(happy=0.7, surprised=0.5)`, or `feel()`."""
        if expression.casefold() not in ("", "neutral"):
            blend[expression] = weight
        weights = {expression_name(name): part for name, part in blend.items()}
        if not all(0 <= part <= 1 for part in weights.values()):
            raise MarotteError("An expression's weight is from 0 to 1.")
        self._live.set({f"{LONE_FACE}.{name}": weights.get(name, 0) for name in EXPRESSIONS})

    def look(self, x: float | str = 0.0, y: float | str = 0.0) -> None:
        """From -1 to 1, right and up as the audience sees it: `look(0.5, -1)`, or `look("left", "up")`."""
        first = require_known("direction", x.casefold(), _DIRECTIONS) if isinstance(x, str) else (x, 0)
        second = require_known("direction", y.casefold(), _DIRECTIONS) if isinstance(y, str) else (0, y)
        x, y = (float(np.clip(a + b, -1, 1)) for a, b in zip(first, second, strict=True))
        values = {"look.x": x, "look.y": y, "head.x": _HEAD_SHARE * x, "head.y": _HEAD_SHARE * y}
        self._live.set({f"{LONE_FACE}.{name}": value for name, value in values.items()})
        if not (x or y):
            self._live.let_go(*(f"{LONE_FACE}.{name}" for name in values))

    def wink(self) -> None:
        self.do("wink")

    def do(self, move: str, count: int | None = 1) -> None:
        """`nod`, `shake`, `wink` or `laugh`. With a count of None it repeats until released."""
        self._live.fire(name := f"{LONE_FACE}.{move}", count)
        if count is None:
            self._live.repeating |= {name}

    def release(self, move: str | None = None) -> None:
        """Ends this repeating move, or all of them, when the pass is over."""
        for name in self._live.repeating if move is None else [f"{LONE_FACE}.{move}"]:
            self._live.release(name)
            self._live.repeating -= {name}

    def keys(self, keys: str) -> None:
        """Performs a string of the face's keys, such as `keys(">__)")`."""
        self._live.cue(text=f"keys '{''.join(filter(is_key, keys))}'")

    def say(
        self,
        what: Utterance | None = None,
        *,
        text: str | None = None,
        rate_hz: int | None = None,
        interrupt: bool = False,
    ) -> Saying:
        """As `Live.say`."""
        return self._live.say(what, text=text, rate_hz=rate_hz, interrupt=interrupt)

    def hush(self) -> None:
        self._live.hush()

    def wait(self) -> None:
        """Until it has finished speaking and moving, but for repeating moves. Raises a saying's failure."""
        self._live.wait()

    def close(self, wait: bool = True) -> None:
        atexit.unregister(self._close_at_exit)
        try:
            has_crashed = hasattr(sys, "last_value") and not hasattr(sys, "ps1")
            if wait and self._thread.is_alive() and not has_crashed:
                self.release()
                self.wait()
                time.sleep(_LINGER_S)
        finally:
            self._open.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self.close(wait=kind is None)

    def _close_at_exit(self) -> None:
        """Prints errors, since at exit no caller can catch them."""
        try:
            with suppress(KeyboardInterrupt):
                self.close()
        except MarotteError as error:
            print(error, file=sys.stderr)
        except Exception:
            traceback.print_exc()

    def _take_terminal(self, stack: ExitStack) -> None:
        from marotte.film.terminal.banner import Banner

        if not _terminal_in_use.acquire(blocking=False):
            raise MarotteError("The terminal has a face already. Close that, or use Face(browser=True).")
        stack.callback(_terminal_in_use.release)
        self._banner = banner = Banner(hex_color(Stage().backdrop))

        def on_signal(number: int) -> None:
            with banner.put_away():
                if number in ENDING and self._thread.is_alive():
                    self._closing.set()
                    self._thread.join(_CLEANUP_S)
                act_by_default(number)

        stack.enter_context(handling((*STOPPING, *ENDING), on_signal))
        stack.callback(banner.close)

    def _end_show(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self, puppet: Puppet, started: Future[str]) -> None:
        banner = self._banner
        with ExitStack() as stack:
            try:
                folder = Path(stack.enter_context(TemporaryDirectory(prefix="marotte-")), LONE_FACE)
                rig, state = new_show_of(folder, LONE_FACE, puppet), RunState(folder)
                stack.callback(shutil.rmtree, state.folder, ignore_errors=True)
                stack.enter_context(state.claim())
                supervisor = Supervisor(state, RunOptions(port=0, wake_for_frames=banner is not None))
                run = stack.enter_context(supervisor.started())
                while not (supervisor.has_voice and supervisor.frame):
                    supervisor.poll()
            except Exception as error:
                started.set_exception(error)
                return
            painted_s = 0.0
            while not self._closing.is_set():
                if banner and supervisor.frame and time.monotonic() - painted_s >= _PAINT_EVERY_S:
                    painted_s = time.monotonic()
                    banner.show(close_up(puppet.body, rig, supervisor.frame.values))
                if not started.done():  # Only now, so that the program's first words fall below the face.
                    started.set_result(run.url)
                supervisor.poll()
