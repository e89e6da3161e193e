"""Every line, column and name of a table is accounted for."""

import numpy as np
import pandas as pd
import pytest
from support import checked, corpus_of, demo_manifest, write_study

from emofuse.corpus.reading import read_corpus
from emofuse.runtime.errors import InputError
from emofuse.study.load import load_study

TEXT = demo_manifest(speakers=5, each=6)[["id", "speaker", "label", "transcript"]]
AUDIO = demo_manifest(speakers=5, each=6).drop(columns=["split", "voice"])


def lines_of(table, separator=","):
    return [separator.join(row) for row in [table.columns, *table.replace(",", "", regex=True).to_numpy()]]


def read(folder, lines):
    (folder / "manifest.csv").write_text("\n".join(lines))
    return corpus_of(folder)


def quoted(lines, separator, *places):
    """With a quotation mark before the transcript of the first place, and after that of any other."""
    for order, place in enumerate(places):
        start, _, text = lines[place].rpartition(separator)
        lines[place] = f'{start}{separator}{text}"' if order else f'{start}{separator}"{text}'
    return lines


@pytest.mark.parametrize(("separator", "places"), [("\t", [3, 9]), ("\t", [3]), ("\t", [3, 3, 3]), (";", [3])])
def test_a_quotation_mark_that_is_only_text_loses_no_row(tmp_path, separator, places):
    corpus = read(tmp_path, quoted(lines_of(TEXT, separator), separator, *places))
    assert corpus.transcripts.text.equals(corpus_of(tmp_path, TEXT).transcripts.text)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (quoted(lines_of(TEXT), ",", 3, 4), "line 4: a cell runs over 2 lines"),
        (lines_of(TEXT[:2])[1:] + lines_of(TEXT[2:]), "line 1: this looks like a row of data"),
        (lines_of(TEXT[:6], ";")[1:] + lines_of(TEXT[6:]), "line 6: this looks like a row of data"),
        (lines_of(TEXT[:6]) + lines_of(TEXT[6:].assign(room="b")), "line 8: a second table"),
        (lines_of(TEXT[:6].assign(room="b")) + lines_of(TEXT[6:]), "line 8: a second table"),
        (lines_of(TEXT[:6]) + lines_of(TEXT.iloc[6:, [0, 2, 1, 3]]), "line 8: a second table"),
    ],
)
def test_lines_that_look_like_data_are_never_dropped(tmp_path, lines, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, lines)


def test_titles_and_line_breaks_in_a_transcript_are_no_data(tmp_path):
    broken = TEXT.assign(transcript=TEXT.transcript + "\nWell, no, not that, please.")
    titles = ["Calls of May 2024", "Exported,2024-05-31 12:00", "# speaker is the caller, label by vote", ""]
    assert len(read(tmp_path, [*titles, broken.to_csv(index=False)]).labels) == 30


def test_check_lists_what_it_took_and_what_it_did_not_use(tmp_path):
    printed = checked(tmp_path, AUDIO.rename(columns={"path": "wav"}).assign(gender="f", attendance=3, weekend=1))
    assert "Columns:     wav as path" in printed
    assert "Not used:    gender, attendance, weekend" in printed


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("start", {"start_ms": 250}),
        ("end", {"EndSample": 16000}),
        ("start", {"strat": 0.25}),
        ("start", {"begin": 0.25, "onset": 0.5}),
        ("split", {"usage": ["train"] * 24 + ["test"] * 6}),
        ("split", {"partition": [0] * 24 + [1] * 6}),
        ("channel", {"caller_channel": 1}),
    ],
)
def test_a_column_that_may_stand_for_a_missing_one_is_asked_about(tmp_path, name, columns):
    with pytest.raises(InputError, match=f"line 1: there is no column `{name}`. Does {' or '.join(columns)} stand"):
        corpus_of(tmp_path, AUDIO.assign(**columns))
    assert len(corpus_of(tmp_path, columns={name: "none"}).labels) == 30


