"""A manifest as people save it reads as the clean one does, and a faulty one names its line."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
import soundfile
from support import DEMO, corpus_of, demo_manifest, emofuse, write_study

from emofuse.cli import main
from emofuse.runtime.errors import InputError


@pytest.fixture
def manifest(tmp_path):
    table = demo_manifest(speakers=4, each=4).drop(columns="voice")
    (tmp_path / "my audio").mkdir()
    table["path"] = [f"my audio/{shutil.copy(path, tmp_path / 'my audio').rpartition('/')[2]}" for path in table.path]
    table["speaker"] = table.speaker.map({"s01": "03", "s02": "NA", "s03": "7", "s04": "Müller"})
    table.loc[0, "transcript"] = "None"
    return table.assign(start=0.25, end=1.0)


def as_text(table, **options):
    return table.to_csv(index=False, **options)


def with_odd_case(table):
    return table.assign(
        label=[f" {label.lower()} " if row % 5 == 0 else label for row, label in enumerate(table.label)]
    )


OTHER_HEADINGS = {
    "path": "File name", "speaker": "speaker_id", "label": "Emotion", "transcript": "Text", "split": "partition",
    "start": "start_time", "end": "End (s)",
}  # fmt: skip
FORMS = {
    "semicolons and decimal commas": lambda table: as_text(table, sep=";", decimal=","),
    "tabs": lambda table: as_text(table, sep="\t"),
    "byte-order mark and CRLF": lambda table: "\ufeff" + as_text(table, lineterminator="\r\n"),
    "odd headings": lambda table: as_text(table.rename(columns=lambda name: f" {name.upper()} ")),
    "odd labels": lambda table: as_text(with_odd_case(table)),
    "title and empty rows": lambda table: "Calls, May\n,,\n\n" + as_text(table).replace("\n", "\n\n,,,,,,,\n"),
    "windows paths": lambda table: as_text(table.assign(path=table.path.str.replace("/", "\\"))),
    "other order": lambda table: as_text(table.iloc[::-1, ::-1]),
    "extra columns": lambda table: as_text(table.assign(remark="a, b", site="x")),
    "usual other headings": lambda table: as_text(table.rename(columns=OTHER_HEADINGS)),
    "a duration for the end": lambda table: as_text(table.drop(columns="end").assign(duration=0.75)),
    "clock times": lambda table: as_text(table.assign(start="00:00:00,250", end="0 days 00:00:01")),
    "short clock times": lambda table: as_text(table.assign(start="0:00.25", end="0:01")),
    "whole numbers as floats": lambda table: as_text(table).replace(",7,", ",7.0,", 1),
    "invisible characters": lambda table: as_text(table).replace("NA", "N\u200bA", 1).replace("IDL", "IDL\u2060", 1),
    "two files end to end": lambda table: "\ufeff" + as_text(table[:5]) + "\ufeff" + as_text(table[5:]),
    "repeated header": lambda table: as_text(table[:5]) + as_text(table[5:]),
}


def assert_same(first, second):
    for name in ("audio", "transcripts", "labels", "skipped"):
        pd.testing.assert_frame_equal(getattr(first, name), getattr(second, name))


@pytest.mark.parametrize("form", FORMS)
def test_each_form_reads_as_the_clean_one(tmp_path, manifest, form):
    clean = corpus_of(tmp_path, manifest)
    (tmp_path / "other.csv").write_bytes(FORMS[form](manifest).encode())
    assert_same(corpus_of(tmp_path, path="other.csv"), clean)


@pytest.mark.parametrize(("encoding", "key"), [("utf-16", {}), ("cp1252", {"encoding": "windows-1252"})])
def test_another_encoding_reads_as_the_clean_one(tmp_path, manifest, encoding, key):
    clean = corpus_of(tmp_path, manifest)
    (tmp_path / "other.txt").write_text(as_text(manifest, sep="\t"), encoding=encoding, newline="\r\n")
    assert_same(corpus_of(tmp_path, path="other.txt", **key), clean)
    if key:
        with pytest.raises(InputError, match=r"line 14: not UTF-8 text.*`encoding`"):
            corpus_of(tmp_path, path="other.txt")


def test_a_workbook_reads_as_the_clean_one(tmp_path, manifest):
    clean = corpus_of(tmp_path, manifest)
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"about": ["notes"]}).to_excel(book, sheet_name="first")
        manifest.assign(speaker=[7 if name == "7" else name for name in manifest.speaker]).to_excel(
            book, startrow=2, startcol=1, index=False
        )
    assert_same(corpus_of(tmp_path, path="book.xlsx"), clean)


def test_text_that_looks_like_a_number_or_a_gap_stays_text(tmp_path, manifest):
    corpus = corpus_of(tmp_path, manifest)
    assert set(corpus.labels.speaker) == {"03", "NA", "7", "Müller"}
    assert corpus.transcripts.text.iloc[0] == "none"


def test_the_study_can_name_other_headings_and_merge_labels(tmp_path, manifest):
    emotions = manifest.assign(Gefühl=["Wut", "Freude", "Ruhe", "unklar"] * 4).rename(columns={"speaker": "Who"})
    classes = {"NEG": ["wut"], "IDL": ["freude", "ruhe"]}
    corpus = corpus_of(
        tmp_path, emotions, columns={"label": "gefühl", "speaker": "who"}, classes=classes, ignore=["unklar"]
    )
    assert corpus.labels.label.value_counts().to_dict() == {"IDL": 8, "NEG": 4}
    assert list(corpus.skipped.reason) == ["the study ignores the label unklar"] * 4
    assert len(corpus.audio) == 16


def test_check_names_every_problem_at_once(tmp_path, manifest):
    manifest = manifest.drop(columns=["start", "end"])
    speech, rate = soundfile.read(DEMO / "corpus/s09/s09-01.ogg")
    (tmp_path / "nothing.wav").touch()
    soundfile.write(tmp_path / "no-samples.wav", speech[:0], rate)
    soundfile.write(tmp_path / "nan.wav", np.append(speech, np.nan), rate, subtype="FLOAT")
    soundfile.write(tmp_path / "long.wav", np.zeros(301 * 8000), 8000)
    soundfile.write(tmp_path / "cut.wav", speech, rate)
    (tmp_path / "cut.wav").write_bytes((tmp_path / "cut.wav").read_bytes()[:9000])
    manifest.loc[:5, "path"] = ["gone.wav", "nothing.wav", "no-samples.wav", "nan.wav", "long.wav", "cut.wav"]
    manifest.loc[6, "label"], manifest.loc[7, "label"] = "", "NGE"
    manifest.loc[9, "id"], manifest.loc[12, "path"] = manifest.id[8], manifest.path[10]
    manifest.loc[11, "split"] = "test"
    study = write_study(tmp_path, manifest, corpus={"classes": {"NEG": [], "IDL": []}})
    message = emofuse("check", study, status=1).stderr
    expected = {
        2: "is not there", 3: "cannot be read as audio", 4: "is empty", 5: "NaN", 6: "`start` and `end`",
        7: "is truncated", 8: "the label is empty", 9: "Did you mean 'neg'", 11: "same id",
        13: "both the training and the test", 14: "the same recording",
    }  # fmt: skip
    for line, cause in expected.items():
        assert re.search(rf"manifest.csv, line {line}: .*{re.escape(cause)}", message), (line, message)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.drop(columns="speaker"), "line 1: no column named speaker"),
        (lambda table: table.assign(speaker="a", split="train"), "Too few training speakers"),
        (lambda table: table.assign(label=["RARE", *table.label[1:]]), "The class 'RARE' is too rare"),
        (lambda table: table.assign(label="NEG"), "two classes or more"),
        (lambda table: table.assign(speaker=table.speaker.replace("7", "3")), "are the speakers 03, 3 one person?"),
        (lambda table: table.assign(end="1,234"), "line 2: the comma in the end"),
        (lambda table: table.assign(end=1500), "does not hold the stretch"),
        (lambda table: table.assign(channel=2), "has no channel 2"),
        (lambda table: table.assign(split="tset"), "the split 'tset' is not train, dev or test"),
    ],
)
def test_a_corpus_that_cannot_give_a_sound_study_is_refused(tmp_path, manifest, change, message, capsys):
    assert main(["check", str(write_study(tmp_path, change(manifest)))]) == 1
    assert message in capsys.readouterr().err


def test_an_unquoted_comma_is_not_read_as_another_column(tmp_path):
    (tmp_path / "manifest.csv").write_text("speaker,transcript,label\na,well, no,NEG\n")
    with pytest.raises(InputError, match="line 2: 4 cells under 3 headings"):
        corpus_of(tmp_path)


def test_skipped_audio_is_listed(tmp_path, manifest):
    manifest.loc[3, "path"] = "gone.wav"
    corpus = corpus_of(tmp_path, manifest, skip_unreadable=True)
    assert corpus.skipped.to_numpy().tolist() == [["s01-04", "the audio is not there"]]
    assert len(corpus.labels) == len(corpus.audio) == 15


def test_problems_of_the_corpus_the_folds_and_the_model_come_together(tmp_path, manifest, capsys):
    manifest.loc[0, ["path", "label"]] = "gone.wav", "RARE"
    assert main(["check", str(write_study(tmp_path, manifest, recognisers={"a": {"vosk": "nowhere"}}))]) == 1
    message = capsys.readouterr().err
    assert all(part in message for part in ("gone.wav is not there", "'RARE' is too rare", "no Vosk model folder"))


def test_a_class_that_an_inner_fold_would_lack_is_refused(tmp_path, capsys):
    manifest = demo_manifest(speakers=7)
    manifest.loc[[0, 1, 12, 13], "label"] = "RARE"
    assert main(["check", str(write_study(tmp_path, manifest, folds={"count": 6}))]) == 1
    assert "'RARE' is too rare" in capsys.readouterr().err


def test_a_feature_that_is_the_label_under_another_name_is_refused(tmp_path, capsys):
    manifest = demo_manifest()
    manifest[["id"]].assign(y=(manifest.label == "NEG") * 1, length=manifest.transcript.str.len()).to_csv(
        tmp_path / "f.csv"
    )
    assert main(["check", str(write_study(tmp_path, manifest, acoustic={"tables": {"mine": "f.csv"}}))]) == 1
    assert "the column y gives the label away" in capsys.readouterr().err


@pytest.mark.parametrize(("label", "band"), [("NEG", "telephone"), ("beep", "wide")])
def test_one_scored_telephone_recording_narrows_the_band_and_is_named(tmp_path, capsys, label, band):
    manifest = demo_manifest()
    soundfile.write(tmp_path / "call.wav", soundfile.read(manifest.path[0])[0][::2], 8000)
    manifest.loc[0, ["path", "label"]] = "call.wav", label
    assert main(["check", str(write_study(tmp_path, manifest, corpus={"ignore": ["beep"]}))]) == 0
    printed = capsys.readouterr().out
    assert f"{band} band" in printed
    assert ("telephone speech (s01-01)" in printed) == (band == "telephone")


def test_a_text_only_corpus_keeps_its_imported_hypotheses(tmp_path, capsys):
    manifest = demo_manifest().drop(columns="path")
    assert (
        main(["check", str(write_study(tmp_path, manifest, recognisers={"mine": {"hypotheses": "manifest.csv"}}))]) == 0
    )
    assert "words (mine, simulated, reference)" in capsys.readouterr().out
