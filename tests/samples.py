"""Real files from other programs, which are kept beside the repository and never in it."""

import os
from pathlib import Path

import pytest

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "samples"


def sample(relative: str) -> Path:
    """A file under ../shared/samples. Without that folder the test is skipped, or fails in CI."""
    if not SAMPLES.is_dir():
        reason = f"The sample files are not at {SAMPLES}."
        if os.environ.get("CI", "").lower() == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    path = SAMPLES / relative
    if not path.exists():
        pytest.fail(f"There is no sample {relative} in {SAMPLES}.")
    return path
