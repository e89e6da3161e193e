import re
import subprocess

import jiwer
import numpy as np
import pandas as pd
import pytest
from support import count_errors, needs_sclite

from emofuse.audio.clips import Clip
from emofuse.evaluation.folds import assign_folds
from emofuse.evaluation.metrics import nce
from emofuse.recognisers.imported.reading import HypothesisFile
from emofuse.recognisers.simulated import simulate
from emofuse.recognisers.word_errors import word_errors
from emofuse.runtime.errors import InputError
from emofuse.study.settings import FoldSettings
from emofuse.text.alignment import align_texts
from emofuse.text.spelling import Spelling


def sclite(folder, *arguments):
    return subprocess.run(
        ["sctk", "sclite", *arguments, "stdout"], cwd=folder, capture_output=True, text=True, check=True
    ).stdout


@needs_sclite
def test_counts_are_sclites_on_every_utterance(tmp_path):
    random = np.random.default_rng(0)
    pairs = [[list(random.choice(list("abcd"), random.integers(least, 12))) for least in (1, 0)] for _ in range(1500)]
    for side, name in enumerate(("ref", "hyp")):
        (tmp_path / name).write_text(
            "".join(f"{' '.join(pair[side])} (s-{number:04d})\n" for number, pair in enumerate(pairs))
        )
    printed = sclite(tmp_path, "-r", "ref", "-h", "hyp", "-i", "rm", "-o", "pralign")
    sclites = [
        tuple(map(int, found)) for found in re.findall(r"Scores: \(#C #S #D #I\) \d+ (\d+) (\d+) (\d+)", printed)
    ]
    assert [count_errors(*pair) for pair in pairs] == sclites


@needs_sclite
def test_nce_is_sclites(tmp_path):
    random = np.random.default_rng(0)
    confidences = random.uniform(0.05, 0.99, 200).round(3)
    right = random.random(200) < confidences
    (tmp_path / "ref").write_text("".join(f"f 1 s {number} {number + 1} a\n" for number in range(200)))
    (tmp_path / "hyp").write_text(
        "".join(
            f"f 1 {number + 0.2} 0.5 {'a' if right[number] else 'b'} {confidences[number]}\n" for number in range(200)
        )
    )
    printed = sclite(tmp_path, "-r", "ref", "stm", "-h", "hyp", "ctm", "-o", "sum")
    assert nce(right, confidences) == pytest.approx(
        float(re.search(r"Sum/Avg.*\| *(-?[\d.]+) *\|", printed)[1]), abs=0.001
    )


@needs_sclite
def test_alternatives_cost_what_they_cost_sclite(tmp_path):
    random = np.random.default_rng(0)

    def words(least, most):
        return " ".join(random.choice(list("abcd"), random.integers(least, most + 1)))

    pairs = [
        (f"{words(1, 3)} {{ {words(1, 2)} / {words(0, 3) or '@'} }} {words(0, 3)}", words(0, 8)) for _ in range(500)
    ]
    for side, name in enumerate(("ref", "hyp")):
        (tmp_path / name).write_text("".join(f"{pair[side]} (s-{row:04d})\n" for row, pair in enumerate(pairs)))
    printed = sclite(tmp_path, "-r", "ref", "-h", "hyp", "-i", "rm", "-o", "pralign")
    sclites = np.array(re.findall(r"Scores: \(#C #S #D #I\) \d+ (\d+) (\d+) (\d+)", printed), int) @ [4, 3, 3]
    aligned = (align_texts(*pair, Spelling()) for pair in pairs)
    assert [sum(4 if all(pair) else 3 for pair in each if pair[0] != pair[1]) for each in aligned] == list(sclites)


def test_characters_can_be_counted_and_only_transcribed_utterances_are():
    references = pd.DataFrame({"id": ["a"], "written": ["여기 오신 분"]})
    hypotheses = pd.DataFrame({"id": ["b", "a"], "written": ["x", "여기오 진 분 들"]})
    counts, errors = word_errors(references, hypotheses, Spelling(), "character")
    assert counts.to_numpy().tolist() == [["a", 5, 1, 0, 1]]
    assert errors.to_numpy().tolist() == [["a", "substitution", "신", "진"], ["a", "insertion", "", "들"]]


def made_up_corpus():
    """Each speaker has a word of their own. The last is the test split."""
    random, speakers = np.random.default_rng(0), np.arange(1500) % 6
    texts = [" ".join([f"own{who}", *(f"w{word}" for word in random.integers(500, size=7))]) for who in speakers]
    rows = pd.DataFrame({"id": map(str, range(1500)), "text": texts, "speaker": speakers, "test": speakers == 5})
    labelled = rows.assign(label=random.choice(["a", "b"], 1500))
    return rows, assign_folds(labelled, rows[["id"]], FoldSettings(5, 2, "speaker"), 0)


