"""The building blocks of the sounds: noise, envelopes and tones, as mono arrays of samples."""

import math
from collections.abc import Iterable

import numpy as np

from climber.base.terms import Array

SAMPLE_RATE = 32_000  # samples a second
DECAY_CUTOFF = 6.0  # time constants after which a decay is cut off, 52 dB down
FADE = 0.006  # s at the end of a sound, so that it stops without a click


def times(seconds: float) -> Array:
    """The time of each sample."""
    return np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE


def band_noise(seconds: float, bands: Iterable[tuple[float, float, float]], seed: int) -> Array:
    """Filtered noise with a standard deviation of 1, which loops without a click.

    Each band is its centre frequency in Hz, its width in octaves and its level.
    """
    count = round(seconds * SAMPLE_RATE)
    octaves = np.log2(np.fft.rfftfreq(count, 1 / SAMPLE_RATE) + 1e-9)
    levels = sum(
        level
        / math.sqrt(middle * width)
        * np.exp(-2 * ((octaves - math.log2(middle)) / width) ** 2)
        for middle, width, level in bands
    )
    phases = np.random.default_rng(seed).uniform(0, math.tau, len(octaves))
    wave = np.fft.irfft(levels * np.exp(1j * phases), count)
    return np.asarray(wave / wave.std())


def decay_envelope(attack: float, decay: float) -> Array:
    """An attack and decay envelope that peaks at 1, from time constants in seconds."""
    t = times(attack + DECAY_CUTOFF * decay)
    envelope = (1 - np.exp(-t / attack)) * np.exp(-t / decay)
    return np.asarray(envelope / envelope.max())


def noise_burst(middle: float, octaves: float, attack: float, decay: float, seed: int) -> Array:
    """One band of noise under a decay envelope, with peaks of about 1."""
    envelope = decay_envelope(attack, decay)
    return envelope * band_noise(len(envelope) / SAMPLE_RATE, [(middle, octaves, 1.0)], seed) / 2


def damped_tone(hertz: float, decay: float, glide: float = 0.0, attack: float = 0.001) -> Array:
    """A decaying sine whose frequency glides from ``hertz * (1 + glide)`` to ``hertz``."""
    envelope = decay_envelope(attack, decay)
    pitches = hertz * (1 + glide * np.exp(-np.arange(len(envelope)) / SAMPLE_RATE / decay))
    return envelope * np.sin(math.tau * np.cumsum(pitches) / SAMPLE_RATE)


def mix(*layers: tuple[float, float, Array]) -> Array:
    """The sum of layers, each a start time in seconds, a level and a waveform."""
    total = np.zeros(max(round(start * SAMPLE_RATE) + len(wave) for start, _, wave in layers))
    for start, level, wave in layers:
        total[round(start * SAMPLE_RATE) :][: len(wave)] += level * wave
    return total


def fade_and_normalise(wave: Array, peak: float) -> Array:
    """A waveform faded out over its last ``FADE`` seconds, and scaled to a peak."""
    faded = wave * np.minimum(np.arange(len(wave))[::-1] / (FADE * SAMPLE_RATE), 1.0)
    return np.asarray(faded * peak / np.abs(faded).max())
