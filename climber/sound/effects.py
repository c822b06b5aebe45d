"""The one-shot sound effects. Each maker takes a variant's number and returns a waveform."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np

from climber.base.terms import Array
from climber.sound.synthesis import (
    SAMPLE_RATE,
    band_noise,
    damped_tone,
    fade_and_normalise,
    mix,
    noise_burst,
)

VARIANTS = 3  # of each sound, played in turn so that no two in a row are alike
DETUNING = (1.0, 0.92, 1.09)  # the pitch factor of each variant
MIDDLE_C = 261.63  # Hz
# The partials of a xylophone's bar: each one's pitch, level and length, relative to the first.
BAR_PARTIALS = ((1.0, 1.0, 1.0), (2.0, 0.25, 0.5), (4.0, 0.12, 0.2))


def _grab(variant: int) -> Array:
    """A palm's slap, and the boom of the plywood behind the hold."""
    pitch = DETUNING[variant]
    return mix(
        (0.0, 0.9, noise_burst(1500 * pitch, 2.2, 0.0006, 0.011, variant)),
        (0.002, 0.7, damped_tone(150 * pitch, 0.04, 0.3)),
        (0.002, 0.3, damped_tone(345 * pitch, 0.025)),
        (0.03, 0.1, noise_burst(3800, 1.2, 0.01, 0.025, variant + 3)),
    )


def _grab_rock(variant: int) -> Array:
    """A slap and a scrape, without the plywood's boom."""
    pitch = DETUNING[variant]
    return mix(
        (0.0, 1.0, noise_burst(1100 * pitch, 2.4, 0.0006, 0.01, variant)),
        (0.0, 0.4, noise_burst(260 * pitch, 1.2, 0.002, 0.014, variant + 3)),
        (0.015, 0.22, _granular(noise_burst(4200, 1.4, 0.01, 0.035, variant + 6), variant)),
    )


def _foot(variant: int) -> Array:
    pitch = DETUNING[variant]
    return mix(
        (0.0, 0.7, damped_tone(205 * pitch, 0.018, 0.4)),
        (0.0, 0.6, noise_burst(750 * pitch, 1.8, 0.001, 0.009, variant)),
        (0.02, 0.14, _granular(noise_burst(2300, 1.2, 0.012, 0.025, variant + 3), variant)),
    )


def _step(variant: int) -> Array:
    """The heel, and then the sole."""
    pitch = DETUNING[variant]
    return mix(
        (0.0, 1.0, noise_burst(190 * pitch, 1.6, 0.002, 0.018, variant)),
        (0.0, 0.3, noise_burst(1300 * pitch, 2.0, 0.001, 0.008, variant + 3)),
        (0.035, 0.25, _granular(noise_burst(2400 * pitch, 1.8, 0.004, 0.02, variant + 6), variant)),
    )


def _landing(variant: int) -> Array:
    """A thump, and the air going out of the mat."""
    pitch = DETUNING[variant]
    return mix(
        (0.0, 1.0, damped_tone(62 * pitch, 0.08, 1.2, 0.003)),
        (0.0, 0.8, noise_burst(240 * pitch, 2.0, 0.002, 0.04, variant)),
        (0.01, 0.16, noise_burst(1100, 2.2, 0.015, 0.09, variant + 3)),
    )


def _slipping(variant: int) -> Array:
    """Skin or rubber starting to slide: short bursts, closer and closer together."""
    starts = 0.26 * np.linspace(0, 1, 9) ** 0.7
    return mix(
        *(
            (
                start,
                0.4 + 2 * start,
                noise_burst(1500 + 4000 * start, 0.9, 0.001, 0.006, 9 * variant + k),
            )
            for k, start in enumerate(starts.tolist())
        )
    )


def _slip(variant: int) -> Array:
    """A pop, and a scrape that falls away."""
    pitch = DETUNING[variant]
    return mix(
        (0.0, 1.0, noise_burst(2600 * pitch, 1.6, 0.0005, 0.008, variant)),
        *(
            (
                0.055 * k,
                0.6 - 0.1 * k,
                _granular(noise_burst(hertz * pitch, 1.0, 0.012, 0.04, variant), k),
            )
            for k, hertz in enumerate((3200, 2300, 1600, 1100))
        ),
    )


def _release(variant: int) -> Array:
    return noise_burst(2600 * DETUNING[variant], 1.8, 0.012, 0.022, variant)


