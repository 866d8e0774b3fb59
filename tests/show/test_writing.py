"""Any change to a document must fit any layout of its TOML."""

import re
import tomllib
from dataclasses import fields, replace

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from marotte.document.links.link import make_link
from marotte.document.show import Puppet, Show
from marotte.document.stage import Place
from marotte.document.stock import stock_text
from marotte.document.timeline import Clip, Layer
from marotte.document.toml.reading import build
from marotte.document.toml.writing import rewritten
from marotte.motion.rigs.rigging import Behaviour, Binding, Control, Mix, Physics, PlacedPose

# A comment that begins "on KEY" is about that top-level key, and must outlive changes to the others.
HEADINGS = """\
# on body: the title
[body]
kind = "face"

# on controls: what is meant
[controls.happy]
max = 2  # on controls: twice over

[controls."look.x"]
min = -1

# on mixes: first
[[mixes]]
source = "happy"
target = "jawOpen"
curve = [
  [0, 0],  # on mixes: shut
  [1, 1]
]

# on bindings: between two mixes
[[bindings]]
input = 'key:#]'
channel = \"\"\"happy\"\"\"

[[mixes]]
source = "look.x"

  [[mixes.poses]]
  pose = "left"
  x = -1

  # on mixes: the other side
  [[mixes.poses]]
  pose = "right"
  x = 1

# on poses: out of order
[poses.left]
headYaw = -1e1

[controls.late]

# on physics: heavy
[physics.happy]
spring_hz = 2

[poses]
right.headYaw = 10  # on poses: degrees"""
DOTTED = """\
body.kind = "face"  # on body: drawn
# on controls: dotted
controls.happy.max = 2
physics.happy.spring_hz = 2  # on physics: heavy
controls."look.x".min = -1
controls.happy.rest = 1
poses.left = {headYaw=-10}
poses . 'right' . headYaw = 10
# on aliases: the last word
aliases.glad = "happy"
"""
INLINE = """\
body = {kind="face"}
controls = { happy.max = 2, "look.x" = { min = -1 }, happy.rest = 1 }  # on controls: all in one
physics = {}
poses = { left = { headYaw = -10 } }
mixes = [{ source = "happy", pose = "left" }, { source = "a", poses = [{ pose = "left", x = 1 }] }]
bindings = [  # on bindings: opening
  # on bindings: above
  { input = "key:KeyA", channel = "happy" },  # on bindings: beside
  { input = "key:KeyB", channel = "happy" }, { input = "key:KeyC", channel = "happy" }
  # on bindings: below
]
behaviours = []  # on behaviours: none yet
"""
SHOW = """\
# on format: the title
format = 1

[[timeline.layers]]
name = "jaw"

[[timeline.layers.clips]]
take = "one"  # on timeline: the good one

# on stage: between a layer's clips
[stage]
places.face.x = 0.5

[[timeline.layers.clips]]
take = "two"

[[links]]
to = "osc:9000"  # on links: the lights

[[timeline.layers]]
name = "voice"
clips = [{ sound = "a.wav" }]

[timeline]
takes = ["one", "two"]
"""
LAYOUTS = {
    "stock": (Puppet, stock_text("face")),
    "headings": (Puppet, HEADINGS),
    "windows": (Puppet, HEADINGS.replace("\n", "\r\n")),
    "dotted": (Puppet, DOTTED),
    "inline": (Puppet, INLINE),
    "bare": (Puppet, 'body = { kind = "face" }'),
    "show": (Show, SHOW),
    "bare show": (Show, "format = 1\n"),
}
# Spare blank lines, spaces or commas, or a heading straight under a value.
UNTIDY = re.compile(r"\n\n\n|[ \t]\n|\n\n\Z|\A\n|, ?,| ,|, }|^[^#\n].*\n\[", re.MULTILINE)
ODD_NAMES = ["happy", "a.b", 'say "hi"', "it's", "größe 😀", "#1", "[x]", "a\\b", "\n\x1b\x7f\u2028", "7"]


def some(random, make):
    return tuple(make(random) for _ in range(random.choice([0, 1, 2, 7])))


def name(random):
    return random.choice(ODD_NAMES) + random.choice(["", "", "2", "3"])


def part(random):
    return random.choice([0.0, 1.0, 0.25, 1e-05, 1 / 3])


def mix(random):
    points = tuple((float(x), part(random)) for x in range(random.choice([0, 2, 14])))
    poses = tuple(PlacedPose(name(random), float(x), part(random)) for x in range(random.choice([1, 5])))
    kinds = [{"target": name(random), "curve": points}, {"pose": name(random)}, {"poses": poses}]
    return Mix(name(random), **random.choice(kinds))


def clip(random):
    source = random.choice([{"take": "größe 1.2"}, {"sound": "it's.wav"}])
    return Clip(random.randrange(9), start_s=part(random), loop_s=random.choice([(), (0.0, 1.0)]), **source)


