"""What must hold for every kind of input, Marotte's own and the documented plug-in alike."""

import subprocess
import sys

import pytest
from documented_plugins import names_with_examples, plugins  # noqa: F401

from marotte.document.input_kinds import INPUTS, parse_input, signal_remedy, signals_of
from marotte.inputs.base import Input

every_kind = pytest.mark.parametrize("name", names_with_examples(INPUTS))


@every_kind
def test_its_spec_is_spelled_one_way_and_stays_on_this_computer(name):
    kind = INPUTS[name]
    assert issubclass(kind, Input) and kind.title
    spec = parse_input(f"{name.upper()}:{kind.example}")
    assert parse_input(str(spec)) == spec and spec.kind == name
    assert not spec.host or spec.is_loopback
    assert not (kind.is_switchable and parse_input(name).path)


@every_kind
def test_its_signals_are_known_and_triggers_open_it_only_on_loopback(name):
    kind = INPUTS[name]
    for signals in kind.signals:
        names = [f"{signals.device}:{example}" for example in signals.examples]
        assert names and not any(map(signal_remedy, names)) and signals_of(names[0]) == signals
        assert names[0] in signal_remedy(f"{signals.device}:")
    examples = [example for signals in kind.signals for example in signals.examples]
    spec = kind.spec_for_triggers(dict.fromkeys(examples, False))
    assert spec is None or (parse_input(str(spec)) == spec and (not spec.host or spec.is_loopback))


def test_no_kind_loads_a_slow_library_until_it_is_opened():
    code = (
        "import sys; from marotte.document.input_kinds import INPUTS; INPUTS.own();"
        "from marotte.document.links.link import LINKS; LINKS.own();"
        "print(*sys.modules.keys() & {'pygame', 'mido', 'miniaudio', 'gpiozero', 'scipy', 'skia'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
