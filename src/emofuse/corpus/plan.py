"""The plan: what the workflow must know of a corpus to lay out its jobs."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from emofuse.corpus.reading import Corpus
from emofuse.corpus.shards import Record, split_into_shards, write_shard
from emofuse.digests import digest
from emofuse.errors import InputError
from emofuse.evaluation.folds import grouped_folds
from emofuse.recognition.vosk_folder import check_model

Plan = dict[str, Any]
READY_MODEL = "ready"


def make_plan(study: dict[str, Any], corpus: Corpus, folds: pd.DataFrame, shard_folder: Path) -> Plan:
    """Write the shards and return the plan. Nothing in it depends on the number of cores."""
    if corpus.audio.empty and not corpus.transcripts.text.any():
        raise InputError(f"{corpus.sources[0]}: the corpus has neither audio nor words.")
    shard_folder.mkdir(parents=True, exist_ok=True)

    def shards_of(audio: pd.DataFrame) -> list[str]:
        parts = split_into_shards(_records(audio), 60 * study["shard_minutes"])
        return [write_shard(part, shard_folder) for part in parts]

    shards = shards_of(corpus.audio)
    decoding: dict[str, dict[str, list[str]]] = {}
    for name, recogniser in study["recognisers"].items() if shards else ():
        if "train" not in recogniser:
            check_model(Path(recogniser["vosk"]))
            decoding[name] = {READY_MODEL: shards}
            continue
        decoding[name] = {}
        for training, unheard in _recogniser_folds(name, corpus, recogniser["folds"]):
            model = write_shard(_records(training), shard_folder, named_by=("id", "digest", "speaker", "text"))
            decoding[name].setdefault(model, []).extend(shards_of(unheard))
    band = study["acoustic"]["features"]["band"]
    narrowest = "wide" if corpus.audio.wideband.all() else "telephone"
    return {
        "shards": shards,
        "decoding": decoding,  # for each recogniser, the shards that each of its models decodes
        "band": narrowest if band == "narrowest" else band,
        "folds": list(folds.fold.unique()),
        "splits": ["dev", "test"] if corpus.labels.test.any() else ["dev"],
        "some_transcripts": bool(corpus.transcripts.text.any()),
        "all_transcripts": bool(corpus.labels.id.isin(corpus.transcripts.id).all() and corpus.transcripts.text.any()),
        "notes": _notes(study, corpus),
        "checksums": {
            "audio": digest(corpus.audio[["id", "digest"]].to_numpy().tolist()),
            "transcripts": digest(corpus.transcripts.to_numpy().tolist()),
            "labels": digest(corpus.labels.to_numpy().tolist()),
        },
    }


def _recogniser_folds(name: str, corpus: Corpus, count: int) -> list[tuple[pd.DataFrame, pd.DataFrame]]:
    """Pairs of what a model trains on and what it decodes. No model hears a test speaker."""
    audio = corpus.audio
    of_test_speaker = audio.speaker.isin(audio.speaker[audio.test]).to_numpy()
    fold = np.full(len(audio), -1)
    fold[~of_test_speaker] = grouped_folds(audio.speaker[~of_test_speaker].to_numpy(), count)
    spoken = corpus.transcripts[corpus.transcripts.text != ""]
    pairs = [
        (audio[~of_test_speaker & (fold != number)].merge(spoken, on="id"), audio[fold == number])
        for number in np.unique(fold)
    ]
    if any(training.empty for training, _ in pairs):
        raise InputError(
            f"The recogniser `{name}` is to be trained, which takes transcripts of several training speakers. "
            "Add them to the manifest's `transcript` column, or name a ready model with `vosk: FOLDER`."
        )
    return pairs


def _records(table: pd.DataFrame) -> list[Record]:
    table = table.astype({"channel": "Int64"})
    return table.astype(object).where(table.notna(), None).to_dict("records")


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
