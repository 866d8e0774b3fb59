"""Makes the `demo` template again, all but its puppets, which are the stock ones. It needs the speech extra.

Usage: .venv/bin/python scripts/make_demo.py
"""

import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
import resvg_py
from numpy.typing import NDArray
from PIL import Image

import marotte
from marotte.edits.editor import open_show
from marotte.formats.audio.sound import SAMPLE_RATE_HZ
from marotte.templates.shows import DEMO_CAST, DEMO_FOLDER
from marotte.voice.piper import speak


class Line(NamedTuple):
    who: str
    text: str
    moves: str
    pause_s: float  # After it.
    feelings: dict[str, float]


# Each one's voice, and how fast it is played.
VOICES = {
    "face": ("en_US-ljspeech-medium", 1.04),
    "octopus": ("en_US-ljspeech-medium", 1.25),
    "little-man": ("en_US-john-medium", 1.18),
    "skull": ("en_US-john-medium", 0.86),
}
SCENE = [
    Line("face", "Good evening! Is everybody here?", "face.nod", 0.3, {"face.happy": 0.7}),
    Line(
        "octopus",
        "All eight arms, present!",
        "octopus.roll-call",
        0.5,
        {"octopus.happy": 1, "face.happy": 0.4},
    ),
    Line("face", "And our little man?", "little-man.walk 2", 0.3, {"face.surprised": 0.4}),
    Line(
        "little-man",
        "Here! But my lines are a bit sketchy.",
        "little-man.wave 2",
        0.3,
        {"face.doubtful": 0.7},
    ),
    Line(
        "skull",
        "I came alone. I had no body to go with.",
        "skull.peer & face.shake",
        0.1,
        {"octopus.afraid": 0.8},
    ),
    Line(
        "", "", "skull.cackle & face.laugh & octopus.jump", 1.7, {"face.happy": 0.8, "octopus.surprised": 0.7}
    ),
    Line(
        "face", "Now pick one of us, and take over!", "skull.nod & octopus.dance 3", 0.1, {"face.happy": 0.7}
    ),
    Line(
        "",
        "",
        "face.wink & octopus.spin & little-man.wave & skull.leer",
        2.3,
        {"octopus.happy": 1, "face.happy": 0.5},
    ),
]
PLACES = {
    "face": {"x": -0.56, "y": -0.01, "scale": 0.74},
    "little-man": {"x": 0.26, "y": 0.045, "scale": 0.72},
    "octopus": {"x": 0.25, "y": 0.03, "scale": 0.56},
    "skull": {"x": 0.64, "y": 0.07, "scale": 0.53},
}
STANDS_AT = {"face": -0.56, "little-man": -0.15, "octopus": 0.24, "skull": 0.66}
GAZES = {"face": ("look.x", "head.x"), "octopus": ("look.x", "turn.x"), "skull": ("eyes.x", "neck.x")}
TURN_S = 0.3
LEAD_S = 0.2  # A mouth begins to move before its sound. Every line ends in a longer silence.

Sound = NDArray[np.float64]


