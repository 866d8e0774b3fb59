import json
from xml.etree import ElementTree

import pytest
from samples import sample

from marotte.errors import MarotteError
from marotte.formats.audio.mouth_cues import CUE_ENDINGS, MAX_CUE_BYTES, is_cue_table, read_cues, write_cues
from marotte.formats.audio.speech import MouthCue, Speech
from marotte.formats.audio.transcript import read_transcript

SPEECH = Speech(2.0, tuple(map(MouthCue, (0, 0.25, 0.5, 1, 1.5), "XEGCH")))


@pytest.fixture
def saved(tmp_path):
    def save(name, text):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return save


@pytest.mark.parametrize("preston_blair", [False, True])
@pytest.mark.parametrize("ending", sorted(CUE_ENDINGS))
def test_what_is_written_reads_back(tmp_path, ending, preston_blair):
    path = tmp_path / f"cues{ending.upper()}"
    write_cues(path, SPEECH, "a.wav", preston_blair=preston_blair)
    assert (read_cues(path).cues, read_cues(path).duration_s) == (SPEECH.cues, 2)


def test_a_table_without_extended_shapes_ends_shut(tmp_path):
    write_cues(tmp_path / "a.tsv", SPEECH, "", extended_shapes="")
    assert (tmp_path / "a.tsv").read_text() == "0.00\tA\n0.25\tE\n0.50\tB\n1.00\tC\n2.00\tA\n"


def test_dat_has_one_cue_a_frame(tmp_path):
    write_cues(tmp_path / "a.dat", SPEECH, "", 2, preston_blair=True)
    assert (tmp_path / "a.dat").read_text() == "MohoSwitch1\n1 rest\n2 FV\n3 E\n4 L\n5 rest\n"


def test_the_name_of_the_sound_stays_text(tmp_path):
    name = '<b a="1">&é\\'
    for ending in ("xml", "json"):
        write_cues(tmp_path / f"a.{ending}", SPEECH, name + "\x01\udcff")
    assert ElementTree.parse(tmp_path / "a.xml").findtext("metadata/soundFile") == name + "��"
    assert json.loads((tmp_path / "a.json").read_bytes())["metadata"]["soundFile"] == name + "��"


def test_a_real_file_is_read():
    speech = read_cues(sample("rhubarb/threelittlekittens.json"))
    assert speech.duration_s == 356.57
    assert speech.cues[:3] == ((0, "X"), (1.87, "B"), (1.98, "C"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tsv", "\ufeffTime\tShape\r\n\r\n0,50\tb\r\n1,00\tx\r\n"),
        ("a.txt", "  0.5   B \n1 X"),
        ("a.csv", '"0,5","B",\n,,\n"1","X",\n'),
        ("a.csv", "0,5;B\n1;X\n"),
        ("a.dat", "mohoswitch1\r\n13 ETC\r\n25 Rest\r\n"),
        ("a.json", '\ufeff{"MouthCues": [{"Start": "0,5", "End": "1", "Value": "b"}]}'),
        ("a.xml", '\n<?xml version="1.0"?><r><MouthCue Start="0.5" end="1">\n b\n</MouthCue></r>'),
    ],
)
def test_files_as_people_save_them(saved, name, text):
    speech = read_cues(saved(name, text))
    assert (speech.cues, speech.duration_s) == (((0, "X"), (0.5, "B")), 1)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.tsv", "", "no mouth cues"),
        ("a.tsv", "0\tX\n1\tQ\n", "line 2: 'Q' is not a mouth shape"),
        ("a.tsv", "0\tX\n1\n", "line 2: '1' is not a time and a shape"),
        ("a.tsv", "2\tX\n1\tB\n", "line 2: this cue starts before"),
        ("a.tsv", "1e9\tX\n", "line 1: '1e9' is not a time"),
        ("a.tsv", b"\0" * 99, "not text"),
        ("a.tsv", b" " * (MAX_CUE_BYTES + 1), "larger than 20 MB"),
        ("a.json", "[" * 100_000, "nested more than 50 deep"),
        ("a.json", '{"mouthCues": [{"start": NaN, "value": "A"}]}', "cue 1: 'nan' is not a time"),
        ("a.json", '{"mouthCues": [3]}', "cue 1: a cue needs"),
        ("a.xml", "<a>\n<b></a>", "line 2: this is not XML"),
        ("a.xml", '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', "no entities"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_bad_files_are_refused_by_place(saved, name, text, message):
    with pytest.raises(MarotteError, match=f"{name}.*{message}"):
        read_cues(saved(name, text))


@pytest.mark.parametrize(
    ("text", "is_cues"),
    [
        ("0.00\tX\n0.05\tB\n", True),
        ("time,shape\n0,X\n1,B\n", True),
        ("time\tface.jaw\n0\t0.5\n", False),
        ("wave 3\nbow\n", False),
        ("3 wave\n2 bow\n", False),
        (b"\xff\xfe", False),
    ],
)
def test_cue_tables_are_told_from_motion_and_scripts(saved, text, is_cues):
    assert is_cue_table(saved("a.txt", text)) is is_cues


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffTom & Jo\r\n1984\r\n",
        "1\n00:00:01,000 --> 00:00:02,000\n<i>Tom & Jo</i>\n\n2\n00:00:03,000 --> 00:00:04,000\n1984\n",
        "WEBVTT\n\nNOTE a draft\n\nfirst\n00:01.000 --> 00:02.000 line:0\n<v Al>Tom &amp; Jo\n1984\n",
    ],
)
def test_a_transcript_is_only_what_is_said(saved, text):
    assert read_transcript(saved("a.txt", text)) == "Tom & Jo\n1984"
