import re
import subprocess

import jiwer
import numpy as np
import pandas as pd
import pytest
from support import needs_sclite

from emofuse.errors import InputError
from emofuse.evaluation.metrics import nce
from emofuse.recognition.imported import read_imported
from emofuse.recognition.simulation import simulate
from emofuse.recognition.word_errors import count_errors, error_table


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


def test_characters_can_be_counted_and_only_transcribed_utterances_are():
    references = pd.DataFrame({"id": ["a"], "text": ["여기 오신 분"]})
    hypotheses = pd.DataFrame({"id": ["b", "a"], "words": [["x"], ["여기오", "진", "분", "들"]]})
    assert error_table(references, hypotheses, "character").to_numpy().tolist() == [["a", 5, 1, 0, 1]]


@pytest.mark.parametrize("accuracy", [40, 70, 90, 100])
def test_simulated_errors_come_near_their_aim(accuracy):
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{word}" for word in random.integers(500, size=8)) for _ in range(1500)]
    references = pd.DataFrame({"id": map(str, range(1500)), "text": texts})
    heard = [" ".join(each.words) for each in simulate(references, accuracy, deletions=0.3, insertions=0.15, seed=0)]
    assert 100 * (1 - jiwer.wer(texts, heard)) == pytest.approx(accuracy, abs=0.3 + (100 - accuracy) / 12)
    assert heard == [" ".join(each.words) for each in simulate(references[::-1], accuracy, 0.3, 0.15, 0)][::-1]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("h.ctm", ";; made elsewhere\na 1 0.5 0.2 LEFT 0.4\na 1 0.1 0.3 Go 0.9\nb 1 0 1 [noise]\n"),
        ("h.txt", "a Go left!\n\nb\n"),
        ("h.csv", "ID;Text\nb;\na;Go, left\n"),
    ],
)
def test_each_form_of_imported_hypotheses(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    first, second = read_imported(tmp_path / name, ["a", "b"], [], False)
    assert (first.words, second.words) == (["go", "left"], [])
    assert first.confidences == ([0.9, 0.4] if name == "h.ctm" else [1, 1])


def test_missing_and_unknown_ids_are_named(tmp_path):
    (tmp_path / "h.txt").write_text("a go\nstranger stop\n")
    with pytest.raises(InputError, match=r"not in the corpus: stranger\.\n.*no hypothesis: b, c\."):
        read_imported(tmp_path / "h.txt", ["a", "b", "c"], [], False)
    assert read_imported(tmp_path / "h.txt", ["a", "b"], ["stranger"], True)[1].words == []
