"""Draws in a fresh process with no display, with or without OpenGL."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np

FILM = """
import pickle, sys
from pathlib import Path
from climber.render.export.film import save_film
wall, frames = pickle.load(sys.stdin.buffer)
for path in sys.argv[1:]:
    print(save_film(wall, frames, Path(path)))
"""
# What pyglet meets on a machine where no GL library is installed.
NO_GL = """
import ctypes
class Loader(ctypes.CDLL):
    def __init__(self, name, *args, **kwargs):
        if "GL" in str(name):
            raise OSError(f"{name}: cannot open shared object file")
        super().__init__(name, *args, **kwargs)
ctypes.CDLL, ctypes.cdll = Loader, ctypes.LibraryLoader(Loader)
"""


def film_without_a_display(wall, frames, paths, prelude=""):
    done = subprocess.run(
        [sys.executable, "-c", prelude + FILM, *paths],
        input=pickle.dumps((wall, frames)),
        env=os.environ | {"DISPLAY": "", "PYTHONPATH": str(Path(__file__).parents[2])},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().split()


def pixels(image):
    return np.asarray(image.convert("RGB")).astype(int)
