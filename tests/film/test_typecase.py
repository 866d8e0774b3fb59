import pickle

from marotte import Show
from marotte.edits.editor import open_show
from marotte.film.art import ShowArt
from marotte.film.text import font_cache
from marotte.stage.composition import Composition


def test_a_wrapped_title_needs_no_fonts_where_it_is_painted(face_show, monkeypatch):
    Show(face_show).edit("add_title", text="The quick brown fox jumps over the lazy dog. " * 3)
    opened = open_show(face_show)
    sent = pickle.loads(pickle.dumps(font_cache.FontCache(opened, 90, 160)))
    monkeypatch.delattr(font_cache, "typeset")
    staging = Composition(opened.show, opened.rig, ShowArt(opened.library, typeset=sent), 90, 160)
    assert len(staging.title(0).children) > 2
