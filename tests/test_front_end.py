"""Gain, margins and the scale of floats change nothing, and the effects do what they say."""

import numpy as np
import pytest
import soundfile
import soxr
from scipy import signal
from support import DATA, demo_manifest, needs_data

from emofuse.audio import effects
from emofuse.audio.band import TELEPHONE_BAND, edges_of
from emofuse.audio.degradation import CODECS, CONDITIONS, COPY, Degradation
from emofuse.audio.front_end import FrontEnd
from emofuse.audio.levels import active_level
from emofuse.audio.turns import TurnFinder

RATE = 16000
CLIPS = [soundfile.read(path, dtype="float32")[0] for path in demo_manifest(speakers=4, each=3).path]
TIME = np.arange(3 * RATE) / RATE
RANDOM = np.random.default_rng(0)
NOT_SPEECH = {
    "silence": 0 * TIME,
    "hiss": RANDOM.normal(0, 0.05, len(TIME)),
    "ring tone": (np.sin(2 * np.pi * 440 * TIME) + np.sin(2 * np.pi * 480 * TIME)) * (TIME % 1.5 < 1) / 4,
    "knocks": np.sin(2 * np.pi * 120 * TIME) * np.exp(-40 * (TIME % 0.4)) + RANDOM.normal(0, 1e-4, len(TIME)),
    "music": np.exp(-5 * (TIME % 0.25))
    * sum(np.sin(2 * np.pi * 262 * 2 ** (TIME // 0.25 % 5 / 6) * harmonic * TIME) / harmonic for harmonic in (1, 2, 3))
    / 4,
}


def heard(samples, front_end=FrontEnd()):  # noqa: B008
    return front_end.speech(samples.astype(np.float32), RATE)


@pytest.mark.parametrize("gain", [0.01, 3, 2**15, 2**31])
def test_gain_changes_nothing(gain):
    for clip in CLIPS[:4]:
        np.testing.assert_allclose(heard(gain * clip)[0], heard(clip)[0], atol=1e-5)
        np.testing.assert_allclose(FrontEnd().whole(gain * clip, RATE), FrontEnd().whole(clip, RATE), atol=1e-5)


def test_calibrated_levels_are_kept_and_integers_as_floats_are_not_loud():
    levels = [heard(gain * CLIPS[0], FrontEnd(normalises=False))[2].level_db for gain in (1, 0.1, 2**15)]
    assert np.subtract(levels, levels[0]) == pytest.approx([0, -20, 0], abs=0.01)


@pytest.mark.parametrize("margins", [(8000, 8000), (37, 0), (50_000, 123)])
def test_padding_changes_nothing(margins):
    for clip in CLIPS:
        np.testing.assert_array_equal(heard(np.pad(clip, margins))[0], heard(clip)[0])


@needs_data
def test_real_speech_keeps_its_edges_in_margins_of_real_noise():
    noise = soundfile.read(DATA / "noise/wind.flac", always_2d=True)
    noise, shifts = soxr.resample(noise[0][:, 0], noise[1], RATE), []
    for path in sorted((DATA / "emodb/wav").iterdir())[::10]:
        clip = soundfile.read(path)[0]
        margin = noise[RATE : RATE + 8000] * clip.std() / noise.std() / 100
        shifts.append(heard(np.concatenate([margin, clip, margin]))[2].seconds - heard(clip)[2].seconds)
    assert np.mean(np.abs(shifts) < 0.02) > 0.8


@needs_data
def test_real_speech_is_found_over_a_telephone():
    clips = [soundfile.read(path, dtype="float32")[0] for path in sorted((DATA / "emodb/wav").iterdir())[::5]]
    assert np.mean([heard(effects.over_telephone(clip))[2].found for clip in clips]) > 0.97


@pytest.mark.parametrize("name", NOT_SPEECH)
def test_what_is_not_speech_is_not_found(name):
    assert not heard(NOT_SPEECH[name])[2].found
    finder = TurnFinder(RATE)
    finder.hear(np.tile(NOT_SPEECH[name], 4).astype(np.float32))
    assert not list(finder.turns())


def test_turns_depend_neither_on_the_gain_nor_on_the_blocks():
    recording = np.concatenate([np.pad(clip, (0, RATE)) for clip in CLIPS])

    def turns(gain, blocks):
        finder = TurnFinder(RATE)
        for block in np.array_split(gain * recording, blocks):
            finder.hear(block)
        return np.array(list(finder.turns()))

    assert len(turns(1, 1)) - len(CLIPS) in (0, 1)  # one has a long pause within
    np.testing.assert_array_equal(turns(1, 1), turns(1, 997))
    np.testing.assert_allclose(turns(1, 1), turns(0.01, 1), atol=0.07)


def test_the_active_level_of_a_tone_is_its_own_however_long_the_pause():
    tone = 0.1 * np.sin(2 * np.pi * 500 * TIME)
    assert active_level(np.pad(tone, (0, 10 * RATE)), RATE) == pytest.approx(10 * np.log10(0.1**2 / 2), abs=0.05)


def test_a_knock_does_not_set_the_level():
    knocked = CLIPS[0].copy()
    knocked[8000:9000] += RANDOM.normal(0, 30 * knocked.std(), 1000)
    assert active_level(knocked, RATE) == pytest.approx(active_level(CLIPS[0], RATE), abs=5)


def test_the_ratio_holds_in_the_telephone_band():
    noisy, speech = (
        Degradation("noise at 10 dB", 0).applied(CLIPS[0], RATE, TELEPHONE_BAND)[0],
        TELEPHONE_BAND.filtered(CLIPS[0], RATE),
    )
    noise = TELEPHONE_BAND.filtered(noisy, RATE) - speech
    assert active_level(speech, RATE) - 10 * np.log10(noise.var()) == pytest.approx(10, abs=0.1)


def test_noise_has_its_ratio_and_its_slope():
    tone, random = np.sin(2 * np.pi * 500 * TIME).astype(np.float32), np.random.default_rng(0)
    noise = effects.with_noise(tone, effects.shaped_noise(len(tone), -6.0 * np.arange(8), 0, random), 12) - tone
    assert 10 * np.log10(tone.var() / noise.var()) == pytest.approx(12, abs=0.1)
    hertz, power = signal.welch(noise, RATE, nperseg=512)
    assert np.polyfit(np.log2(hertz[8:200]), 10 * np.log10(power[8:200]), 1)[0] == pytest.approx(-6, abs=0.3)


def test_a_room_has_its_reverberation_time_by_schroeders_integral():
    response = effects.in_room(signal.unit_impulse(RATE), 0.5, 3, np.random.default_rng(0))
    assert 10 * np.log10(response[0] ** 2 / np.sum(response[1:] ** 2)) == pytest.approx(3, abs=0.01)
    decay = 10 * np.log10(np.cumsum(response[::-1] ** 2)[::-1][100:4000])
    assert -60 / np.polyfit(np.arange(len(decay)) / RATE, decay, 1)[0] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("codec", CODECS)
def test_a_codec_changes_the_samples_and_keeps_the_speech(codec):
    coded = effects.through_codec(CLIPS[0], *codec)
    likeness = signal.correlate(coded, CLIPS[0]).max() / np.linalg.norm(coded) / np.linalg.norm(CLIPS[0])
    assert 0.7 < likeness < 0.9999


def test_the_line_is_telephone_speech():
    assert edges_of(Degradation("telephone", 0).applied(CLIPS[0], RATE)[0], RATE).lacks_highs


@pytest.mark.parametrize("seed", range(40))
def test_a_copy_repeats_keeps_the_level_and_takes_any_clip(seed):
    first, again, other = (Degradation(COPY, each).applied(CLIPS[0], RATE)[0] for each in (seed, seed, seed + 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert active_level(first, RATE) == pytest.approx(active_level(CLIPS[0], RATE), abs=0.01)
    for condition in (COPY, list(CONDITIONS)[seed % len(CONDITIONS)]):
        samples, rate = Degradation(condition, seed).applied(CLIPS[0][: 1 + 7 * seed] * (seed % 3), 44100)
        assert np.isfinite(FrontEnd().speech(samples, rate)[0]).all()