def _chalk(variant: int) -> Array:
    return mix(
        *(
            (0.1 * k, 1 - 0.2 * k, noise_burst(3400, 2.2, 0.025, 0.035, 3 * variant + k))
            for k in range(3)
        )
    )


def _leap(variant: int) -> Array:
    """Clothes through the air."""
    pitch = DETUNING[variant]
    return mix(
        (0.0, 1.0, noise_burst(520 * pitch, 1.4, 0.09, 0.06, variant)),
        (0.05, 0.6, noise_burst(1300 * pitch, 1.6, 0.09, 0.06, variant + 3)),
    )


def _clip(variant: int) -> Array:
    """A carabiner's gate opens, and snaps shut."""
    snap = mix(
        (0.0, 1.0, noise_burst(5200, 1.6, 0.0002, 0.002, variant)),
        *((0.0, 0.3, damped_tone(hertz, 55 / hertz, 0.0, 0.0002)) for hertz in (2350, 3870, 6120)),
    )
    return mix((0.0, 0.4, snap), (0.085 * DETUNING[variant], 1.0, snap))


def _catch(variant: int) -> Array:
    """The rope comes taut, and the gear rattles."""
    return mix(
        (0.0, 1.0, damped_tone(95 * DETUNING[variant], 0.11, -0.35, 0.012)),
        (0.0, 0.5, _granular(noise_burst(700, 1.6, 0.03, 0.08, variant), variant)),
        (0.03, 0.3, _clip(variant)),
    )


def _strain(variant: int) -> Array:
    """A breath forced out through the teeth, over two heartbeats."""
    pitch = DETUNING[variant]
    return mix(
        (0.0, 0.55, _granular(noise_burst(480 * pitch, 0.7, 0.06, 0.13, variant), variant)),
        (0.03, 0.3, noise_burst(2900 * pitch, 1.0, 0.09, 0.12, variant + 3)),
        (0.0, 1.0, damped_tone(68, 0.05, 0.5, 0.006)),
        (0.19, 0.7, damped_tone(82, 0.04, 0.5, 0.006)),
    )


def _granular(wave: Array, seed: int) -> Array:
    """A waveform modulated by slow noise, so that it sounds gritty."""
    return wave * np.abs(band_noise(len(wave) / SAMPLE_RATE, [(70.0, 2.0, 1.0)], 50 + seed))


def _tune(notes: Sequence[int], beat: float, decay: float, _: int) -> Array:
    """Notes on a xylophone, in semitones above middle C, ``beat`` seconds apart.

    The last note rings twice as long. The variant is ignored.
    """
    return mix(
        *(
            (
                k * beat,
                level,
                damped_tone(MIDDLE_C * 2 ** (note / 12) * pitch, ring * length, 0.0, 0.002),
            )
            for k, note in enumerate(notes)
            for ring in [decay * (2 if k == len(notes) - 1 else 1)]
            for pitch, level, length in BAR_PARTIALS
        )
    )


# By name: the function that makes the effect, and its peak level.
EFFECTS: dict[str, tuple[Callable[[int], Array], float]] = {
    "grab": (_grab, 0.55),
    "grab_rock": (_grab_rock, 0.55),
    "foot": (_foot, 0.32),
    "release": (_release, 0.07),
    "slipping": (_slipping, 0.4),
    "slip": (_slip, 0.65),
    "strain": (_strain, 0.4),
    "chalk": (_chalk, 0.16),
    "leap": (_leap, 0.25),
    "step": (_step, 0.3),
    "landing": (_landing, 0.9),
    "clip": (_clip, 0.5),
    "catch": (_catch, 0.7),
    "topped": (partial(_tune, (7, 12, 16, 19, 24), 0.1, 0.2), 0.5),
    "fell": (partial(_tune, (0, -5), 0.18, 0.12), 0.22),
    "seen": (partial(_tune, (23, 17, 23, 17), 0.11, 0.07), 0.45),
    "move": (partial(_tune, (19,), 0.0, 0.008), 0.12),
    "choose": (partial(_tune, (12, 19), 0.05, 0.025), 0.22),
    "back": (partial(_tune, (12, 7), 0.05, 0.025), 0.2),
    "lesson": (partial(_tune, (16, 19, 24), 0.07, 0.08), 0.32),
    "medal": (partial(_tune, (19, 24, 28, 31, 36), 0.06, 0.14), 0.32),
}


@cache
def effect(name: str, variant: int = 0) -> Array:
    """The waveform of one variant of an effect. It is cached."""
    make, peak = EFFECTS[name]
    return fade_and_normalise(make(variant), peak)
