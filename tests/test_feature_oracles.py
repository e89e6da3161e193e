"""The acoustic contours against Praat and mosqito, on speech. With `-s`, the agreement is printed."""

import numpy as np
import parselmouth
import pytest
import soundfile
from support import DATA, DEMO, needs_data

from emofuse.systems.acoustic.formants import formant_contours
from emofuse.systems.acoustic.frames import analyse, decibels, frequencies, resample
from emofuse.systems.acoustic.loudness import loudness
from emofuse.systems.acoustic.pitch import harmonicity, track_pitch
from emofuse.systems.acoustic.spectrum import _mel_filters


@pytest.fixture(scope="module", params=["demo", pytest.param("emodb", marks=needs_data)])
def utterances(request):
    paths = sorted((DEMO / "corpus").glob("*/*.ogg") if request.param == "demo" else (DATA / "emodb/wav").glob("*.wav"))
    found = []
    for path in paths[::27]:
        samples = soundfile.read(path, dtype="float32")[0]
        frames = analyse(resample(samples, 16000, 14400), 14400)
        found.append((samples, frames, *track_pitch(frames, 75, 600), (np.arange(frames.count) + 0.5) / 100))
    return found


def test_pitch_is_praats(utterances):
    pairs = []
    for samples, _, hertz, _, times in utterances:
        track = parselmouth.Sound(samples, 16000).to_pitch_ac(0.01, 75, voicing_threshold=0.35, octave_jump_cost=0.6)
        pairs.append([hertz, [track.get_value_at_time(time) for time in times]])
    ours, praats = np.hstack(pairs)
    voicing, near = (
        np.mean(np.isnan(ours) == np.isnan(praats)),
        np.abs(ours / praats - 1)[np.isfinite(ours + praats)] < 0.02,
    )
    print(f"pitch: same voicing in {voicing:.1%} of frames, within 2% in {near.mean():.1%}")
    assert voicing > 0.95
    assert near.mean() > 0.95


def test_formants_are_praats(utterances):
    ratios = []
    for samples, _, hertz, _, times in utterances:
        voiced, track = np.isfinite(hertz), parselmouth.Sound(samples, 16000).to_formant_burg(0.0025, 6, 6600)
        praats = [
            [get(number, time) for time in times[voiced]]
            for get in (track.get_value_at_time, track.get_bandwidth_at_time)
            for number in range(1, 7)
        ]
        ratios.append(formant_contours(resample(samples, 16000, 13200), 13200, 12, voiced)[:, voiced] / praats)
    errors = 100 * np.nanmedian(np.abs(np.hstack(ratios) - 1), axis=1)
    print("formants, then bandwidths: median difference in percent", errors.round(2))
    assert errors[:6].max() < 0.5
    assert errors[6:].max() < 4


def test_harmonicity_follows_praats(utterances):
    means = []
    for samples, _, hertz, strength, times in utterances:
        track = parselmouth.Sound(samples, 16000).to_harmonicity_ac(0.01, 75, 0.03, 3)
        praats = np.array([track.values[0, np.abs(track.xs() - time).argmin()] for time in times])
        both = np.isfinite(hertz) & (praats > -200)
        means.append([harmonicity(strength[both]).mean(), praats[both].mean()])
    ours, praats = np.transpose(means)
    print(
        f"harmonicity: mean difference {np.abs(ours - praats).mean():.2f} dB, r {np.corrcoef(ours, praats)[0, 1]:.3f}"
    )
    assert np.abs(ours - praats).mean() < 0.5


def test_intensity_follows_praats(utterances):
    differences = []
    for samples, frames, hertz, _, times in utterances:
        track = parselmouth.Sound(samples, 16000).to_intensity(100, 0.005)
        differences += list(
            (decibels(frames.energy) - np.interp(times, track.xs(), track.values[0]))[np.isfinite(hertz)]
        )
    print(f"intensity: median difference {np.median(np.abs(differences)):.2f} dB")
    assert np.median(np.abs(differences)) < 0.5


def test_loudness_is_mosqitos(utterances):
    """mosqito's stationary method needs a steady sound, so it gets noise with the spectrum of one frame of speech."""
    from mosqito import loudness_zwst

    random, ratios = np.random.default_rng(0), []
    for number, (_, frames, *_) in enumerate(utterances[:8]):
        power = frames.power[:, np.argmax(frames.energy)] / 10 ** (number / 2)
        magnitudes = np.sqrt(np.interp(np.arange(24001), np.linspace(0, 7200, len(power)), power, right=0))
        noise = np.fft.irfft(magnitudes * np.exp(2j * np.pi * random.random(24001)))
        noise *= np.sqrt(power.sum()) / noise.std()
        ours = loudness(analyse(resample(noise.astype(np.float32), 48000, 14400), 14400)).mean()
        ratios.append(ours / loudness_zwst(noise, 48000)[0])
    print("loudness: ratio to mosqito's", np.round([min(ratios), max(ratios)], 3))
    assert ratios == pytest.approx([1] * 8, abs=0.06)


@pytest.mark.parametrize("rate", [14_400, 6_800])
def test_the_mel_filters_are_htks_triangles(rate):
    filters, hertz = _mel_filters(rate), frequencies(rate)
    mels = np.linspace(*(1127 * np.log1p(np.array([20, rate / 2]) / 700)), 28)
    centres = 700 * np.expm1(mels[1:-1] / 1127)
    inside = (centres[0] <= hertz) & (hertz <= centres[-1])
    # Only triangles that end at their neighbours' centres add up to 1 and give back each frequency.
    np.testing.assert_allclose(filters.sum(axis=0)[inside], 1, atol=1e-5)
    np.testing.assert_allclose(centres @ filters[:, inside], hertz[inside], rtol=1e-4)
