import json
import os
import shutil

import numpy as np
import pytest
import soundfile
import soxr
from support import DEMO, QUICK, ROOT, assert_agrees, demo_manifest, emofuse, printed, table, write_study

from emofuse import load_model
from emofuse.audio.files import UnreadableError
from emofuse.model.side_inputs import SideInputs
from emofuse.runtime.errors import InputError

MANIFEST = demo_manifest(speakers=6, each=20)
TEST = MANIFEST[MANIFEST.split == "test"]


def studied(folder, manifest, **settings):
    """The moved model, and the final system's test predictions. Everything else is deleted."""
    study = write_study(folder / "work", manifest, folds={"count": 2, "inner": 3}, **settings)
    emofuse("run", study, "results/small/model", "results/small/tables/predictions.csv", cwd=study.parent)
    expected = table(study.parent / "results/small", "predictions").query("system == 'final' and split == 'test'")
    shutil.move(study.parent / "results/small/model", folder / "moved")
    shutil.rmtree(study.parent)
    return folder / "moved", expected


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    recognisers = {"demo": {"vosk": str(DEMO / "vosk")}}
    return studied(
        tmp_path_factory.mktemp("predict"),
        MANIFEST,
        recognisers=recognisers,
        beams=[8],
        words={"classifiers": ["svm-confidence"]},
    )


@pytest.fixture(scope="module")
def model(saved):
    return load_model(saved[0])


def test_the_command_gives_the_studys_own_predictions(saved):
    found = printed(emofuse("predict", saved[0], *TEST.path))
    assert list(found.columns) == ["path", "start", "end", "label", "confidence", "text", "note", "p_IDL", "p_NEG"]
    assert_agrees(found, saved[1])


def test_a_model_holds_no_path_and_no_pickle(saved):
    description = (saved[0] / "model.json").read_text()
    assert str(ROOT) not in description
    assert str(saved[0].parent) not in description
    assert all(array.dtype != object for array in np.load(saved[0] / "arrays.npz", allow_pickle=False).values())


def test_arrays_folders_and_48_khz_stereo_give_the_same_labels(model, saved, tmp_path):
    for path in TEST.path:
        samples = soxr.resample(soundfile.read(path)[0], 16000, 48000)
        soundfile.write(tmp_path / f"{path[-10:-4]}.WAV", np.column_stack([samples, samples]), 48000, "PCM_24")
    assert np.mean(model.predict(tmp_path).label.to_numpy() == saved[1].predicted.to_numpy()) >= 0.95
    assert_agrees(model.predict(*soundfile.read(TEST.path.iloc[0])), saved[1][:1])


def test_what_cannot_be_judged_gets_a_note_and_no_label(model):
    speech, random = soundfile.read(TEST.path.iloc[0])[0], np.random.default_rng(0)
    cases = [
        (np.zeros(32000), 16000, "no speech"),
        (np.zeros(40 * 16000), 16000, "no speech"),
        (random.normal(0, 0.05, 32000), 16000, "no speech"),
        (0.2 * np.sin(np.arange(32000) / 20), 16000, "no speech"),
        (np.pad(random.normal(0, 0.001, 32000), (1600, 0)), 16000, "no speech"),
        (np.pad(random.normal(0, 0.001, 39 * 16000), (16000, 0)), 16000, "no speech"),
        (speech[8000:9000], 16000, "too short"),
        (np.zeros(0), 16000, "too short"),
        (soxr.resample(speech, 16000, 8000), 8000, "telephone speech"),
    ]
    for samples, rate, note in cases:
        (row,) = model.predict(samples, rate).itertuples()
        assert (row.label, np.isnan(row.confidence), row.end) == (
            "",
            True,
            pytest.approx(len(samples) / rate, abs=1e-3),
        )
        assert row.note.startswith(note)


def test_a_long_recording_is_split_at_its_pauses(model, tmp_path):
    clips = [soundfile.read(path)[0] for path in TEST.path]
    pause = np.resize(np.concatenate([clip[:1400] for clip in clips]), 24000)
    soundfile.write(tmp_path / "long.flac", np.concatenate([part for clip in clips for part in (clip, pause)]), 16000)
    found, ends = model.predict(tmp_path / "long.flac"), np.cumsum([len(clip) / 16000 + 1.5 for clip in clips]) - 1.5
    assert list(found.end) == pytest.approx(ends, abs=0.45)
    assert np.mean(found.label == model.predict(TEST.path).label) >= 0.75


def test_one_bad_file_gets_its_note_and_the_rest_are_done(saved, tmp_path):
    (tmp_path / "=bad.wav").write_text("not audio")
    found = printed(emofuse("predict", saved[0], "=bad.wav", TEST.path.iloc[0], "gone.wav", cwd=tmp_path, status=1))
    assert list(found.path) == ["'=bad.wav", TEST.path.iloc[0], "gone.wav"]
    assert list(found.label != "") == list(found.note == "") == [False, True, False]