def voiced(who: str, text: str) -> Sound:
    voice, speed = VOICES[who]
    breath = np.zeros(SAMPLE_RATE_HZ // 8)
    sound = np.concatenate(
        [part for pcm, _ in speak(text, voice) for part in (pcm.ravel().astype(float), breath)]
    )
    sound = np.interp(np.arange(0, len(sound) - 1, speed), np.arange(len(sound)), sound)
    return np.asarray(sound * 0.7 / np.abs(sound).max())


def write_opus(path: Path, sound: Sound) -> None:
    with av.open(path, "w") as container:
        stream = container.add_stream("libopus", SAMPLE_RATE_HZ, layout="mono", bit_rate=32_000)
        frame = av.AudioFrame.from_ndarray(sound.astype(np.float32)[None], "flt", "mono")
        frame.sample_rate = SAMPLE_RATE_HZ
        container.mux([*stream.encode(frame), *stream.encode(None)])


def theatre() -> str:
    folds = "".join(f'<path d="M{x} 0h84v930q-42 22-84 0z" fill="url(#fold)"/>' for x in range(-6, 1920, 84))
    boards = "".join(
        f'<path d="M{960 + n * 120} 900L{960 + n * 190} 1080" stroke="#0005" stroke-width="3"/>'
        for n in range(-9, 10)
    )
    swags = "".join(
        f'<path d="M{x} -20v70q160 120 320 0v-70z" fill="url(#swag)" stroke="#e0ab4a" stroke-width="7"/>'
        for x in range(0, 1920, 320)
    )
    return f"""<svg xmlns="http://www.w3.org/2000/svg" width="1920" height="1080">
<linearGradient id="fold"><stop stop-color="#101a3a"/><stop offset=".55" stop-color="#274080"/>
<stop offset="1" stop-color="#0d1530"/></linearGradient>
<linearGradient id="swag" x2="0" y2="1"><stop stop-color="#4a0d1c"/><stop offset="1" stop-color="#a8233b"/>
</linearGradient>
<linearGradient id="wood" x2="0" y2="1"><stop stop-color="#3a2216"/><stop offset="1" stop-color="#96602f"/>
</linearGradient>
<radialGradient id="light" cy=".68" r=".72"><stop stop-color="#ffd9a0" stop-opacity=".2"/>
<stop offset=".55" stop-color="#40305a" stop-opacity=".08"/>
<stop offset="1" stop-opacity=".6"/></radialGradient>
<rect y="880" width="1920" height="200" fill="url(#wood)"/>{boards}
<g transform="translate(0 -30)">{folds}</g>
<rect width="1920" height="1080" fill="url(#light)"/>{swags}</svg>"""


def act(
    show: marotte.Show, time_s: float, speaker: str, feelings: dict[str, float], before: dict[str, float]
) -> None:
    """The others turn to whoever speaks, and that one to the audience. `before` is brought up to date."""
    now = dict.fromkeys((name for line in SCENE for name in line.feelings), 0.0) | feelings
    for who, (eyes, head) in GAZES.items():
        way = float(np.sign(STANDS_AT[speaker] - STANDS_AT[who])) if speaker else 0.0
        now |= {f"{who}.{eyes}": 0.7 * way, f"{who}.{head}": 0.45 * way}
    changed = {name: value for name, value in now.items() if value != before.get(name, 0.0)}
    show.key(time_s - TURN_S / 2, {name: before.get(name, 0.0) for name in changed})
    show.key(time_s + TURN_S / 2, changed)
    before.update(now)


def gather_lip_sync(show: marotte.Show, speakers: list[tuple[str, float, float]]) -> None:
    """Each line is trimmed to its span, and all share one layer, so that the timeline reads as a dialogue."""
    layers = open_show(show.folder).show.timeline.layers[-len(speakers) :]
    for layer, (_, start_s, end_s) in zip(layers, speakers, strict=True):
        clip = layer.clips[0].id
        show.edit("trim_clip", clip=clip, start_s=start_s - LEAD_S, end_s=end_s - LEAD_S)
        if layer is not layers[0]:
            show.edit("move_clip", clip=clip, start_s=start_s - LEAD_S, layer=layers[0].name)
            show.edit("remove_layer", layer=layer.name)
    show.edit("change_layer", layer=layers[0].name, name="lip sync")


def main(scratch: Path) -> None:
    show = marotte.Show.new(scratch / "demo")
    for name in DEMO_CAST:
        show.edit("add_puppet", stock=name)
    for name, place in PLACES.items():
        show.edit("place_puppet", puppet=name, **place)
    (scratch / "theatre.png").write_bytes(bytes(resvg_py.svg_to_bytes(theatre())))
    Image.open(scratch / "theatre.png").convert("RGB").save(scratch / "theatre.webp", quality=90)
    show.add(scratch / "theatre.webp", backdrop=True)

    time_s, script_s, sounds, speakers = 0.5, 0.0, [np.zeros(SAMPLE_RATE_HZ // 2)], []
    script, state = (
        ["# What they do while they talk. Their feelings and glances are keys."],
        dict[str, float](),
    )
    lengths_s = open_show(show.folder).show.script_words()
    for who, text, moves, pause_s, feelings in SCENE:
        act(show, time_s, who, feelings, state)
        script += [f"wait {time_s - script_s:.2f}", moves] if time_s > script_s else [moves]
        counts = ((*part.split(), "1") for part in moves.split("&"))
        script_s = max(time_s, script_s) + max(lengths_s[move] * int(count) for move, count, *_ in counts)
        sound = np.concatenate([voiced(who, text) if text else [], np.zeros(round(pause_s * SAMPLE_RATE_HZ))])
        sounds.append(sound)
        speakers += [(who, time_s, time_s + len(sound) / SAMPLE_RATE_HZ)] * bool(text)
        time_s += len(sound) / SAMPLE_RATE_HZ
    show.add_script("acting", "\n".join(script) + "\n")
    write_opus(scratch / "voices.ogg", np.concatenate(sounds))
    show.add_speech(
        scratch / "voices.ogg", transcript=" ".join(line.text for line in SCENE), speakers=speakers
    )
    gather_lip_sync(show, speakers)
    show.edit(
        "add_title", text="Click one in the cast, and hold J to talk", start_s=round(time_s - 2.6, 2),
        length_s=2.6, fade_in_s=0.3, y=0.31, size=0.04, color="#ffe9b8", outline="#101a3a",
    )  # fmt: skip
    shutil.rmtree(DEMO_FOLDER, ignore_errors=True)
    shutil.copytree(show.folder, DEMO_FOLDER, ignore=shutil.ignore_patterns("puppets", ".*"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
