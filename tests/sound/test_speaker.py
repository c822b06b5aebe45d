"""Playback through the real library, in a fresh process."""

import os
import subprocess
import sys
from ctypes.util import find_library
from pathlib import Path

import numpy as np
import pytest

from climber.sound import Speaker
from climber.sound.effects import effect

PLAY = """
import threading, time
from climber.sound import Speaker
speaker = Speaker(1.0)
speaker.cue("move")
while not speaker.is_playing and threading.active_count() > 1:
    time.sleep(0.01)
speaker.cue("clip")
time.sleep(0.1 * speaker.is_playing)
print(speaker.is_playing)
"""
# A card that writes what it is sent to a file, as fast as it comes.
RECORDER = 'pcm.default {{ type file slave.pcm {{ type null }} file "{}" format raw }}'

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the devices are set up for ALSA")


def play(folder, cards):
    (folder / "alsa.conf").write_text(cards, "utf-8")
    devices = {"ALSA_CONFIG_PATH": f"{folder}/alsa.conf", "PULSE_SERVER": f"unix:{folder}/none"}
    return subprocess.run(
        [sys.executable, "-c", PLAY],
        env=os.environ | devices | {"PYTHONPATH": str(Path(__file__).parents[2])},
        capture_output=True,
        text=True,
        timeout=120,
    )


@linux_only
def test_with_no_device_it_is_silent_and_says_nothing(tmp_path):
    done = play(tmp_path, "")
    assert (done.returncode, done.stdout, done.stderr) == (0, "False\n", "")


@linux_only
@pytest.mark.skipif(not find_library("asound"), reason="ALSA's library is not installed")
def test_a_cue_reaches_the_device_whole_and_the_program_ends_without_closing_it(tmp_path):
    done = play(tmp_path, RECORDER.format(tmp_path / "out.raw"))
    assert (done.returncode, done.stdout, done.stderr) == (0, "True\n", "")
    left = np.fromfile(tmp_path / "out.raw", np.float32)[::2]
    (tmp_path / "out.raw").unlink()
    sent = np.tanh(effect("clip", 1))
    start = np.abs(left).argmax() - np.abs(sent).argmax()
    assert left[start : start + len(sent)] == pytest.approx(sent, abs=1e-4)


def test_at_no_volume_no_device_is_opened_until_it_is_turned_up():
    speaker = Speaker(0.0, backends=["NULL"])
    speaker.cue("choose")
    assert speaker._thread is None
    speaker.volume = 0.5
    while not speaker.is_playing:
        speaker.cue("choose")
        speaker._thread.join(0.02)
        assert speaker._thread.is_alive()
    speaker.close()
    speaker.close()
    speaker._thread.join()
    assert not speaker.is_playing
