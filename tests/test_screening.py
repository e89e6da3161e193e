"""Nothing but emotion stands in for the label."""

import numpy as np
import pandas as pd
import pytest
import soundfile
import soxr
from scipy import signal
from support import DATA, checked, corpus_of, demo_manifest, needs_data, write_study

from emofuse import acoustic_features
from emofuse.audio.band import FULL_BAND, TELEPHONE_BAND, Passband, edges_of
from emofuse.corpus.shards import read_audio, read_shard
from emofuse.planning.building import plan_study
from emofuse.runtime.errors import InputError
from emofuse.study.load import load_study

MANIFEST = demo_manifest(speakers=6, each=12).drop(columns="split")
IS_NEG = MANIFEST.label == "NEG"


def high_pass(samples):
    return signal.sosfilt(signal.butter(4, 300, "high", fs=16000, output="sos"), samples)


def through_8_khz(samples):
    return soxr.resample(soxr.resample(samples, 16000, 8000), 8000, 16000)


def crudely_upsampled(samples):
    narrow = soxr.resample(samples, 16000, 8000)
    return np.interp(np.arange(len(samples)) / 2, np.arange(len(narrow)), narrow)


def rewritten(folder, chosen, change=lambda samples: samples, rate=16000, suffix="wav", manifest=MANIFEST):
    """Every clip as WAV, but the `chosen` ones changed."""
    paths = []
    for row, is_chosen in zip(manifest.itertuples(), chosen, strict=True):
        samples, own_rate = soundfile.read(row.path)[0], rate if is_chosen else 16000
        paths.append(folder / f"{row.id}.{suffix if is_chosen else 'wav'}")
        soundfile.write(paths[-1], soxr.resample(change(samples) if is_chosen else samples, 16000, own_rate), own_rate)
    return manifest.assign(path=paths)


@pytest.mark.parametrize(
    ("how", "fact"),
    [
        ({"rate": 8000}, "sample rate"),
        ({"rate": 44100}, "sample rate"),
        ({"suffix": "flac"}, "file format"),
        ({"change": through_8_khz}, "telephone band"),
        ({"change": crudely_upsampled}, "telephone band"),
        ({"change": high_pass}, "lower edge of the band"),
    ],
)
def test_a_study_stops_when_the_recording_tells_the_class_unless_it_accepts_that(tmp_path, how, fact):
    with pytest.raises(InputError, match=rf"the {fact} alone .* tells the class NEG with UAR (9\d|100)"):
        corpus_of(tmp_path, rewritten(tmp_path, IS_NEG, **how))
    assert any(fact in note for note in corpus_of(tmp_path, accept_confound=True).notes)


def test_a_weaker_link_is_noted_and_a_mix_that_tells_nothing_is_not(tmp_path):
    some_neg = IS_NEG & (IS_NEG.cumsum() % 4 == 0)
    (note,) = corpus_of(tmp_path, rewritten(tmp_path, some_neg, suffix="flac")).notes
    assert f"UAR {50 + 50 * some_neg.sum() / IS_NEG.sum():.0f}" in note
    assert not corpus_of(tmp_path, rewritten(tmp_path, MANIFEST.index % 2, suffix="flac")).notes


@pytest.mark.parametrize(
    ("chosen", "change", "passband"),
    [
        (MANIFEST.speaker == "s01", crudely_upsampled, TELEPHONE_BAND),
        (MANIFEST.speaker == "s01", high_pass, Passband(300, None)),
        (MANIFEST.index >= 0, through_8_khz, Passband(None, 3400)),
        (MANIFEST.index < 2, lambda samples: through_8_khz(samples[8000:15000]), FULL_BAND),
    ],
)
def test_every_system_hears_the_band_that_all_recordings_have(tmp_path, chosen, change, passband):
    corpus, _, plan = plan_study(load_study([write_study(tmp_path, rewritten(tmp_path, chosen, change))]), tmp_path)
    assert corpus.passband == passband
    *_, last = read_audio(read_shard(tmp_path / f"shards/{plan.shards[0]}.json"))
    hertz, power = signal.welch(last.samples, last.rate, nperseg=2048, detrend=False)
    kept = [power[part].mean() > 1e-5 * power.mean() for part in (hertz < 280, (hertz > 3420) & (hertz < 3600))]
    assert kept == [passband.low is None, passband.high is None]


