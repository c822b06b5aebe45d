"""Rewrites OBJ text without the features that trimesh misreads."""

import re
from collections import defaultdict

import numpy as np

from climber.base.errors import InputError
from climber.wall.rock.formats.polygons import clip_ears, is_concave


def normalize_obj(text: str) -> str:
    """The text with no indents, comments, relative indices or concave faces.

    Raises ``InputError`` with the cause. A garbled file may raise any exception.
    """
    text = re.sub(r"\n +", "\n", "\n" + re.sub("#.*", "", text.replace("\t", " ")))
    # A backslash joins two lines, unless it is the second byte of a letter in Shift JIS or Big5.
    text = re.sub(r"\\(?<![^\x00-\x7f]\\)\n", " ", text).replace("\\\n", "\n")
    if re.search(r"\nf(?: +\S+)*? +0\b", text):
        raise InputError("not a valid OBJ file: a face uses vertex 0, but they count from 1")
    if re.search(r"\nf .*-", text):
        text = _without_relative_indices(text)
    if re.search(r"\nf(?: +\S++){4}", text):
        text = _without_concave_faces(text)
    return text


def _without_relative_indices(text: str) -> str:
    lines = text.split("\n")
    count = 0
    for i, line in enumerate(lines):
        count += line.startswith("v ")
        if line.startswith("f "):
            words = (word.partition("/")[0] for word in line.split())
            lines[i] = " ".join(_absolute(word, count) for word in words)
    return "\n".join(lines)


def _absolute(index: str, count: int) -> str:
    """An index as an absolute one, where -1 is the latest of ``count`` vertices.

    One that reaches back too far becomes a word, which the parser refuses.
    """
    if not re.fullmatch(r"-\d{1,9}", index):
        return index
    return str(count + 1 + int(index)) if -int(index) <= count else "missing"


def _without_concave_faces(text: str) -> str:
    """Triangulate the concave faces. trimesh would cut them as fans, and fill the notch of an L."""
    lines = text.split("\n")
    vertices = np.loadtxt([line for line in lines if line.startswith("v ")], usecols=(1, 2, 3))
    by_size = defaultdict(list)
    for index, line in enumerate(lines):
        if line.startswith("f ") and (size := len(line.split()) - 1) > 3:
            by_size[size].append(index)
    for size, indices in by_size.items():
        bare = re.sub(r"f|/\S*", "", " ".join(lines[index] for index in indices))
        polygons = np.fromstring(bare, np.int64, sep=" ").reshape(len(indices), size) - 1
        for row in np.flatnonzero(is_concave(vertices, polygons)).tolist():
            # The words are kept, as trimesh wants every face to name its corners in one way.
            words = dict(zip(polygons[row].tolist(), lines[indices[row]].split()[1:], strict=True))
            triangles = clip_ears(vertices, polygons[row]).tolist()
            faces = (" ".join(["f", *(words[corner] for corner in each)]) for each in triangles)
            lines[indices[row]] = "\n".join(faces)
    return "\n".join(lines)
