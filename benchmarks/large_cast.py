"""What edits of the rig cost a playing engine, against the same time with none.

Usage: .venv/bin/python benchmarks/large_cast.py [FACES]
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from marotte.ipc.http_client import Client
from marotte.templates.shows import new_show

EDITS = 6
MAROTTE = [sys.executable, "-m", "marotte"]


def main(faces: int) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"MAROTTE_HOME": home, "MAROTTE_SOUND": "off"}
        new_show(folder := Path(home, "show"), "face")
        for number in range(1, faces):
            shutil.copy(folder / "puppets/face.toml", folder / f"puppets/face{number}.toml")

        def status() -> Any:
            return json.loads(subprocess.check_output([*MAROTTE, "status", str(folder), "--json"]))

        command = [*MAROTTE, "studio", str(folder), "--no-browser", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as studio:
            try:
                assert studio.stdout
                client = Client(studio.stdout.readline().split()[-1])
                client.post("commands", type="play", past_end=True)
                time.sleep(3)
                first, start_s = status(), time.monotonic()
                for number in range(EDITS):
                    control = {"puppet": "face", "name": "extra", "control": {"max": 2 + number}}
                    client.post("edits", edit={"edit": "set_control", **control})
                    time.sleep(0.5)
                edited, span_s = status(), time.monotonic() - start_s
                time.sleep(span_s)
                idle = status()
            finally:
                studio.terminate()
    print(f"{faces} faces, {EDITS} edits in {span_s:.1f} s. Real-time scheduling: {idle['realtime']}.")
    with_edits, without = edited["missed"] - first["missed"], idle["missed"] - edited["missed"]
    print(f"Ticks missed: {with_edits} with edits, {without} without.")
    print(f"The latest tick was {idle['late_us']['max'] * 60e-6:.2f} of a tick late.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 40)
