"""Mixes the effects and the ambience into one stereo stream."""

import math
from collections import Counter, deque

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import easing
from climber.sound.ambience import Breath, Wind
from climber.sound.cues import Cue
from climber.sound.effects import VARIANTS, effect
from climber.sound.synthesis import SAMPLE_RATE

MOST_VOICES = 16  # effects at once; beyond this the oldest is dropped
GLIDE_SECONDS = 0.12  # time constant of the wind's speed, and of the ambience fading in and out
INAUDIBLE = 1e-3


class Mixer:
    """The game's thread may call ``play`` and set attributes while the device's calls ``read``."""

    def __init__(self) -> None:
        self.volume = 1.0  # the gain is its square, so that equal steps sound even
        self.ambience: tuple[float, float] | None = None  # the wind in m/s, and the effort
        self._waiting: deque[Cue] = deque(maxlen=MOST_VOICES)
        self._voices: list[tuple[Array, Array]] = []  # remaining samples; left and right gains
        self._played: Counter[str] = Counter()
        self._wind = Wind()
        self._breath = Breath()
        self._speed = self._effort = self._ambience_gain = 0.0

    def play(self, cue: Cue) -> None:
        """Start an effect with the next samples."""
        self._waiting.append(cue)

    def read(self, count: int) -> Array:
        """The next (count, 2) samples, soft-clipped to between -1 and 1."""
        while self._waiting:
            name, level, pan = self._waiting.popleft()
            self._played[name] += 1
            levels = level * np.array([math.sqrt(1 - pan), math.sqrt(1 + pan)])
            self._voices.append((effect(name, self._played[name] % VARIANTS), levels))
        total = self._ambience(count)
        voices = self._voices[-MOST_VOICES:]
        for wave, levels in voices:
            total[: len(wave)] += wave[:count, None] * levels
        self._voices = [(wave[count:], levels) for wave, levels in voices if len(wave) > count]
        return np.asarray(np.tanh(total) * self.volume**2)

    def _ambience(self, count: int) -> Array:
        """The next samples of wind and breath, faded in or out as ``ambience`` is set or None."""
        wanted = self.ambience
        blend = easing(count / SAMPLE_RATE, GLIDE_SECONDS)
        last_gain = self._ambience_gain
        self._ambience_gain += blend * ((wanted is not None) - last_gain)
        if wanted is None and last_gain < INAUDIBLE:
            return np.zeros((count, 2))
        if wanted is not None:
            self._speed += blend * (wanted[0] - self._speed)
            self._effort = wanted[1]
        both = self._wind.read(count, self._speed) + self._breath.read(count, self._effort)[:, None]
        return both * np.linspace(last_gain, self._ambience_gain, count)[:, None]