def test_in_the_telephone_band_a_lower_edge_barely_moves_the_features():
    originals = [soundfile.read(path)[0] for path in MANIFEST.path[:20]]
    sharp = signal.firwin(1001, 280, fs=16000, pass_zero=False)
    plain, cut = (
        pd.DataFrame(acoustic_features(change(each), 16000, band="telephone") for each in originals)
        for change in (lambda samples: samples, lambda samples: np.convolve(samples, sharp, "same"))
    )
    assert ((plain - cut).mean() / plain.std()).abs().quantile(0.99) < 0.3


@needs_data
@pytest.mark.parametrize("corpus", ["emodb", "ravdess", "nemo"])
def test_real_speech_behind_a_high_pass_is_told_from_its_original(corpus):
    paths = pd.read_csv(DATA / corpus / "manifest.csv").path[::10]
    clips = [soundfile.read(DATA / corpus / path, dtype="float32")[0] for path in paths]
    assert np.mean([edges_of(clip, 16000).lacks_lows for clip in clips]) < 0.03
    assert np.mean([edges_of(np.clip(high_pass(clip), -1, 1), 16000).lacks_lows for clip in clips]) > 0.8


@needs_data
def test_no_short_clip_of_meld_narrows_the_corpus(tmp_path):
    manifest = pd.read_csv(DATA / "meld-audio/manifest.csv")
    manifest["path"] = [DATA / "meld-audio" / path for path in manifest.path]
    short = manifest[[path.stat().st_size < 3500 for path in manifest.path]]
    corpus = corpus_of(tmp_path, pd.concat([short, manifest[::20]]).drop_duplicates(), skip_unreadable=True)
    assert (corpus.audio.seconds < 0.5).sum() > 50
    assert (corpus.passband, corpus.notes) == (FULL_BAND, [])


def with_copy(folder, **changes):
    """The first clip again, in another lossless format and as stereo."""
    manifest = rewritten(folder, MANIFEST.index < 0)
    samples = soundfile.read(manifest.path[0])[0]
    soundfile.write(folder / "copy.flac", np.column_stack([samples, samples]), 16000, "PCM_24")
    return pd.concat([manifest, manifest[:1].assign(id="z", path="copy.flac", **changes)])


def test_a_copy_with_the_same_speaker_and_label_is_listed_and_left_out(tmp_path):
    corpus = corpus_of(tmp_path, with_copy(tmp_path))
    assert corpus.skipped.to_numpy().tolist() == [["z", "the audio is a copy of s01-01"]]
    assert len(corpus.labels) == len(corpus.audio) == 72


@pytest.mark.parametrize("change", [{"speaker": "s02"}, {"label": "IDL" if IS_NEG[0] else "NEG"}])
def test_any_other_copy_stops_the_run_or_is_left_out_with_its_twin(tmp_path, change):
    with pytest.raises(InputError, match=f"line 74: 'z' has another {next(iter(change))}, but the same recording"):
        corpus_of(tmp_path, with_copy(tmp_path, **change))
    assert list(corpus_of(tmp_path, skip_unreadable=True).skipped.id) == ["s01-01", "z"]


@pytest.mark.parametrize("level", [0, 1e-4, 1e-3])
def test_silent_clips_are_listed_and_quiet_speech_is_not(tmp_path, level):
    random = np.random.default_rng(0)
    manifest = rewritten(tmp_path, MANIFEST.index < 5, lambda samples: random.normal(0, level, 32000))
    soundfile.write(manifest.path[5], soundfile.read(manifest.path[5])[0] / 100, 16000, "FLOAT")
    soundfile.write(manifest.path[6], soundfile.read(manifest.path[6])[0][8000:9000], 16000)
    corpus = corpus_of(tmp_path, manifest)
    assert corpus.skipped.to_numpy().tolist() == [[name, "the audio is silent"] for name in MANIFEST.id[:5]]
    assert len(corpus.labels) == len(corpus.audio) == 67


def test_a_blank_row_is_left_out_only_where_there_is_no_audio(tmp_path):
    blank = MANIFEST.assign(transcript=["", "...", *MANIFEST.transcript[2:]])
    assert "72 to score, 0 skipped" in checked(tmp_path, blank)
    assert "Skipped:     s01-02: the transcript has no words" in checked(tmp_path, blank.drop(columns="path"))
    assert len(corpus_of(tmp_path).labels) == 70
