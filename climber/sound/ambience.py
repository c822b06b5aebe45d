"""The continuous sounds: the wind, and the climber's breathing."""

import math

import numpy as np

from climber.base.terms import Array
from climber.sound.synthesis import SAMPLE_RATE, band_noise

GALE = 20.0  # m/s, past which the wind gets no louder
# Each layer of the wind has its loop's length in seconds, its noise bands, its level in a gale, and
# the exponent of the speed in its level. The lengths differ so that the sum seldom repeats, and the
# higher layers have larger exponents so that a gale is shriller.
WIND = (
    (4.1, ((130.0, 2.2, 1.0), (420.0, 1.6, 0.5)), 0.08, 1.0),
    (3.2, ((750.0, 1.8, 1.0), (2400.0, 2.0, 0.3)), 0.042, 1.8),
    (2.5, ((620.0, 0.12, 1.0), (1010.0, 0.1, 0.6)), 0.025, 3.0),
)
SWELL = 0.3  # the share by which a layer's level slowly rises and falls
BREATHS = (13.0, 52.0)  # a minute, at rest and at the limit
BREATH_LEVELS = (0.004, 0.075)
INHALING = 0.42  # the share of a breath that is spent breathing in
# The resonances of an open mouth.
IN_BANDS = ((1150.0, 0.5, 0.6), (2000.0, 0.5, 0.7), (3400.0, 0.9, 0.4))
OUT_BANDS = ((620.0, 0.6, 1.0), (1150.0, 0.45, 0.75), (2500.0, 0.6, 0.3))
IN_LEVEL = 0.55  # relative to the breath out
BREATH_LOOP = 2.0  # s


class Wind:
    """Stereo wind from looped noise. The two channels read the loops at different offsets."""

    def __init__(self) -> None:
        self._loops = []
        for seed, (seconds, bands, _, _) in enumerate(WIND):
            swell = 1 + SWELL * np.tanh(band_noise(seconds, [(0.6, 2.0, 1.0)], seed + 10))
            loop = band_noise(seconds, bands, seed) * swell
            self._loops.append(np.stack([loop, np.roll(loop, len(loop) // 3)], 1))
        self._at = 0
        self._levels = [0.0] * len(WIND)

    def read(self, count: int, speed: float) -> Array:
        """The next (count, 2) samples, with the level ramping to that of a speed in m/s."""
        places = np.arange(self._at, self._at + count)
        self._at = self._at + count
        total = np.zeros((count, 2))
        share = min(speed / GALE, 1.0)
        for index, (loop, (_, _, loudest, power)) in enumerate(zip(self._loops, WIND, strict=True)):
            level = loudest * share**power
            ramp = np.linspace(self._levels[index], level, count)[:, None]
            total += loop.take(places % len(loop), axis=0) * ramp
            self._levels[index] = level
        return total


class Breath:
    """Mono breathing, which gets quicker and louder with effort."""

    def __init__(self) -> None:
        self._in = band_noise(BREATH_LOOP, IN_BANDS, 20)
        self._out = band_noise(BREATH_LOOP, OUT_BANDS, 21)
        self._at = 0
        self._phase = 0.0
        self._level = 0.0

    def read(self, count: int, effort: float) -> Array:
        """The next ``count`` samples, with the level ramping to that of an effort from 0 to 1."""
        step = (BREATHS[0] + effort * (BREATHS[1] - BREATHS[0])) / 60 / SAMPLE_RATE
        phases = (self._phase + step * np.arange(count)) % 1
        places = np.arange(self._at, self._at + count) % len(self._in)
        level = BREATH_LEVELS[0] + effort**1.5 * (BREATH_LEVELS[1] - BREATH_LEVELS[0])
        ramp = np.linspace(self._level, level, count)
        self._at = self._at + count
        self._phase = self._phase + step * count
        self._level = level
        # A breath in swells to its end, and one out starts hard and dies away.
        drawn = np.sin(math.pi * np.minimum(phases / INHALING, 1) ** 1.4) ** 2
        let_out = np.sin(math.pi * np.maximum((phases - INHALING) / (1 - INHALING), 0) ** 0.55) ** 2
        return np.asarray(
            ramp * (IN_LEVEL * drawn * self._in[places] + let_out * self._out[places])
        )
