"""From study files and command-line settings to one checked study with every default filled in."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from emofuse.errors import raise_problems
from emofuse.study import schema
from emofuse.study.document import Key, read_document

Study = dict[str, Any]
_TRAINING_KEYS = {"train", "encoding", "folds", "lexicon", "background_text", "background_weight"}
RECOGNISER_KEYS = {
    "train: vosk": _TRAINING_KEYS,
    "train: gmm": _TRAINING_KEYS | {"background", "adaptation", "speakers", "lm_weight", "insertion_penalty"},
    "vosk": {"vosk", "most_unknown_percent"},
    "whisper": {"whisper", "language"},
    "hypotheses": {"hypotheses", "missing_as_empty", "column", "encoding"},
    "language": {"language", "most_unknown_percent"},
}


def load_study(files: Sequence[Path], overrides: dict[str, Any] | None = None) -> Study:
    """Merge the files in order, then the overrides.

    A path in a file is relative to that file, and one in the overrides to the working folder.
    """
    study: Study = {}
    places: dict[Key, str] = {}
    for path in files:
        document = read_document(path)
        _merge(study, schema.typed(document.values, schema.study_schema(), path.resolve().parent))
        places |= document.places
    overrides = schema.typed(overrides or {}, schema.study_schema(), Path.cwd())
    _merge(study, overrides)
    places |= dict.fromkeys(_leaves(overrides), "--config")

    def placed(key: Key, problem: str) -> str:
        nearest = next(key[:length] for length in range(len(key), -1, -1) if key[:length] in places)
        return f"{places[nearest]}: {problem}"

    raise_problems([placed(*problem) for problem in schema.problems(study, schema.study_schema())])
    if "language" in study:
        study.setdefault("recognisers", {"stock": {"language": study["language"]}})
    raise_problems([placed(*problem) for problem in _misplaced_keys(study)])
    study = schema.with_defaults(study, schema.study_schema())
    raise_problems([placed(*problem) for problem in _contradictions(study)])
    languages = [own.get("language") for own in (study["text"], study, *study["recognisers"].values())]
    if language := next(filter(None, languages), None):
        study["text"]["language"] = language
    study["beams"] = sorted(set(study["beams"]))
    return study


def _misplaced_keys(study: Study) -> Iterator[tuple[Key, str]]:
    """A setting that its kind of recogniser would ignore."""
    for name, settings in study.get("recognisers", {}).items():
        kind = next(key for key in RECOGNISER_KEYS if key in settings or key == f"train: {settings.get('train')}")
        for key in settings.keys() - RECOGNISER_KEYS[kind]:
            yield ("recognisers", name, key), f"`{key}` means nothing to a recogniser with `{kind}`."


def _contradictions(study: Study) -> Iterator[tuple[Key, str]]:
    pitch = study["acoustic"]["features"]
    if pitch["pitch_ceiling"] < 2 * pitch["pitch_floor"]:
        yield ("acoustic", "features"), "`pitch_ceiling` must be at least twice `pitch_floor`."
    if study["simulation"]["deletions"] + study["simulation"]["insertions"] > 1:
        yield ("simulation",), "the shares `deletions` and `insertions` add up to more than 1."


def _merge(study: dict[str, Any], changes: dict[str, Any]) -> None:
    for name, value in changes.items():
        if value and isinstance(value, dict) and isinstance(study.get(name), dict):
            _merge(study[name], value)
        else:  # an empty mapping replaces too, so that `recognisers={}` means none
            study[name] = value


def _leaves(values: dict[str, Any], key: Key = ()) -> Iterator[Key]:
    for name, value in values.items():
        if value and isinstance(value, dict):
            yield from _leaves(value, (*key, name))
        else:
            yield (*key, name)
