"""The EmoDB study on real speech, with the experiments that it can spare switched off."""

import pytest
from support import DATA, ROOT, emofuse, needs_data, needs_kaldi, table

from emofuse.recognisers.vosk.probe import unknown_words

pytestmark = [needs_data, needs_kaldi]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("emodb")
    (folder / "quick.yaml").write_text(
        f"corpus: {{path: '{DATA / 'emodb'}'}}\nacoustic: {{experiments: false}}\nwords: {{classifiers: [salience]}}\n"
        "beams: [1, 1.5, 2, 3, 4, 8]\nrecognisers: {own: {folds: 2}}\n"
    )
    emofuse("run", ROOT / "studies/emodb.yaml", "--configfile", "quick.yaml", cwd=folder)
    return folder / "results/emodb"


def test_the_beams_span_poor_to_good_recognition(results):
    accuracies = list(table(results, "words-by-beam").query("recogniser == 'own'").wa)
    assert accuracies == sorted(set(accuracies))
    assert accuracies[0] < 40
    assert accuracies[-1] > 90


def test_the_voice_carries_the_anger_and_the_fixed_sentences_do_not(results):
    scores = table(results, "scores").set_index("system").uar
    assert scores["acoustic"] > 88
    assert scores["final"] > scores["acoustic"] - 1
    assert table(results, "sweep").query("recogniser == 'reference'").uar.item() == pytest.approx(50, abs=4)
    assert "transcripts are not shown to tell the classes apart" in (results / "report.html").read_text()
    assert table(results, "answer").verdict.item() == "no emotion shown in the words"


def test_the_exported_recogniser_is_an_ordinary_vosk_folder(results):
    assert unknown_words(results / "recognisers/own", ["holzstück", "robot"]) == {"robot"}
