"""From study files and command-line settings to one checked study with every default filled in."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from emofuse.runtime.errors import raise_problems
from emofuse.runtime.plain import from_plain
from emofuse.study import schema
from emofuse.study.document import Key, read_document
from emofuse.study.settings import Section, Study

AUTO = "auto"


def load_study(files: Sequence[Path], overrides: dict[str, Any] | None = None) -> Study:
    """Merge the files in order, then the overrides.

    A path in a file is relative to that file, and one in the overrides to the working folder.
    """
    study: Section = {}
    places: dict[Key, str] = {(): "config"}
    for path in files:
        document = read_document(path)
        _merge(study, schema.typed(document.values, schema.study_schema(), path.resolve().parent))
        places |= document.places
    overrides = schema.typed(overrides or {}, schema.study_schema(), Path.cwd())
    _merge(study, overrides)
    places |= dict.fromkeys(_leaves(overrides), "--config" if files else "config")

    def placed(key: Key, problem: str) -> str:
        nearest = next(key[:length] for length in range(len(key), -1, -1) if key[:length] in places)
        return f"{places[nearest]}: {problem}"

    raise_problems([placed(*problem) for problem in schema.problems(study, schema.study_schema())])
    if "language" in study:
        study.setdefault("recognisers", {"stock": {"language": study["language"]}})
    raise_problems([placed(*problem) for problem in _misplaced_keys(study)])
    for name, own in study.get("recognisers", {}).items():
        study["recognisers"][name] = schema.recogniser_kinds()[_recogniser_kind(own)].get("defaults", {}) | own
    study = schema.with_defaults(study, schema.study_schema())
    raise_problems([placed(*problem) for problem in _contradictions(study)])
    languages = [own.get("language") for own in (study["text"], study, *study["recognisers"].values())]
    if language := next(filter(None, languages), None):
        study["text"]["language"] = language
    if study["beams"] != AUTO:
        study["beams"] = sorted(set(study["beams"]))
    return typed_study(study)


def typed_study(document: Section) -> Study:
    """From a document that the schema has checked and completed."""
    acoustic, words, chooses_beams = document["acoustic"], document["words"], document["beams"] == AUTO
    regrouped = {
        "beams": schema.study_schema()["properties"]["beams"]["unpiloted"] if chooses_beams else document["beams"],
        "chooses_beams": chooses_beams,
        "document": document,
        "recognisers": {name: own | {"kind": _recogniser_kind(own)} for name, own in document["recognisers"].items()},
        "acoustic": acoustic | {"grid": acoustic},
        "words": words | {"own": {kind: own for kind, own in words.items() if isinstance(own, dict)}},
    }
    return from_plain(document | regrouped, Study)


def _recogniser_kind(settings: Section) -> str:
    given = {*settings, *(f"{key}: {value}" for key, value in settings.items())}
    return next(kind for kind, keys in schema.recogniser_kinds().items() if not given.isdisjoint(keys["picked_by"]))


def _misplaced_keys(study: Section) -> Iterator[tuple[Key, str]]:
    """A setting that its kind of recogniser or system would ignore."""
    for name, settings in study.get("recognisers", {}).items():
        keys = schema.recogniser_kinds()[_recogniser_kind(settings)]
        picked_by = next(key for key in keys["picked_by"] if key.partition(":")[0] in settings)
        for key in settings.keys() - {picked_by.partition(":")[0], *keys["takes"]}:
            yield ("recognisers", name, key), f"`{key}` means nothing to a recogniser with `{picked_by}`."
    for name, settings in study.get("systems", {}).items():
        for key in settings.keys() - {"scores"} if "scores" in settings else ():
            yield ("systems", name, key), f"`{key}` means nothing to a system with `scores`."
        for key in settings.keys() & {"options", "grid"} if "." not in settings.get("classifier", "") else ():
            yield ("systems", name, key), f"`{key}` needs a `classifier` that is named by its import path."


def _contradictions(study: Section) -> Iterator[tuple[Key, str]]:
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
