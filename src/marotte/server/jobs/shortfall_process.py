"""The process that bakes a show for a studio, to find where its servos cannot keep up."""

import sys
from pathlib import Path

import msgspec

from marotte.edits.editor import open_show
from marotte.playback.servo_shortfalls import shortfalls
from marotte.server.jobs.job import run_job


def main(folder: Path, answer: Path) -> str:
    answer.write_bytes(msgspec.json.encode(shortfalls(open_show(folder))))
    return ""


if __name__ == "__main__":
    folder, answer = map(Path, sys.argv[1:])
    run_job(lambda _: main(folder, answer))
