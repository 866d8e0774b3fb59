"""`python -m marotte.launcher MODULE ARGUMENTS` runs one of a show's processes."""

import gc
import runpy
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def collect_garbage_less_often() -> None:
    """At Python's usual 700, collections take a seventh of the time that imports do."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


if __name__ == "__main__":
    collect_garbage_less_often()
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
