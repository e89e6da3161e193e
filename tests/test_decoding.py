import json
import shutil

import numpy as np
import pytest
import soundfile
import soxr
from support import DEMO, count_errors, demo_manifest, normalise, write_study

from emofuse.audio.samples import as_pcm
from emofuse.commands.check import describe_study
from emofuse.recognisers.vosk.folder import model_at_beam
from emofuse.recognisers.vosk.probe import unknown_words
from emofuse.recognisers.vosk.streaming import load_recogniser
from emofuse.runtime.digests import folder_digest
from emofuse.runtime.errors import InputError
from emofuse.study.load import load_study

MANIFEST = demo_manifest(speakers=4, each=6)
CLIPS = [soundfile.read(path, dtype="float32")[0] for path in MANIFEST.path]


def decode(clips, beam=8, rate=16000):
    recogniser = load_recogniser(DEMO / "vosk", beam)
    return [recogniser.decode("", clip, rate) for clip in clips]


def accuracy(hypotheses):
    references = [normalise(text).split() for text in MANIFEST.transcript]
    return 100 - 100 * sum(
        sum(count_errors(said, heard.words)) for said, heard in zip(references, hypotheses, strict=True)
    ) / sum(map(len, references))


def test_the_beam_sets_the_accuracy_and_the_model_is_left_as_it_was():
    before = folder_digest(DEMO / "vosk")
    narrow, middle, wide = (accuracy(decode(CLIPS, beam)) for beam in (1.5, 4, 13))
    assert narrow + 15 < middle < wide - 10
    assert folder_digest(DEMO / "vosk") == before


@pytest.mark.parametrize("beam", [2, 8])
def test_words_confidences_and_times_do_not_depend_on_the_neighbours(beam):
    alone = [decode([clip], beam)[0] for clip in CLIPS]
    for ours, expected in zip(decode(CLIPS[::-1], beam)[::-1], alone, strict=True):
        assert (ours.words, ours.confidences) == (expected.words, expected.confidences)
        assert ours.starts + ours.ends == pytest.approx(expected.starts + expected.ends, abs=0.011)


def test_another_rate_is_converted():
    assert accuracy(decode([soxr.resample(clip, 16000, 44100) for clip in CLIPS], rate=44100)) == pytest.approx(
        accuracy(decode(CLIPS)), abs=4
    )


def test_long_pauses_lose_no_words_and_times_stay_right_for_minutes():
    clip, period = CLIPS[0], 12 * 16000
    (alone,) = decode([clip])
    background = np.resize(np.concatenate([each[:1400] for each in CLIPS]), period - len(clip))
    _, hypothesis = decode([CLIPS[1], np.tile(np.concatenate([clip, background]), 22)])
    word = max(alone.words, key=len)
    starts = [start for start, heard in zip(hypothesis.starts, hypothesis.words, strict=True) if heard == word]
    assert starts == pytest.approx(alone.starts[alone.words.index(word)] + 12 * np.arange(22), abs=0.08)


def test_empty_and_tiny_clips_give_no_words():
    assert [each.words for each in decode([np.zeros(0), np.zeros(50)])] == [[], []]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda model: shutil.rmtree(model), "no Vosk model folder"),
        (lambda model: (model / "graph/HCLG.fst").unlink(), "lacks graph/HCLG.fst"),
        (lambda model: (model / "am/final.mdl").write_bytes(b"\0Bbroken"), "Vosk cannot load this model"),
        (lambda model: (model / "conf/model.conf").write_text("--baem=3\n"), "Invalid option --baem=3"),
    ],
)
def test_a_faulty_model_is_named_before_any_work(tmp_path, damage, message):
    damage(shutil.copytree(DEMO / "vosk", tmp_path / "model"))
    with pytest.raises(InputError, match=message):
        describe_study(load_study([write_study(tmp_path, demo_manifest(), recognisers={"a": {"vosk": "model"}})]))


def test_a_model_for_another_language_is_refused_with_the_share_of_unknown_words(tmp_path):
    german = demo_manifest().assign(transcript="Geh jetzt bitte nach links und dann zur roten Box")
    with pytest.raises(InputError, match="90% of the reference words are outside the vocabulary"):
        describe_study(load_study([write_study(tmp_path, german, recognisers={"a": {"vosk": str(DEMO / "vosk")}})]))


def test_an_older_model_with_its_files_side_by_side_decodes_with_the_settings_that_vosk_gives_it(tmp_path):
    import vosk

    for file in (DEMO / "vosk").rglob("*.*"):
        if file.name != "model.conf":
            shutil.copy(file, tmp_path)

    def heard(folder):
        recogniser = vosk.KaldiRecognizer(vosk.Model(str(folder)), 16000)
        recogniser.AcceptWaveform(as_pcm(CLIPS[0], 16000, 16000).tobytes())
        return json.loads(recogniser.FinalResult())["text"]

    with model_at_beam(tmp_path, 13, None) as view:
        (view / "conf/model.conf").write_text((view / "conf/model.conf").read_text() + "--min-active=200\n")
        assert heard(view) == heard(tmp_path) != ""
    assert load_recogniser(tmp_path, 13).decode("", CLIPS[0], 16000).words
    assert unknown_words(tmp_path, ["robot", "zebra"]) == {"zebra"}
