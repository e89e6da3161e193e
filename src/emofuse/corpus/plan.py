"""The plan: what the workflow must know of a corpus to lay out its jobs."""

from pathlib import Path
from typing import Any

import pandas as pd

from emofuse.acoustic.features.catalogue import feature_groups
from emofuse.corpus.caveats import check_counts, check_speaker_sizes, notes_of, own_features
from emofuse.corpus.reading import Corpus, read_corpus
from emofuse.corpus.shards import ShardStore
from emofuse.digests import digest, folder_digest, model_files
from emofuse.errors import InputError, collecting, raise_problems, suggestion
from emofuse.evaluation.folds import assign_folds
from emofuse.neural import SPEECH_ENCODERS, locate_model
from emofuse.recognition.planning import plan_recogniser
from emofuse.recognition.vosk_folder import check_model
from emofuse.study.stages import Stages
from emofuse.study.systems import Systems

Plan = dict[str, Any]


def plan_study(study: dict[str, Any], folder: Path) -> tuple[Corpus, pd.DataFrame, Plan]:
    """The corpus, its folds and the plan, or else every problem that can be found. Shards go under `folder`.

    Nothing here depends on the number of cores.
    """
    problems: list[str] = []
    with collecting(problems):
        corpus = read_corpus(study, folder)
    for path in (Path(own.get("vosk", "")) for own in study["recognisers"].values()):
        if problems and path.is_absolute():
            with collecting(problems):
                check_model(path)
    raise_problems(problems)

    (folder / "shards").mkdir(parents=True, exist_ok=True)
    store, recognisers, pretrained = ShardStore(folder / "shards", 60 * study["shard_minutes"], corpus.passband), {}, {}
    with collecting(problems):
        folds = assign_folds(corpus.labels, corpus.details, study["folds"], study["seed"])
    for check in (check_counts, check_speaker_sizes):
        with collecting(problems):
            check(study, corpus)
    with collecting(problems):
        tables = own_features(study, corpus)
    for name, settings in study["recognisers"].items():
        if len(corpus.audio) or "hypotheses" in settings:
            with collecting(problems):
                recognisers[name] = plan_recogniser(name, study, corpus, store)
    for name in [*study["embeddings"] * bool(len(corpus.audio)), *filter(None, [study["words"].get("encoder")])]:
        with collecting(problems):
            is_speech = name in study["embeddings"]
            pretrained[name] = locate_model(name, SPEECH_ENCODERS if is_speech else None, with_modules=not is_speech)
    if corpus.audio.empty and not corpus.transcripts.text.any():
        problems.append(f"{corpus.sources[0]}: the corpus has neither audio nor words.")
    raise_problems(problems)

    plan = _corpus_facts(study, corpus, folds) | _models(study, recognisers, pretrained)
    plan |= {"tables": tables, "shards": store.shards(corpus.audio)}
    store.remove_others()
    ready = [*pretrained.values(), *(Path(own["folder"]) for own in recognisers.values() if own["folder"])]
    plan["sizes"] = {
        "utterances": len(corpus.labels),
        "training_utterances": int((~corpus.labels.test).sum()),
        "classes": corpus.labels.label.nunique(),
        "features": len(feature_groups()) + sum(table["count"] for table in tables.values()),
        "model_bytes": max((sum(file.stat().st_size for file in model_files(each)) for each in ready), default=0),
        "seconds": store.seconds,
    }
    plan["notes"] = notes_of(study, corpus, folds) + [note for own in recognisers.values() for note in own["notes"]]
    plan["checksums"] |= {f"recogniser {name}": own["final"] for name, own in recognisers.items()}
    return corpus, folds, plan | {"final": Systems(Stages(study, plan)).final}


def _corpus_facts(study: dict[str, Any], corpus: Corpus, folds: pd.DataFrame) -> Plan:
    band, wideband = study["acoustic"]["features"]["band"], not corpus.scored_audio.telephone.any()
    spoken = bool(corpus.transcripts.text.any())
    tables = {
        "audio": corpus.audio[["id", "digest"]],
        "transcripts": corpus.transcripts[["id", "written"]],
        "labels": corpus.labels,
    }
    return {
        "wideband": wideband,
        "band": band if band != "narrowest" else "wide" if wideband else "telephone",
        "passband": vars(corpus.passband),
        "text": vars(corpus.spelling),
        "longest_seconds": float(max(corpus.scored_audio.seconds, default=0)),
        "target": _target(study, corpus.labels),
        "folds": list(folds.fold.unique()),
        "splits": ["dev", "test"] if corpus.labels.test.any() else ["dev"],
        "some_transcripts": spoken,
        "all_transcripts": spoken and bool(corpus.labels.id.isin(corpus.transcripts.id).all()),
        "checksums": {name: digest(table.to_numpy().tolist()) for name, table in tables.items()},
    }


def _models(study: dict[str, Any], recognisers: dict[str, Plan], pretrained: dict[str, Path]) -> Plan:
    """`sources` are the files beside the corpus whose change must make a new plan."""
    tables = study["acoustic"]["tables"]
    sources = [*tables.values(), *(str(file) for folder in pretrained.values() for file in model_files(folder))]
    return {
        "recognisers": recognisers,
        "pretrained": {name: {"folder": str(path), "digest": folder_digest(path)} for name, path in pretrained.items()},
        "sources": sources + [path for own in recognisers.values() for path in own.pop("sources")],
    }


def _target(study: dict[str, Any], labels: pd.DataFrame) -> str:
    rarest_first = labels.label[~labels.test].value_counts().sort_index().sort_values(kind="stable").index
    classes = {name.casefold(): name for name in rarest_first}
    if "target" not in study:
        return next((classes[name] for name in ("neg", "anger", "angry") if name in classes), rarest_first[0])
    if study["target"].casefold() not in classes:
        raise InputError(f"`target`: there is no class '{study['target']}'. {suggestion(study['target'], classes)}")
    return classes[study["target"].casefold()]
