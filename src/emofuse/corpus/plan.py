"""The plan: what the workflow must know of a corpus to lay out its jobs."""

from pathlib import Path
from typing import Any

import pandas as pd

from emofuse.corpus.reading import Corpus
from emofuse.corpus.shards import ShardStore
from emofuse.digests import digest
from emofuse.errors import InputError
from emofuse.recognition.planning import plan_recogniser

Plan = dict[str, Any]


def make_plan(study: dict[str, Any], corpus: Corpus, folds: pd.DataFrame, shard_folder: Path) -> Plan:
    """Write the shards and return the plan. Nothing in it depends on the number of cores."""
    if corpus.audio.empty and not corpus.transcripts.text.any():
        raise InputError(f"{corpus.sources[0]}: the corpus has neither audio nor words.")
    shard_folder.mkdir(parents=True, exist_ok=True)
    store = ShardStore(shard_folder, 60 * study["shard_minutes"])
    recognisers = {
        name: plan_recogniser(name, study, corpus, store) for name in study["recognisers"] if len(corpus.audio)
    }
    band = study["acoustic"]["features"]["band"]
    narrowest = "wide" if corpus.audio.wideband.all() else "telephone"
    return {
        "shards": store.shards(corpus.audio),
        "recognisers": recognisers,
        "band": narrowest if band == "narrowest" else band,
        "folds": list(folds.fold.unique()),
        "splits": ["dev", "test"] if corpus.labels.test.any() else ["dev"],
        "some_transcripts": bool(corpus.transcripts.text.any()),
        "all_transcripts": bool(corpus.labels.id.isin(corpus.transcripts.id).all() and corpus.transcripts.text.any()),
        "notes": _notes(study, corpus) + [note for own in recognisers.values() for note in own["notes"]],
        "checksums": {
            "audio": digest(corpus.audio[["id", "digest"]].to_numpy().tolist()),
            "transcripts": digest(corpus.transcripts.to_numpy().tolist()),
            "labels": digest(corpus.labels.to_numpy().tolist()),
        }
        | {f"recogniser {name}": own["final"] for name, own in recognisers.items()},
    }


def _notes(study: dict[str, Any], corpus: Corpus) -> list[str]:
    """What a reader must know before trusting a number. It goes on every table and figure."""
    test, labels = corpus.labels[corpus.labels.test], corpus.labels
    notes = {
        "Synthetic speech: these numbers only show the method at work.": study["corpus"]["synthetic"],
        "Folds share speakers, so dev scores are optimistic.": study["folds"]["by"] == "utterance",
        "Training and test splits share speakers, so test scores are optimistic.": test.speaker.isin(
            labels.speaker[~labels.test]
        ).any(),
        "The test split lacks a class, which its UAR leaves out.": 0 < test.label.nunique() < labels.label.nunique(),
    }
    return [note for note, applies in notes.items() if applies]
