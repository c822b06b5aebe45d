"""The sample files, and the ways in which people save them."""

from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WALL = ROOT / "tests" / "fixtures" / "wall-v1.toml"
HOME_WALL = ROOT / "tests" / "fixtures" / "wall-v2.toml"
SCRIPT = ROOT / "tests" / "fixtures" / "script-v1.jsonl"
SETTINGS = ROOT / "tests" / "fixtures" / "settings-v1.toml"
TRACE_HEADER = ROOT / "tests" / "fixtures" / "trace-v1.csv"

SAVED_AS: dict[str, Callable[[str], bytes]] = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be-unmarked": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "padded-lines": lambda text: ("\n" + text.replace("\n", " \t\n\n  ")).encode(),
    "no-last-newline": lambda text: text.rstrip().encode(),
    "no-break-spaces": lambda text: text.replace(" ", "\xa0").encode(),
}


def edited(path: Path, old: str, new: str) -> str:
    """A sample's text with one change."""
    text = path.read_text(encoding="utf-8")
    assert old in text
    return text.replace(old, new, 1)