def simulated(rows, folds, accuracy):
    found = {each.id: " ".join(each.words) for each in simulate(rows, folds, accuracy, 0.3, 0.15, seed=0)}
    return pd.Series(found).sort_index(key=lambda ids: ids.astype(int)).reset_index(drop=True)


@pytest.mark.parametrize("accuracy", [40, 70, 90, 100])
def test_simulated_errors_come_near_their_aim(accuracy):
    rows, folds = made_up_corpus()
    heard = simulated(rows, folds, accuracy)
    assert 100 * (1 - jiwer.wer(list(rows.text), list(heard))) == pytest.approx(
        accuracy, abs=0.3 + (100 - accuracy) / 12
    )
    assert heard.equals(simulated(rows[::-1], folds, accuracy))


def test_simulated_errors_take_no_word_from_those_who_are_held_out():
    rows, folds = made_up_corpus()
    heard = simulated(rows, folds, 20)
    assert all(set(re.findall(r"own(\d)", text)) <= {str(who)} for text, who in zip(heard, rows.speaker, strict=True))
    other_test_words = simulated(rows.assign(text=rows.text.mask(rows.test, "w1 w1 w1")), folds, 20)
    assert heard[~rows.test].equals(other_test_words[~rows.test])


def imported(path, text, ids=("a", "b"), skipped=(), clips=(), encoding="utf-8", **settings):
    path.write_text(text, encoding=encoding)
    found, outside = HypothesisFile(path, **settings).read(ids, skipped, clips)
    return [each.normalised(Spelling()) for each in found], outside


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text", "confidences"),
    [
        ("h.ctm", ";; made elsewhere\na 1 0.5 0.2 LEFT 0.4\na 1 0.1 0.3 Go 0.9\nb 1 0 1 [noise]\n", [0.9, 0.4]),
        ("h.ctm", "a 1 0.1 0.3 go NA lex NA\na 1 0.5 0.2 left NA lex NA\nb 1 0 1 <unk> NA\n", [1, 1]),
        ("h.CTM", "a A 0.1 0.3 go 0\na A 0.5 0.2 left -0.693147\nb A 0 1 <unk> -3\n", [1, 0.5]),
        ("h.txt", "a Go left!\n\nb [MUSIC PLAYING]\n", [1, 1]),
        ("h.csv", "ID;Text\nb;\na;Go, left\n", [1, 1]),
    ],
)
def test_each_form_of_imported_hypotheses(tmp_path, name, text, confidences, encoding):
    (first, second), _ = imported(tmp_path / name, text, encoding=encoding)
    assert (first.words, second.words) == (["go", "left"], [])
    assert first.confidences == pytest.approx(confidences)


def test_a_ctm_of_whole_recordings_is_dealt_to_the_utterances_by_channel_and_time(tmp_path):
    clips = [Clip("a", "/calls/one.wav", 10, 12, 1), Clip("b", "/calls/one.wav", 11, 14, 2)]
    text = "one A 9.9 0.4 go\none A 11.5 0.3 left\none B 11.5 0.3 no\none A 13 0.3 well\n"
    (first, second), outside = imported(tmp_path / "h.ctm", text, clips=clips)
    assert (first.words, first.starts, second.words, second.starts, outside) == (
        ["go", "left"],
        [0, 1.5],
        ["no"],
        [0.5],
        1,
    )


@pytest.mark.parametrize("heading", ["hypothesis", "ASR output", "whisper_text"])
def test_a_table_with_two_columns_of_words_is_asked_about(tmp_path, heading):
    text = f"id,text,{heading}\na,go left,no left\nb,stop,stop\n"
    with pytest.raises(InputError, match=f"text or {heading}"):
        imported(tmp_path / "h.csv", text)
    assert imported(tmp_path / "h.csv", text, column=heading)[0][0].words == ["no", "left"]


def test_missing_and_unknown_ids_are_named(tmp_path):
    with pytest.raises(InputError, match=r"not in the corpus: stranger\.\n.*no hypothesis: b, c\."):
        imported(tmp_path / "h.txt", "a go\nstranger stop\n", ["a", "b", "c"])
    found, _ = imported(tmp_path / "h.txt", "a go\nstranger stop\n", skipped=["stranger"], missing_as_empty=True)
    assert found[1].words == []
