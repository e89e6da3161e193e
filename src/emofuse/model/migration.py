"""Bringing a model of an earlier format up to the present one. Nothing else knows of earlier formats."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from emofuse.systems.acoustic.extractor import grouped_columns

Stored = dict[str, Any]
RENAMED = {"spreads": "std", "rarities": "idf", "innocent_scores": "non_target_scores", "calibration": "calibrator"}


def migrated(stored: Stored, folder: Path) -> Stored:
    return _from_format_1(_renamed(stored), folder) if stored["format"] == 1 else stored


def _from_format_1(stored: Stored, folder: Path) -> Stored:
    """Format 1 had one way to prepare audio and text, which these settings spell out."""
    parts, fusion = stored["parts"], stored["fusion"]
    voice = {"acoustic": _acoustic, "embedding": _embedding}
    return stored | {
        "front_end": {"trims": False, "normalises": False},
        "text": dict.fromkeys(("numbers", "abbreviations", "letter_forms", "split_unspaced"), False),
        "voice": [voice[part["kind"]](part) for part in parts if part["kind"] in voice],
        "words": next((_words(part) for part in parts if part["kind"] == "words"), None),
        "recogniser": stored["recogniser"] and _recogniser(stored["recogniser"], folder),
        "decider": {
            "fusion": fusion and {"kind": fusion["method"], "pool": fusion["fitted"]} | fusion["fitted"],
            "calibrator": _calibrator(stored["detector"]) if len(stored["classes"]) == 2 else None,
            "detector": stored["detector"],
            "by_rank": stored["confidence"] | stored["detector"],
        },
    }


def _renamed(value: Any) -> Any:
    if isinstance(value, dict):
        return {RENAMED.get(key, key): _renamed(item) for key, item in value.items()}
    return list(map(_renamed, value)) if isinstance(value, list) else value


def _calibrator(detector: Stored) -> Stored:
    """Of two classes, the detector has the probabilities. The classes' shares were not stored."""
    std, intercepts = (
        np.abs(detector["non_target_scores"]).max() or 1.0,
        np.eye(2)[detector["target"]] * detector["intercept"],
    )
    pool = {"std": np.array([std]), "weights": np.array([detector["slope"] * std]), "intercepts": intercepts}
    return {"pool": pool, "shares": np.full(2, np.nan)}


def _acoustic(part: Stored) -> Stored:
    features = list(zip(part["own"], part["features"], strict=True))
    own = [name for is_own, name in features if is_own]
    extracted = [*((False, name) for _, name in grouped_columns()), *((True, name) for name in own)]
    column_of = {feature: column for column, feature in enumerate(extracted)}
    extractors = [{"kind": "acoustic", "settings": part["settings"]}]
    if own:
        extractors.append(
            {"kind": "table", "file": {"digest": "", "path": None}, "encoding": None, "group": "own", "names": own}
        )
    ensemble = {
        "points": part["points"],
        "settings": [{"kernel": part["kernel"], "cost": 0, "balancing": ""}],  # those two matter only when fitting
        "weights": part["weights"][None],
        "intercepts": part["intercepts"][None],
    }
    columns = np.array([column_of[feature] for feature in features], int)
    fitted = {"kind": "svm", "columns": columns, "scaler": part, "ensemble": ensemble, "calibrator": part["calibrator"]}
    return {"extractors": extractors, "fitted": fitted}


def _embedding(part: Stored) -> Stored:
    extractor = {"kind": "embedding", "model": _model(part["encoder"]), "band": part["band"], "exact": True}
    return {"extractors": [extractor], "fitted": {"kind": "probe"} | part["probe"]}


def _words(part: Stored) -> Stored:
    kind, model = part["classifier"].removesuffix("-confidence"), part["model"]
    if kind == "encoder":
        return {
            "kind": kind,
            "embedding": {"model": _model(part["encoder"]), "pooling": "mean", "prefix": "", "exact": True},
        } | model
    if kind == "salience":
        model |= {"weights": model["information"], "intercepts": model["bias"]}
    if kind == "dmnb":
        model["known"] = np.ones(len(model["weights"]), bool)
    return {"kind": kind, "ngrams": {"vocabulary": part, "confidence_weighted": part["confidence_weighted"]}} | model


def _recogniser(stored: Stored, folder: Path) -> Stored:
    decoder = stored | {"model": _model(stored["model"]), "catalogue": stored["model"].get("catalogue")}
    if stored["kind"] == "whisper":
        decoder["exact"] = True
    if stored["kind"] == "gmm":
        adaptation = json.loads((folder / stored["model"]["carried"] / "gmm.json").read_bytes())["adaptation"]
        decoder |= stored["weights"] | {
            "adaptation": adaptation,
            "clustered": False,
            "bounds": {"most_active": 7000, "lattice_beam": 6, "adaptation_beam": stored["beam"]},
            "kaldi": {"digest": "", "path": None},
        }
    return {"decoder": decoder, "beam": stored.get("beam")}


def _model(stored: Stored) -> Stored:
    name = f"{stored['hub']}@{stored['revision']}" if "hub" in stored else stored.get("stock")
    return {"digest": stored.get("digest", ""), "path": stored.get("carried"), "public_name": name}