def test_a_higher_false_alarm_rate_only_adds_alarms(model):
    strict, lax = (model.predict(TEST.path, false_alarm=percent).label == "NEG" for percent in (3, 70))
    assert (strict <= lax).all()
    assert strict.sum() < lax.sum()
    with pytest.raises(InputError, match=r"lowest false-alarm rate that \d+ training utterances support is"):
        model.predict(TEST.path, false_alarm=0.01)


def test_a_transcript_is_found_by_the_longest_end_of_the_path_and_is_never_shared():
    beside = SideInputs({"s1/001": "first", "001": "any"}, None)
    assert (beside.of("/calls/s1/001.wav")[0], beside.of("s2/001.wav")[0]) == ("first", "any")
    with pytest.raises(UnreadableError, match=r"the same transcript, '001', as s2/001\.wav"):
        beside.of("s3/001.wav")


def rewrite(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: rewrite(folder / "model.json", format=99), r"model\.json: the model has format 99"),
        (lambda folder: rewrite(folder / "model.json", classes=["NEG", "IDL"]), r"model\.json: the model is damaged"),
        (lambda folder: (folder / "model.json").write_text("[1"), r"model\.json: the model is damaged"),
        (lambda folder: (folder / "arrays.npz").write_bytes(b"PK"), r"arrays\.npz: the model is damaged"),
        (lambda folder: (folder / "recogniser/graph/HCLG.fst").unlink(), r"HCLG\.fst: the model is damaged"),
        (lambda folder: (folder / "recogniser/graph/phones/word_boundary.int").write_text(""), "damaged"),
        (shutil.rmtree, "not a saved model"),
    ],
)
def test_a_damaged_or_newer_model_is_refused_by_name(saved, tmp_path, damage, message):
    damage(shutil.copytree(saved[0], tmp_path / "model"))
    with pytest.raises(InputError, match=message):
        load_model(tmp_path / "model")


def test_a_speaker_normalised_model_asks_which_files_share_a_speaker(tmp_path):
    folder, expected = studied(
        tmp_path, MANIFEST.drop(columns="transcript"), speaker_normalisation=True, final="acoustic-speaker-normalised"
    )
    assert "which files share one" in emofuse("predict", folder, *TEST.path, status=1).stderr
    MANIFEST.to_csv(tmp_path / "who.csv")
    found = printed(emofuse("predict", folder, *TEST.path, MANIFEST.path[0], "--speakers", tmp_path / "who.csv"))
    assert_agrees(found[:-1], expected)
    assert "needs 5 utterances" in found.note.iloc[-1]


def test_the_papers_rank_fusion_can_be_saved_and_given_transcripts(tmp_path):
    folder, expected = studied(tmp_path, MANIFEST, final="fusion")
    assert_agrees(
        load_model(folder).predict(TEST.path, transcripts=dict(zip(TEST.id, TEST.transcript, strict=True))), expected
    )


def test_a_text_only_study_saves_a_model_of_words(tmp_path):
    folder, expected = studied(tmp_path, MANIFEST.drop(columns="path"), words={"classifiers": ["dmnb"]})
    assert_agrees(load_model(folder).predict_text(list(TEST.transcript)), expected)


def test_every_file_of_a_folder_gets_a_row(saved, tmp_path):
    calls, elsewhere = tmp_path / "calls", tmp_path / "elsewhere"
    for folder, name in ((calls, b"m\xe4rz.ogg"), (calls, b"no-suffix"), (elsewhere, b"a.ogg")):
        folder.mkdir(exist_ok=True)
        shutil.copy(TEST.path.iloc[0], folder / os.fsdecode(name))
    for name, target in (("linked", elsewhere), ("loop", calls), ("z-gone.wav", "nowhere")):
        (calls / name).symlink_to(target)
    for name in ("._a.wav", "notes.txt"):
        (calls / name).write_text("Not sound, but words about it.")
    found = printed(emofuse("predict", saved[0], "calls", cwd=tmp_path, status=1))
    label = saved[1].predicted.iloc[0]
    assert found[["path", "label", "note"]].to_numpy().tolist() == [
        ["calls/._a.wav", "", "not audio"],
        ["calls/linked/a.ogg", label, ""],
        ["calls/m\\xe4rz.ogg", label, ""],
        ["calls/no-suffix", label, ""],
        ["calls/notes.txt", "", "not audio"],
        ["calls/z-gone.wav", "", "error: the file is not there"],
    ]


def test_a_telephone_model_hears_new_audio_as_its_study_did(tmp_path):
    folder, expected = studied(
        tmp_path, MANIFEST.drop(columns="transcript"), acoustic=QUICK | {"features": {"band": "telephone"}}
    )
    assert_agrees(load_model(folder).predict(TEST.path), expected)
