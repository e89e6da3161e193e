"""The plan: what the workflow must know of a corpus to lay out its jobs."""

from collections import Counter
from pathlib import Path
from typing import Any

import pandas as pd

from emofuse.corpus.reading import Corpus
from emofuse.corpus.shards import ShardStore
from emofuse.corpus.user_features import read_user_features
from emofuse.digests import digest, file_digest, folder_digest, model_files
from emofuse.errors import InputError, listing, raise_problems, suggestion
from emofuse.evaluation.folds import HELD_OUT
from emofuse.evaluation.normalisation import FEWEST_UTTERANCES
from emofuse.neural import SPEECH_ENCODERS, locate_model
from emofuse.recognition.planning import plan_recogniser
from emofuse.study.stages import Stages
from emofuse.study.systems import Systems

Plan = dict[str, Any]


def make_plan(study: dict[str, Any], corpus: Corpus, folds: pd.DataFrame, shard_folder: Path) -> Plan:
    """Write the shards and return the plan. Nothing in it depends on the number of cores."""
    if corpus.audio.empty and not corpus.transcripts.text.any():
        raise InputError(f"{corpus.sources[0]}: the corpus has neither audio nor words.")
    _check_counts(study["corpus"]["expected_counts"], corpus.labels)
    if study["speaker_normalisation"]:
        _check_speakers(corpus.labels)
    tables = study["acoustic"]["tables"] if len(corpus.audio) else {}
    for path in tables.values():
        read_user_features(Path(path), corpus.labels.id)
    models = [*study["embeddings"] * bool(len(corpus.audio)), *filter(None, [study["words"].get("encoder")])]
    folders = {name: locate_model(name, SPEECH_ENCODERS if name in study["embeddings"] else None) for name in models}
    shard_folder.mkdir(parents=True, exist_ok=True)
    store = ShardStore(shard_folder, 60 * study["shard_minutes"])
    recognisers = {
        name: plan_recogniser(name, study, corpus, store) for name in study["recognisers"] if len(corpus.audio)
    }
    band = study["acoustic"]["features"]["band"]
    narrowest = "wide" if corpus.audio.wideband.all() else "telephone"
    plan = {
        "shards": store.shards(corpus.audio),
        "recognisers": recognisers,
        "tables": {name: file_digest(Path(path)) for name, path in tables.items()},
        "pretrained": {
            name: {"folder": str(folder), "digest": folder_digest(folder)} for name, folder in folders.items()
        },
        "sources": [*tables.values(), *(str(file) for folder in folders.values() for file in model_files(folder))],
        "target": _target(study, corpus.labels),
        "band": narrowest if band == "narrowest" else band,
        "folds": list(folds.fold.unique()),
        "splits": ["dev", "test"] if corpus.labels.test.any() else ["dev"],
        "some_transcripts": bool(corpus.transcripts.text.any()),
        "all_transcripts": bool(corpus.labels.id.isin(corpus.transcripts.id).all() and corpus.transcripts.text.any()),
        "notes": _notes(study, corpus.labels, folds) + [note for own in recognisers.values() for note in own["notes"]],
        "checksums": {
            "audio": digest(corpus.audio[["id", "digest"]].to_numpy().tolist()),
            "transcripts": digest(corpus.transcripts.to_numpy().tolist()),
            "labels": digest(corpus.labels.to_numpy().tolist()),
        }
        | {f"recogniser {name}": own["final"] for name, own in recognisers.items()},
    }
    return plan | {"final": Systems(Stages(study, plan)).final}


def _target(study: dict[str, Any], labels: pd.DataFrame) -> str:
    rarest_first = labels.label[~labels.test].value_counts().sort_index().sort_values(kind="stable").index
    classes = {name.casefold(): name for name in rarest_first}
    if "target" not in study:
        return next((classes[name] for name in ("neg", "anger", "angry") if name in classes), rarest_first[0])
    if study["target"].casefold() not in classes:
        raise InputError(f"`target`: there is no class '{study['target']}'. {suggestion(study['target'], classes)}")
    return classes[study["target"].casefold()]


def _check_speakers(labels: pd.DataFrame) -> None:
    sizes = labels.speaker.value_counts().sort_index()
    if len(few := sizes.index[sizes < FEWEST_UTTERANCES]):
        raise InputError(
            f"Speaker normalisation needs {FEWEST_UTTERANCES} utterances of each speaker. "
            f"These have fewer: {listing(few)}."
        )


def _check_counts(expected: dict[str, dict[str, int]], labels: pd.DataFrame) -> None:
    found = Counter(zip(labels.test.map({False: "train", True: "test"}), labels.label, strict=True))
    raise_problems(
        [
            f"`corpus.expected_counts` gives {count} {label} in the {split} split, "
            f"and the corpus has {found[split, label]}."
            for split, counts in expected.items()
            for label, count in counts.items()
            if found[split, label] != count
        ]
    )


def _notes(study: dict[str, Any], labels: pd.DataFrame, folds: pd.DataFrame) -> list[str]:
    """What a reader must know before trusting a number. It goes on every table and figure."""
    training, test = labels[~labels.test], labels[labels.test]
    held_out = folds[folds.inner == HELD_OUT].merge(training, on="id")
    shared = test.speaker.isin(training.speaker).any()
    notes = {
        "Synthetic speech: these numbers only show the method at work.": any(
            study[part]["synthetic"] for part in ("corpus", "test_corpus") if part in study
        ),
        "Folds share speakers, so dev scores are optimistic.": held_out.groupby("speaker").fold.nunique().max() > 1,
        "Training and test splits share speakers, so test scores are optimistic.": shared,
        "The test split lacks a class, which its UAR leaves out.": 0 < test.label.nunique() < labels.label.nunique(),
    }
    return [note for note, applies in notes.items() if applies]
