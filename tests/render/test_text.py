"""Text in any script: on the screen's glyph atlas, on pictures and in plots."""

import os
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image, ImageDraw

from climber.lab.plot_style import figure_bytes, paper_style
from climber.render.text import fonts
from climber.render.text.captions import write
from climber.render.text.glyph_atlas import GlyphAtlas

UNASSIGNED = "\U0003fff0"


@pytest.fixture
def chinese():
    if not Path("/usr/share/fonts/truetype/wqy").exists() and not os.environ.get("CI"):
        pytest.skip("needs the package fonts-wqy-microhei")
    return "抱石岩"


def inks(lettering, text, size=17):
    """Each glyph's pixels."""
    boxes = [
        (g.column, g.row, g.column + g.width, g.row + g.height)
        for g in lettering.glyphs(text, size)
    ]
    return [lettering.sheet.crop(box).tobytes() for box in boxes]


def written(text, size=20):
    picture = Image.new("L", (20 * size, 2 * size))
    write(ImageDraw.Draw(picture), (size, size / 4), text, size, "white")
    return np.asarray(picture)


@pytest.mark.parametrize("size", [11, 12, 13, 14, 15, 16, 17, 18, 21, 26, 34])
def test_a_blank_column_keeps_cl_from_reading_as_d(size):
    inked = written("cl", size).max(axis=0) > 24
    assert (inked[1:] & ~inked[:-1]).sum() == 2


def test_latin_greek_and_cyrillic_need_no_font_of_the_systems(monkeypatch):
    monkeypatch.setattr(fonts, "_system_fonts", list)
    fonts.font_for.cache_clear()
    drawn = inks(GlyphAtlas(1.0), f"?LŁßeéệλΩжЯї{UNASSIGNED}")
    assert len(set(drawn)) == 13


def test_other_scripts_come_from_the_systems_fonts(chinese):
    letters = chinese + UNASSIGNED
    assert len(set(inks(GlyphAtlas(1.0), letters))) == 4
    assert len({written(letter).tobytes() for letter in letters}) == 4


def test_a_damaged_font_is_passed_over(chinese, monkeypatch, tmp_path):
    (broken := tmp_path / "broken.ttf").write_bytes(fonts.REGULAR.read_bytes()[:100])
    good = fonts.system_font_for(chinese[0])
    monkeypatch.setattr(fonts, "_system_fonts", lambda: [broken, good])
    assert fonts.system_font_for(chinese[0]) == good is not None


def test_accents_are_composed_and_invisible_characters_draw_nothing():
    assert written("Cafe\u0301\ufe0f\U000e0001\nbloc").tolist() == written("Café bloc").tolist()


def test_right_to_left_words_are_one_run_and_what_follows_keeps_its_place():
    if fonts.system_font_for("ש") is None:
        pytest.skip("needs a Hebrew font")
    assert [piece.text for piece in fonts.text_runs("קיר גבוה 3 s")] == ["קיר גבוה", *" 3 s"]


def test_glyphs_keep_their_pixels_as_the_sheet_grows():
    lettering = GlyphAtlas(3.0)
    first, height = inks(lettering, "Top"), lettering.sheet.height
    lettering.glyphs("".join(map(chr, range(0x410, 0x450))), 60)
    assert lettering.sheet.height > height
    assert inks(lettering, "Top") == first


@pytest.mark.parametrize("kind", ["png", "pdf", "svg"])
def test_a_plot_misses_no_glyph_in_its_title_ticks_or_legend(chinese, kind):
    with paper_style():
        warnings.filterwarnings("error", "Glyph .* missing")
        figure = Figure((2, 2))
        axes = figure.subplots()
        axes.bar([chinese[0], "Скала"], [1, 2], label=chinese[1])
        axes.set_title(f"Łódź {chinese[2]}")
        axes.legend()
        assert figure_bytes(figure, kind)


def test_text_in_any_script_loads_no_matplotlib():
    code = (
        "import sys, climber.app.game; from climber.render.text.glyph_atlas import GlyphAtlas; "
        "GlyphAtlas(1).glyphs('a\\u62b1', 17); assert 'matplotlib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])
