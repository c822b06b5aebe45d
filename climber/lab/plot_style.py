"""How every plot looks. Figures are made without pyplot, so they need no display."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import matplotlib.style
from cycler import cycler
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from climber.base.files.writing import write_atomically
from climber.lab.folder import figure_paths
from climber.render.text.fonts import system_font_for

# Okabe and Ito's, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C8C8C")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")
INK = "#222222"
FAINT = "#8C8C8C"
COLUMN_WIDTH, PAGE_WIDTH = 3.5, 7.2  # inches, in a journal of two columns
FAMILY = "DejaVu Sans"  # which comes with matplotlib, and has Latin, Greek and Cyrillic
LONGEST_LABEL = 40  # characters

_STYLE = {
    "axes.axisbelow": True,
    "axes.edgecolor": INK,
    "axes.formatter.useoffset": False,
    "axes.grid": True,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9,
    "figure.constrained_layout.use": True,
    "figure.labelsize": 8,
    "font.size": 8,
    "grid.color": "#E8E8E8",
    "grid.linewidth": 0.5,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "savefig.dpi": 300,
    "svg.hashsalt": "climber",
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


@contextmanager
def paper_style() -> Iterator[None]:
    """Apply the lab's style, and not the user's matplotlibrc. Make and save figures inside it."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # no installed font has it
        yield


def safe_label(text: str) -> str:
    """A user's text as a label: not too long, and never read as mathematics."""
    if len(text) > LONGEST_LABEL:
        text = text[: LONGEST_LABEL - 1] + "…"
    return text.replace("$", r"\$")


def figure_bytes(figure: Figure, kind: str) -> bytes:
    """A figure as ``png``, ``pdf`` or ``svg``. The same figure gives the same bytes."""
    # matplotlib makes an invalid Type 42 font of PostScript outlines, such as Noto Sans CJK's.
    valid = all(map(_has_truetype_outlines, _add_fallback_fonts(figure)))
    data = io.BytesIO()
    with matplotlib.rc_context({} if valid else {"pdf.fonttype": 3}):
        figure.savefig(data, format=kind, metadata=_UNDATED.get(kind))
    return data.getvalue()


def _add_fallback_fonts(figure: Figure) -> set[Path]:
    """Give each text the system's fonts for the characters that matplotlib's own lacks."""
    own = font_manager.get_font(font_manager.findfont(FAMILY))
    for axes in figure.axes:  # a tick has no text until it is asked for
        axes.get_xticklabels()
        axes.get_yticklabels()
    used: set[Path] = set()
    for text in figure.findobj(Text):
        lacking = [each for each in text.get_text() if not own.get_char_index(ord(each))]
        found = (system_font_for(each) for each in lacking if each.isprintable())
        if paths := list(dict.fromkeys(filter(None, found))):
            text.set_fontfamily([FAMILY, *map(_family, paths)])
            used.update(paths)
    return used


def _has_truetype_outlines(path: Path) -> bool:
    """The version of a font's ``maxp`` table is 1.0 for those, and 0.5 for PostScript's."""
    table = font_manager.get_font(str(path)).get_sfnt_table("maxp")
    return table is not None and table["version"][0] == 1


@cache
def _family(path: Path) -> str:
    """Register a font and return its family. matplotlib's cached list of fonts may lack it."""
    font_manager.fontManager.addfont(path)
    return font_manager.get_font(str(path)).family_name


def save_figure(figure: Figure, folder: Path, name: str) -> list[Path]:
    """Write a figure as a PNG to look at and a PDF to print."""
    paths = figure_paths(folder, [name])
    for path in paths:
        write_atomically(path, figure_bytes(figure, path.suffix.removeprefix(".")))
        figure.set_layout_engine("none")  # laying it out again would double the time
    return paths
