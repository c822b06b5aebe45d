"""Makes a ``Document`` for a new wall, for a wall file, or from an abandoned draft."""

import os
from pathlib import Path

from climber.base.errors import InputError
from climber.base.files.reading import read_as_written
from climber.base.files.writing import check_writable
from climber.editor.document import Document
from climber.editor.drafts import drafts
from climber.editor.storage import WallFile, unused_wall_path, user_walls_folder
from climber.wall.catalog import wall_path
from climber.wall.format.reader import MAX_BYTES, parse_wall
from climber.wall.format.writer import wall_text
from climber.wall.model import Wall
from climber.wall.parts.panels import Panel

NEW_NAME = "My wall"
FIRST_PANEL = Panel("main", (0.0, 0.0, 0.0), (3.0, 3.6))


def locate(name_or_path: str | os.PathLike[str]) -> Path:
    """The absolute path of a shipped wall's name or of a path. A .toml file need not exist yet."""
    path = Path(name_or_path)
    if path.suffix.lower() == ".toml" and not os.path.lexists(path):
        check_writable(path)
    elif (path := Path(wall_path(name_or_path))).exists() and not path.is_file():
        raise InputError(f"{path}: cannot edit this: it is not a file")
    return path.absolute()


def open_document(path: Path | None = None, encoding: str | None = None) -> Document:
    """Open a wall file. With no path, or a file that does not exist, start with one bare panel."""
    if path is None:
        number = unused_wall_path(user_walls_folder(), NEW_NAME).stem.removeprefix("my-wall")
        return _new(NEW_NAME + number.replace("-", " "), None)
    file = WallFile.from_disk(path)  # first, so that a change while it is read is noticed
    if not os.path.lexists(path):
        return _new(path.stem if path.stem.isprintable() else NEW_NAME, file)
    return Document(_read(read_as_written(path, "wall file", MAX_BYTES, encoding), file), file)


def recover(path: Path | None = None) -> tuple[Document | None, list[str]]:
    """Open the latest abandoned draft of a file, or with None of any wall.

    Returns the document, or None if there is no such draft, and a message for each draft that could
    not be read.
    """
    complaints: list[str] = []
    for draft in drafts():
        try:
            if not draft.claim():
                continue
        except InputError as error:
            return None, [*complaints, str(error)]
        try:
            contents = draft.read()
            if path is None or (contents.file and contents.file.path.resolve() == path.resolve()):
                return Document(
                    _read(contents.text, contents.file), contents.file, draft
                ), complaints
        except InputError as error:
            if draft.path.exists():
                complaints.append(f"Unsaved work is set aside as {draft.set_aside()}. {error}")
        draft.release()
    return None, complaints


def _new(name: str, file: WallFile | None) -> Document:
    return Document(_read(wall_text(Wall(name, (FIRST_PANEL,), {})), file), file)


def _read(text: str, file: WallFile | None) -> Wall:
    return editable_wall(text, str(file.path) if file else "wall")


def editable_wall(text: str, source: str) -> Wall:
    """The wall of a file's text, which may be unfinished but not a mountain."""
    wall = parse_wall(text, source, unfinished=True)
    if wall.mountain:
        raise InputError(f"{wall.source}: a mountain comes from its seed, and has nothing to edit")
    return wall
