"""The acoustic features against signals whose answer is known."""

import numpy as np
import pytest
import soundfile
import soxr
from scipy import signal, stats
from support import DEMO

from emofuse import acoustic_features
from emofuse.systems.acoustic.catalogue import STATISTICS, Family
from emofuse.systems.acoustic.pitch import clean_pitch
from emofuse.systems.acoustic.summaries import summarise

RATE = 16000
TIME = np.arange(RATE) / RATE
FORMANTS = (600, 1500, 2600, 3600, 4700, 5800)


def tone(hertz, decibels=70):
    return np.sqrt(2) * 2e-5 * 10 ** (decibels / 20) * np.sin(2 * np.pi * hertz * TIME)


def vowel(pitch=125, slope=-6, formants=FORMANTS):
    """Harmonics that fall by `slope` dB an octave, through resonators that are 90 Hz wide."""
    phase = 2 * np.pi * np.cumsum(np.broadcast_to(pitch, RATE)) / RATE
    samples = sum(k ** (slope / 6.02) * np.sin(k * phase) for k in range(1, int(7900 / np.max(pitch))))
    for hertz in formants:
        samples = signal.lfilter(
            [1], np.poly(np.exp((-np.pi * 90 + np.array([2j, -2j]) * np.pi * hertz) / RATE)).real, samples
        )
    return 0.05 * samples / samples.std()


def speech(number=1):
    return soundfile.read(DEMO / f"corpus/s02/s02-{number:02d}.ogg")[0]


def test_there_are_about_1500_features_with_distinct_four_part_names():
    names = acoustic_features(speech(), RATE).index
    assert len(set(names)) == len(names) == 1556
    assert {name.count(".") for name in names} == {3}


@pytest.mark.parametrize("hertz", [85, 150, 310, 550])
def test_pitch_of_a_steady_vowel(hertz):
    assert acoustic_features(vowel(hertz), RATE)["pitch_hz.value.median.voiced"] == pytest.approx(hertz, rel=0.002)


def test_a_glide_of_one_octave_in_a_second():
    features = acoustic_features(vowel(120 * 2**TIME), RATE)
    assert features["pitch.value.slope.voiced"] == pytest.approx(12, abs=0.1)
    assert features["pitch.delta.median.voiced"] == pytest.approx(0.12, abs=0.003)
    # The first cosine coefficient of a ramp that rises by h is -4 h / pi^2.
    assert features["pitch.value.dct1.whole"] == pytest.approx(-48 / np.pi**2, rel=0.02)


def test_a_short_stretch_an_octave_off_is_moved_and_a_long_one_is_not():
    for frames, expected in ((8, 150), (60, 300)):
        hertz = np.concatenate([[150.0] * 80, [np.nan] * 5, [300.0] * frames, [np.nan] * 5, [150.0] * 80])
        assert clean_pitch(hertz, np.full(len(hertz), 0.9))[88] == pytest.approx(expected)


def test_a_tones_level_spectrum_and_crossings():
    features = acoustic_features(tone(1000) + 0.01, RATE)
    assert features["intensity.value.median.whole"] == pytest.approx(70, abs=0.05)
    assert features["centroid.value.mean.whole"] == pytest.approx(1000, abs=5)
    assert features["rolloff.value.mean.whole"] == pytest.approx(1000, abs=45)
    assert features["zero_crossings.value.mean.whole"] == pytest.approx(2000, abs=5)
    assert features["waveform.value.mean.whole"] == pytest.approx(0.01)


def test_the_centroid_is_a_weighted():
    # A-weighting is -19.1 dB at 100 Hz and +1.2 dB at 2 kHz.
    weights = 10 ** (np.array([-19.1, 1.2]) / 10)
    centroid = acoustic_features(tone(100) + tone(2000), RATE)["centroid.value.mean.whole"]
    assert centroid == pytest.approx(weights @ [100, 2000] / weights.sum(), rel=0.01)


@pytest.mark.parametrize(("decibels", "sones"), [(40, 1), (50, 2), (60, 4), (70, 8), (80, 16)])
def test_the_definition_of_the_sone(decibels, sones):
    assert acoustic_features(tone(1000, decibels), RATE)["loudness.value.median.whole"] == pytest.approx(
        sones, rel=0.08
    )


def test_formants_of_a_synthetic_vowel():
    features = acoustic_features(vowel(100), RATE)
    assert [features[f"formant{number}.value.median.voiced"] for number in range(1, 7)] == pytest.approx(
        FORMANTS, rel=0.05
    )
    assert features["bandwidth2.value.median.voiced"] == pytest.approx(90, rel=0.4)


