"""The waves themselves, and what a real run sounds like."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import find_peaks
from trials import drop_off, scripted_climb

from climber import Command, Simulation, load_wall
from climber.base.terms import TICK
from climber.sound.ambience import Breath, Wind
from climber.sound.cues import Cue, CueTracker
from climber.sound.effects import EFFECTS, VARIANTS, effect
from climber.sound.mixer import Mixer
from climber.sound.synthesis import SAMPLE_RATE


def level(wave):
    return np.sqrt(np.mean(wave**2))


def pitch(wave):
    """The middle of its power, in Hz."""
    power = np.abs(np.fft.rfft(wave)) ** 2
    return np.fft.rfftfreq(len(wave), 1 / SAMPLE_RATE) @ power / power.sum()


def heard(frames, stride=1):
    tracker = CueTracker()
    for end in range(stride, len(frames) + 1, stride):
        events = [event for frame in frames[end - stride : end] for event in frame.events]
        yield tracker.update(frames[end - 1], events, stride * TICK)


def names(frames, stride=1):
    return [cue.name for each in heard(frames, stride) for cue in each.cues]


@pytest.fixture(scope="module")
def fall():
    return drop_off("overhang", 12)


@pytest.mark.parametrize("name", EFFECTS)
def test_an_effect_is_audible_and_starts_and_ends_without_a_click(name):
    for variant in range(VARIANTS):
        wave = effect(name, variant)
        assert 0.05 < np.abs(wave).max() < 1
        assert np.abs(wave[[0, -1]]).max() < 1e-3
        assert abs(wave.mean()) < 0.1 * level(wave)
        assert 50 < pitch(wave) < 8000


def test_a_landing_is_a_thump_a_clip_is_a_click_and_a_top_out_rises():
    assert pitch(effect("landing")) < 250
    assert pitch(effect("clip")) > 2500
    assert pitch(effect("grab_rock")) > 2 * pitch(effect("grab"))
    tune = effect("topped")
    assert pitch(tune[SAMPLE_RATE // 2 :]) > 1.5 * pitch(tune[: SAMPLE_RATE // 10])


def test_a_stronger_wind_is_louder_and_shriller():
    waves = []
    for speed in (2, 8, 18):
        (wind := Wind()).read(10, speed)
        waves.append(wind.read(SAMPLE_RATE, speed)[:, 0])
    assert (np.diff(np.log([level(wave) for wave in waves])) > np.log(2)).all()
    assert pitch(waves[2]) > 1.3 * pitch(waves[0])


@pytest.mark.parametrize(("effort", "breaths", "loudness"), [(0, 13, 0.002), (1, 52, 0.04)])
def test_breathing_quickens_and_deepens_with_effort(effort, breaths, loudness):
    (breath := Breath()).read(10, effort)
    wave = breath.read(30 * SAMPLE_RATE, effort)
    envelope = np.sqrt((wave**2).reshape(-1, SAMPLE_RATE // 10).mean(1))
    exhaled, _ = find_peaks(envelope, prominence=0.7 * envelope.max())
    assert 2 * len(exhaled) == pytest.approx(breaths, abs=2)
    assert level(wave) == pytest.approx(loudness, rel=0.3)


def test_the_stream_is_the_same_however_it_is_cut_up():
    streams = []
    for count in (6400, 400):
        (mixer := Mixer()).play(Cue("slip", 1.0, -0.5))
        streams.append(np.concatenate([mixer.read(count) for _ in range(19200 // count)]))
    assert streams[0] == pytest.approx(streams[1])
    assert level(streams[0][:, 0]) > 1.5 * level(streams[0][:, 1])


def test_a_din_never_clips_and_the_volume_scales_it():
    peaks = []
    for volume in (1.0, 0.5, 0.0):
        mixer = Mixer()
        mixer.volume, mixer.ambience = volume, (50.0, 1.0)
        for name in [*EFFECTS, *["landing"] * 50]:
            mixer.play(Cue(name))
        peaks.append(np.abs(mixer.read(SAMPLE_RATE)).max())
    assert peaks == pytest.approx([1.0, 0.25, 0.0], abs=1e-3)
    assert peaks[0] <= 1


def test_the_ambience_fades_to_silence():
    mixer = Mixer()
    mixer.ambience = 15.0, 0.5
    loud = [level(mixer.read(800)) for _ in range(20)][-1]
    mixer.ambience = None
    fading = [level(mixer.read(800)) for _ in range(40)]
    assert fading[0] > loud / 3 > 0.01
    assert fading[-1] == 0


@pytest.mark.parametrize("stride", [1, 3])
def test_a_fall_is_heard_once_at_any_frame_rate(fall, stride):
    sounds = names(fall, stride)
    assert (sounds.count("fell"), sounds.count("landing")) == (1, 1)


def test_a_dyno_is_a_leap_a_slap_and_a_top_out_with_no_landing():
    sounds = [name for name in names(scripted_climb("dyno")) if name not in ("release", "foot")]
    assert sounds.index("leap") < sounds.index("grab") < sounds.index("topped")
    assert "landing" not in sounds


def test_running_is_heard_foot_by_foot():
    simulation = Simulation(load_wall("stealth"))
    frames = [simulation.step(Command(move=(0, 1))) for _ in range(90)]
    pans = [cue.pan for each in heard(frames) for cue in each.cues if cue.name == "step"]
    assert len(pans) >= 3
    assert (np.diff(np.sign(pans)) != 0).all()


def test_the_wind_is_heard_and_effort_outlasts_its_cause():
    calm = Simulation(load_wall("ladder")).frame
    hard = replace(calm, loads=np.full(4, 0.95), wind=np.array([12.0, 0, 0]))
    each = list(heard([calm] * 60 + [hard] * 180 + [calm] * 60))
    assert each[59].wind < 2
    assert each[60].wind == pytest.approx(12, abs=0.2)
    assert each[59].effort < 0.1
    assert 0.6 < each[-1].effort < each[239].effort
