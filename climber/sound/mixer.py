"""Sums everything that sounds into one stereo stream."""

import math
from collections import Counter, deque

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import easing
from climber.sound.ambience import Breath, Wind
from climber.sound.cues import Cue
from climber.sound.effects import VARIANTS, effect
from climber.sound.synthesis import SAMPLE_RATE

MOST_VOICES = 16  # the oldest gives way
GLIDE_SECONDS = 0.12  # time constant of the wind's speed, and of the ambience fading in and out
INAUDIBLE = 1e-3


class Mixer:
    """One thread may ``play`` and set the attributes while another reads."""

    def __init__(self) -> None:
        self.volume = 1.0  # the level goes with its square, which sounds even
        self.ambience: tuple[float, float] | None = None  # the wind in m/s, and the effort
        self._waiting: deque[Cue] = deque(maxlen=MOST_VOICES)
        self._voices: list[tuple[Array, Array]] = []  # what is left of each, and its two levels
        self._played: Counter[str] = Counter()
        self._wind, self._breath = Wind(), Breath()
        self._speed = self._effort = self._ambience_gain = 0.0

    def play(self, cue: Cue) -> None:
        """Start an effect with the next samples."""
        self._waiting.append(cue)

    def read(self, count: int) -> Array:
        """The next (count, 2) samples, which never pass -1 or 1."""
        while self._waiting:
            name, level, pan = self._waiting.popleft()
            self._played[name] += 1
            levels = level * np.array([math.sqrt(1 - pan), math.sqrt(1 + pan)])
            self._voices.append((effect(name, self._played[name] % VARIANTS), levels))
        total, voices = self._ambience(count), self._voices[-MOST_VOICES:]
        for wave, levels in voices:
            total[: len(wave)] += wave[:count, None] * levels
        self._voices = [(wave[count:], levels) for wave, levels in voices if len(wave) > count]
        return np.asarray(np.tanh(total) * self.volume**2)

    def _ambience(self, count: int) -> Array:
        wanted, blend, last_gain = (
            self.ambience,
            easing(count / SAMPLE_RATE, GLIDE_SECONDS),
            self._ambience_gain,
        )
        self._ambience_gain += blend * ((wanted is not None) - last_gain)
        if wanted is None and last_gain < INAUDIBLE:
            return np.zeros((count, 2))
        if wanted is not None:
            self._speed += blend * (wanted[0] - self._speed)
            self._effort = wanted[1]
        both = self._wind.read(count, self._speed) + self._breath.read(count, self._effort)[:, None]
        return both * np.linspace(last_gain, self._ambience_gain, count)[:, None]