def test_inverse_filtering_takes_out_the_vowel_and_leaves_the_sources_slope():
    vowels = (FORMANTS, (300, 2300, 3000, 3800, 4800, 5900), (750, 1100, 2500, 3500, 4600, 5700))
    slopes = {
        tilt: [acoustic_features(vowel(125, tilt, each), RATE)["glottal.value.slope.period"] for each in vowels]
        for tilt in (-3, -6, -12)
    }
    print(
        "glottal slopes found, by the true slope:",
        {tilt: np.round(found, 1).tolist() for tilt, found in slopes.items()},
    )
    assert slopes[-6] == pytest.approx([-6] * 3, abs=0.7)
    assert min(slopes[-3]) > max(slopes[-6]) + 0.5
    # The limit that the manual states: the predictor takes a steeper source for part of the vocal tract.
    assert slopes[-12] == pytest.approx([-6] * 3, abs=1)


@pytest.mark.parametrize("decibels", [5, 15, 25])
def test_harmonicity_of_a_vowel_in_noise(decibels):
    noise = np.random.default_rng(0).normal(0, 0.05 * 10 ** (-decibels / 20), RATE)
    assert acoustic_features(vowel() + noise, RATE)["harmonicity.value.mean.voiced"] == pytest.approx(decibels, abs=1.2)


def test_voiced_unvoiced_and_silent_stretches():
    random = np.random.default_rng(0)
    samples = np.concatenate([np.zeros(4800), random.normal(0, 0.02, 3200), vowel()[:8000], np.zeros(4800)])
    features = acoustic_features(samples + random.normal(0, 1e-4, len(samples)), RATE)
    durations = [features[f"duration.value.sum.{region}"] for region in ("whole", "voiced", "unvoiced", "silent")]
    assert durations == pytest.approx([1.3, 0.5, 0.2, 0.6], abs=0.05)


def test_statistics_agree_with_numpy_and_scipy():
    contour = np.random.default_rng(0).gamma(2, size=200)
    regions = np.arange(200) % 3 + 1
    family = Family("", ("x",), STATISTICS, ("unvoiced",))
    found = dict(zip(family.names(), summarise(family, contour, regions), strict=True))
    own, times = contour[regions == 2], np.flatnonzero(regions == 2) / 100
    expected = [own.mean(), own.std(), own.min(), own.max(), np.ptp(own), stats.skew(own), stats.kurtosis(own)]
    expected += [np.polyfit(times, own, 1)[0], *np.percentile(own, [25, 50, 75]), stats.iqr(own)]
    assert [found[f"x.value.{name}.unvoiced"] for name in STATISTICS] == pytest.approx(expected)
    assert found["x.delta.mean.unvoiced"] == pytest.approx(
        signal.savgol_filter(contour, 5, 1, deriv=1)[2:-2][regions[2:-2] == 2].mean()
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("length", [0, 1, 159, 160, 500, 1500])
def test_what_is_undefined_is_missing_and_never_a_sentinel(length):
    for samples in (np.zeros(length), speech()[8000 : 8000 + length], np.ones(length)):
        features = acoustic_features(samples, RATE)
        assert features["duration.value.sum.whole"] == length / RATE
        assert not np.isinf(features).any()
        assert not (features.filter(regex="^intensity.value.m(in|ean).whole") < 0).any()
    assert acoustic_features(np.zeros(length), RATE).filter(regex="^(pitch|formant|intensity|glottal)").isna().all()


def test_digital_silence_does_not_pull_a_level_down():
    plain, padded = acoustic_features(speech(), RATE), acoustic_features(np.pad(speech(), RATE), RATE)
    assert padded["intensity.value.median.whole"] == pytest.approx(plain["intensity.value.median.whole"], abs=2)


def differences(change, **settings):
    """Between the features of each utterance and of its changed copy, in standard deviations across utterances."""
    originals = [speech(number) for number in range(1, 21)]
    first = np.array([acoustic_features(each, RATE, **settings) for each in originals])
    second = np.array([acoustic_features(*change(each), **settings) for each in originals])
    with np.errstate(invalid="ignore", divide="ignore"):
        known = np.isfinite(first).all(axis=0)
        return np.nan_to_num(np.abs(first - second)[:, known] / first[:, known].std(axis=0), nan=1)


@pytest.mark.parametrize("rate", [22050, 44100, 48000])
def test_any_rate_and_channel_count_gives_the_same_features(rate):
    found = differences(lambda samples: (np.column_stack([soxr.resample(samples, RATE, rate)] * 2), rate))
    print(
        f"{rate} Hz stereo: median, 99th percentile and mean",
        np.percentile(found, [50, 99]).round(4),
        found.mean().round(4),
    )
    assert np.percentile(found, 99) < 0.05


def test_in_the_telephone_band_a_wideband_recording_looks_like_its_8_khz_copy():
    found = differences(lambda samples: (soxr.resample(samples, RATE, 8000), 8000), band="telephone")
    assert np.percentile(found, 99) < 0.05


def test_a_misspelt_setting_is_refused():
    with pytest.raises(ValueError, match="Did you mean 'pitch_floor'"):
        acoustic_features(speech(), RATE, pitch_flor=100)
