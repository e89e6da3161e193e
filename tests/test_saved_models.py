"""Models that earlier releases saved, with the answers that they gave. Never make these anew."""

import shutil

import pandas as pd
import pytest
from support import ROOT, needs_kaldi, needs_neural

from emofuse import load_model

FORMAT_1 = ROOT / "tests/saved_models/format-1"
NEEDS = {"gmm": needs_kaldi} | dict.fromkeys(
    ("embeddings", "embedding-speaker-normalised", "sentence-encoder", "whisper"), needs_neural
)
FOLDERS = [
    pytest.param(path.parent, id=path.parent.name, marks=NEEDS.get(path.parent.name, ()))
    for path in sorted(FORMAT_1.rglob("expected.csv"))
]


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_model_of_format_1_still_gives_its_answers(folder, tmp_path, monkeypatch):
    shutil.copytree(FORMAT_1 / "model/recogniser", tmp_path / "vosk-model-small-en-us-0.1")
    monkeypatch.setenv("VOSK_MODEL_PATH", str(tmp_path))
    model, expected = load_model(folder / "model"), pd.read_csv(folder / "expected.csv", keep_default_na=False)
    if "path" in expected:
        files, options = [FORMAT_1 / name for name in expected.path], {}
        if folder.name == "gmm" or "normalised" in folder.name:
            options["one_speaker"] = True
        if "said" in expected:
            options["transcripts"] = dict(zip(expected.path, expected.said, strict=True))
        if "telling" in expected:
            options["features"] = expected.set_index("path")[["telling"]]
        found = model.predict(files, **options)
        if "label_at_10_percent" in expected:
            assert list(model.predict(files, false_alarm=10, **options).label) == list(expected.label_at_10_percent)
    else:
        found = model.predict_text(list(expected.said))
        # Format 1's own release guessed where it knew no word.
        unknown = expected.text == ""
        if folder.name != "sentence-encoder":
            unknown = expected.confidence == expected.confidence[unknown].item()
        assert set(found.label[unknown]) == {""}
        found, expected = found[~unknown], expected[~unknown]
    assert (list(found.label), list(found.text)) == (list(expected.label), list(expected.text))
    assert list(found.confidence) == pytest.approx(list(expected.confidence), abs=0.01)
    if len(model.classes) == 2:
        assert list(found.p_NEG + found.p_IDL) == pytest.approx([1] * len(found), abs=2e-4)
