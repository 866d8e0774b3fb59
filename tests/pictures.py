"""Small reels whose compose functions a spawned worker can import.

As a program it renders a long film to the path given, printing each count of frames done.
"""

import os
import signal
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path as FilePath

import numpy as np

from marotte.errors import MarotteError
from marotte.film.film_job import FilmJob
from marotte.picture.drawing import Drawing, Group, LinearGradient, Path, Shape

BOX = (0, 0, 64, 48)
LEFT_HALF = Path("MLLLZ", np.array([[0.0, 0], [32, 0], [32, 48], [0, 48]]))


def swatch(frame):
    """The left half in the frame's red, green, blue and alpha."""
    return Drawing(Group((Shape(LEFT_HALF, tuple(frame.tolist())),)), BOX)


def gradient(frame):
    stops = ((0, tuple(frame.tolist())), (1, (0.9, 0.7, 0.6, 1)))
    return Drawing(Group((Shape(LEFT_HALF, LinearGradient((0, 0), (32, 48), stops)),)), BOX)


def failing(frame):
    if frame[0] > 0.5:
        raise MarotteError("The puppet fell over.")
    return swatch(frame)


def dying(frame):
    if frame[0] > 0.5:
        os._exit(1)
    return swatch(frame)


def fade(count):
    return [(red, 0.5, 0.25, 1) for red in np.linspace(0, 1, count)]


def film_job(colors, **changes):
    return replace(FilmJob(np.array(colors, np.float32), swatch, 64, 48, Fraction(30), None, None), **changes)


if __name__ == "__main__":
    from marotte.film.write import write_film

    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        long = film_job(fade(20_000), width_px=640, height_px=480)
        write_film(long, FilePath(sys.argv[1]), 2, lambda done, _: print(done, flush=True))
    except KeyboardInterrupt:
        sys.exit(130)
    except MarotteError as error:
        sys.exit(str(error))
