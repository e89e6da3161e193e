import re
from pathlib import Path

import pytest
from support import ROOT, emofuse

from emofuse.runtime.errors import InputError
from emofuse.study.load import load_study
from emofuse.study.schema import study_schema

SMALLEST = "name: x\ncorpus:\n  path: m.csv\n"


def load(tmp_path, text, overrides=None):
    (tmp_path / "study.yaml").write_text(text, encoding="utf-8")
    return load_study([tmp_path / "study.yaml"], overrides).document


def test_a_name_and_a_path_are_enough_and_nothing_leaks_from_the_demo(tmp_path):
    study = load(tmp_path, SMALLEST)
    assert study["corpus"]["path"] == str(tmp_path / "m.csv")
    assert study["recognisers"] == {}
    assert not study["corpus"]["synthetic"]


def test_values_keep_the_spelling_that_yaml_would_change(tmp_path):
    study = load(tmp_path, SMALLEST + "  test_speakers: [03, 08, NO, 1e3]\nlanguage: no\nbeams: [2.0, 1.5, 2]\n")
    assert study["corpus"]["test_speakers"] == ["03", "08", "NO", "1e3"]
    assert study["recognisers"]["stock"]["language"] == "no"
    assert list(map(str, study["beams"])) == ["1.5", "2"]


def test_letters_that_were_typed_decomposed_match_the_manifests(tmp_path):
    study = load(tmp_path, SMALLEST.replace("x", "u\u0308") + "  classes: {A\u0308rger: [bo\u0308se]}")
    assert (study["name"], study["corpus"]["classes"]) == ("ü", {"Ärger": ["böse"]})


def test_an_override_is_typed_and_its_path_starts_at_the_working_folder(tmp_path):
    study = load(tmp_path, SMALLEST + "language: de\n", {"beams": ["4"], "corpus": {"path": "c"}, "recognisers": {}})
    assert (study["beams"], study["corpus"]["path"], study["recognisers"]) == ([4], str(Path("c").resolve()), {})


def test_a_model_is_a_name_unless_there_is_such_a_folder(tmp_path):
    (tmp_path / "vosk-model-mine").mkdir()
    study = load(tmp_path, SMALLEST + "recognisers: {a: {vosk: vosk-model-mine}, b: {vosk: vosk-model-de-0.21}}")
    assert [each["vosk"] for each in study["recognisers"].values()] == [
        str(tmp_path / "vosk-model-mine"),
        "vosk-model-de-0.21",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("beam: [1]", "line 4: unknown key `beam`. Did you mean 'beams'?"),
        ("  test_speaker: [a]", "line 4: unknown key `corpus.test_speaker`. Did you mean 'test_speakers'?"),
        ("folds: {count: 1}", "line 4: `folds.count`"),
        ("beams: [1, nan]", "line 4: `beams`"),
        ("name: y", "line 4: `name` is given twice"),
        ("recognisers: {a: {train: vsok}}", "Did you mean 'vosk'?"),
        ("recognisers: {a: {vosk: m, train: gmm}}", "`vosk` means nothing to a recogniser with `train: gmm`"),
        ("recognisers: {a: {train: vosk, adaptation: none}}", "`adaptation` means nothing"),
        ("recognisers: {reference: {vosk: m}}", "neither `reference` nor `simulated`"),
        ("recognisers: {a: }", "line 4"),
        ("systems: {a: {scores: s.csv, classifier: svm}}", "`classifier` means nothing to a system with `scores`"),
        ("systems: {a: {features: acoustic, grid: {C: [1]}}}", "`grid` needs a `classifier`"),
        ("systems: {a: {classifier: svm}}", "line 4: `systems.a`: give `features` or `scores`"),
        ("beams: [1", "not valid YAML"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load(tmp_path, SMALLEST + text)


def test_an_estimators_options_are_typed_by_their_spelling(tmp_path):
    options = "{a: 1, b: 1.0, c: 1e-3, d: None, e: null, f: False, g: balanced, h: [8, 4], i: {NEG: 2}}"
    study = load(tmp_path, SMALLEST + f"systems: {{a: {{features: acoustic, classifier: a.B, options: {options}}}}}")
    expected = [1, 1.0, 0.001, None, None, False, "balanced", [8, 4], {"NEG": 2}]
    assert repr(list(study["systems"]["a"]["options"].values())) == repr(expected)


def test_a_name_cannot_leave_the_results_folder(tmp_path):
    with pytest.raises(InputError, match="line 1: `name`"):
        load(tmp_path, SMALLEST.replace("x", "../x"))


@pytest.mark.parametrize("path", [ROOT / "config.yaml", *ROOT.glob("studies/*.yaml")], ids=lambda path: path.name)
def test_every_ready_study_is_valid(path):
    assert load_study([path]).name == ("demo" if path.stem == "config" else path.stem)


def keys_and_defaults(schema, prefix=""):
    children = schema.get("properties") or {}
    if isinstance(extra := schema.get("additionalProperties"), dict) and "properties" in extra:
        children = {"NAME": extra}
    for name, child in children.items():
        if "description" in child:
            yield prefix + name, child.get("default")
        if name != "test_corpus":
            yield from keys_and_defaults(child, f"{prefix}{name}.")


def test_the_manual_has_every_key_with_its_default():
    import yaml

    rows = re.findall(
        r"^\| `([\w.]+)` \| (.*?) ?\|", (ROOT / "docs/study.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert {key: yaml.safe_load(default.strip("`")) for key, default in rows} == dict(keys_and_defaults(study_schema()))


def test_the_command_explains_a_bad_study_before_starting_anything(tmp_path):
    (tmp_path / "study.yaml").write_text(SMALLEST + "fold: {count: 3}")
    assert "Did you mean 'folds'?" in emofuse("run", "study.yaml", cwd=tmp_path, status=1).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["study.yaml"]