def test_audio_under_any_heading_is_asked_about(tmp_path):
    with pytest.raises(InputError, match="Does Aufnahme stand"):
        corpus_of(tmp_path, AUDIO.rename(columns={"path": "Aufnahme"}))


EMOTIONS = TEXT.assign(label=["anger", "happiness", "unclear"] * 10)


@pytest.mark.parametrize(
    ("settings", "meant"),
    [
        ({"ignore": ["unclaer"]}, "unclear"),
        ({"ignore": ["happy"]}, "happiness"),
        ({"classes": {"NEG": ["angry"], "IDL": "all other labels"}}, "anger"),
        ({"classes": {"NEG": ["unclear", "ang"], "IDL": "all other labels"}}, "anger"),
    ],
)
def test_a_name_that_nearly_matches_a_label_is_an_error(tmp_path, settings, meant):
    with pytest.raises(InputError, match=f"which no utterance has. Did you mean '{meant}'"):
        corpus_of(tmp_path, EMOTIONS, **settings)


def test_a_class_can_be_all_other_labels_and_a_name_that_matches_nothing_is_shown(tmp_path):
    corpus = {"classes": {"NEG": ["anger", "rage"], "IDL": "all other labels"}, "ignore": ["unclear"]}
    printed = checked(tmp_path, EMOTIONS, corpus=corpus)
    assert "IDL 10, NEG 10" in printed
    assert "No label is: rage" in printed


def test_a_test_corpus_takes_the_studys_classes(tmp_path):
    EMOTIONS.assign(speaker="other").to_csv(tmp_path / "b.csv")
    corpus = {"classes": {"NEG": ["anger"], "IDL": ["happiness"]}, "ignore": ["unclear"]}
    labels = read_corpus(
        load_study([write_study(tmp_path, EMOTIONS, corpus=corpus, test_corpus={"path": "b.csv"})])
    ).labels
    assert labels[labels.test].label.value_counts().to_dict() == {"NEG": 10, "IDL": 10}


@pytest.mark.parametrize("labels", [np.linspace(1, 5, 30).round(2), range(30), [1, 2, 3, 4] * 7 + [5, 6]])
def test_numeric_ratings_get_one_message(tmp_path, labels):
    with pytest.raises(InputError, match=r"^[^\n]*numeric ratings[^\n]*corpus\.classes[^\n]*$"):
        checked(tmp_path, TEXT.assign(label=labels))


def test_ratings_can_be_merged_and_a_trailing_zero_makes_no_other_class(tmp_path):
    rated = TEXT.assign(label=["1", "2.0", "5", "4.0", "1.0", "4"] * 5)
    assert corpus_of(tmp_path, rated).labels.label.nunique() == 4
    assert "high 15, low 15" in checked(tmp_path, corpus={"classes": {"high": [4, 5], "low": "all other labels"}})


COUNTERS = {
    "from zero": np.arange(30),
    "with gaps": np.cumsum(np.random.default_rng(0).integers(1, 50, 30)),
    "starting again": np.arange(30) % 15,
    "a time stamp": np.cumsum(np.random.default_rng(0).uniform(1, 9, 30)),
}


@pytest.mark.parametrize(
    ("counter", "shuffled"), [*((name, False) for name in COUNTERS), ("from zero", True), ("with gaps", True)]
)
def test_a_row_counter_is_no_feature(tmp_path, counter, shuffled):
    random = np.random.default_rng(0)
    features = AUDIO[["id"]].assign(n=COUNTERS[counter], pitch=random.normal(size=30), words=random.poisson(5, 30))
    (features.sample(frac=1, random_state=0) if shuffled else features).to_csv(tmp_path / "f.csv", index=False)
    assert "Not used:    n of " in checked(tmp_path, AUDIO, acoustic={"tables": {"mine": "f.csv"}})


def test_clock_times_in_a_workbook(tmp_path):
    timed = AUDIO.assign(start=pd.Timestamp("00:00:00.25").time(), end=pd.Timestamp("00:00:01").time())
    timed.to_excel(tmp_path / "book.xlsx", index=False)
    assert set(corpus_of(tmp_path, path="book.xlsx").audio.seconds) == {0.75}
