"""Upgrades a take's facts in memory. Its file is never rewritten."""

from collections.abc import Callable
from typing import Any

from marotte.document.migrations.take_1 import with_named_solver_states
from marotte.document.show import Show
from marotte.motion.rigs.rig import Rig

Facts = dict[str, Any]  # The table `facts` of a take's file.
CompiledShow = tuple[Show, Rig]

# The first step is from version 1 to 2. Each is also given the show that plays the take, if that is known.
TAKE_STEPS: tuple[Callable[[Facts, CompiledShow | None], Facts], ...] = (with_named_solver_states,)
TAKE_VERSION = len(TAKE_STEPS) + 1


def upgraded_facts(facts: Facts, version: int, played_in: CompiledShow | None) -> Facts:
    for step in TAKE_STEPS[max(version, 1) - 1 :]:
        facts = step(facts, played_in)
    return facts