MAKERS = {
    "controls": lambda r: r.choice([Control(), Control(-1.0, float("inf")), Control(choices=("a", name(r)))]),
    "physics": lambda r: Physics(part(r), part(r)),
    "poses": lambda r: dict.fromkeys(some(r, name), part(r)),
    "aliases": name,
    "mixes": mix,
    "bindings": lambda r: Binding(name(r), name(r), invert=r.random() < 0.5, amount=part(r)),
    "behaviours": lambda r: Behaviour("blink", (name(r), *some(r, name)), part(r)),
    "links": lambda r: make_link(f"osc:{r.randrange(1, 9999)}"),
    "places": lambda r: Place(part(r), part(r)),
    "layers": lambda r: Layer(f"{name(r)} {r.random()}", mute=r.random() < 0.5, clips=some(r, clip)),
    "clips": clip,
    "takes": lambda r: f"take {r.randrange(99)}",
}


def changed(random, value, make):
    """A dict or a tuple with one thing added, changed, moved or removed, or with nothing left."""
    is_dict = isinstance(value, dict)
    items = list(value.items() if is_dict else enumerate(value))
    action = random.choice(["add", "add", "change", "change", "remove", "move", "clear"]) if items else "add"
    at = random.randrange(len(items) + (action == "add"))
    if action == "add":
        items.insert(at, (name(random), make(random)))
    elif action == "change":
        key, old = items[at]
        deeper = isinstance(old, Layer) and replace(old, clips=changed(random, old.clips, clip))
        items[at] = key, deeper or make(random)
    elif action == "move":
        items.insert(random.randrange(len(items)), items.pop(at))
    else:
        del items[at if action == "remove" else slice(None)]
    return dict(items) if is_dict else tuple(item for _, item in items)


def with_a_change(random, record):
    key = random.choice([f.name for f in fields(record) if f.name in (*MAKERS, "stage", "timeline")])
    old = getattr(record, key)
    new = changed(random, old, MAKERS[key]) if key in MAKERS else with_a_change(random, old)[1]
    return key, replace(record, **{key: new})


def read(text, kind=Puppet):
    return build(tomllib.loads(text), kind)


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=15, phases=[Phase.generate])
@given(random=st.randoms(use_true_random=True))
def test_any_run_of_changes_reads_back_and_leaves_the_rest_alone(layout, random):
    kind, text = LAYOUTS[layout]
    value, comments = read(text, kind), re.findall(r"(# on (\w+)[^\r\n]*)", text)
    for _ in range(8):
        new = value
        for _ in range(random.choice([1, 1, 4])):
            key, new = with_a_change(random, new)
            comments = [(comment, about) for comment, about in comments if about != key]
        text, value = rewritten(text, value, new), new
        assert read(text, kind) == value, text
        assert [comment for comment, _ in comments if comment not in text] == [], text
        assert text.count("\r\n") == (text.count("\n") if layout == "windows" else 0)
        assert not UNTIDY.search(text.replace("\r", "")), text


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_change_changes_no_byte(layout):
    kind, text = LAYOUTS[layout]
    assert rewritten(text, read(text, kind), read(text, kind)) == text


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_new_file_reads_back(layout):
    kind, text = LAYOUTS[layout]
    assert read(rewritten("", None, read(text, kind)), kind) == read(text, kind)


def test_one_number_changes_one_line_and_keeps_its_comment():
    old = read(HEADINGS)
    new = replace(old, controls=old.controls | {"happy": Control(max=3.5)})
    assert rewritten(HEADINGS, old, new).strip() == HEADINGS.replace("max = 2 ", "max = 3.5 ")


def test_comments_in_a_list_stay_when_its_other_entries_change():
    old = read(INLINE)
    first, _, last = old.bindings
    text = rewritten(INLINE, old, replace(old, bindings=(Binding("key:KeyZ", "sad"), first, last)))
    assert re.findall("#.*", text) == re.findall("#.*", INLINE)
    assert '# on bindings: above\n  { input = "key:KeyA", channel = "happy" },  # on bindings: beside' in text


def test_the_stock_face_takes_new_entries_in_its_own_style():
    before = stock_text("face")
    old = read(before)
    bindings = (*old.bindings[1:], Binding("key:KeyZ", "wag.x"))
    text = rewritten(
        before, old, replace(old, controls=old.controls | {"wag.x": Control()}, bindings=bindings)
    )
    assert re.findall("#.*", text) == re.findall("#.*", before)
    assert '\n    { input = "key:KeyZ", channel = "wag.x" },\n]\n' in text
    assert 'loudness = {}\n"wag.x" = {}\n\n# A lower' in text


@pytest.mark.parametrize("name", ["nod", "wink", "laugh"])
def test_an_entry_that_is_put_back_has_its_old_place(name):
    whole = read(text := stock_text("face"))
    less = replace(whole, moves={key: move for key, move in whole.moves.items() if key != name})
    assert [*read(rewritten(rewritten(text, whole, less), less, whole)).moves] == [*whole.moves]


def test_a_layer_takes_its_comments_with_it():
    old = read(SHOW, Show)
    for layers in (old.timeline.layers[::-1], old.timeline.layers[:1]):
        new = replace(old, timeline=replace(old.timeline, layers=layers))
        assert 'take = "one"  # on timeline: the good one' in rewritten(SHOW, old, new)
