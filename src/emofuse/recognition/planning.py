"""Which model decodes which shard. A recogniser that cannot work is refused here, before any long job."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from emofuse.corpus.reading import Corpus
from emofuse.corpus.shards import Record, ShardStore, clip_of
from emofuse.digests import digest, file_digest, folder_digest, model_files
from emofuse.errors import InputError, listing
from emofuse.evaluation.folds import grouped_folds
from emofuse.neural import locate_model
from emofuse.recognition.imported import read_imported
from emofuse.recognition.resources import read_background, read_background_text, read_lexicon
from emofuse.recognition.stock_models import stock_model
from emofuse.recognition.vosk_folder import check_model
from emofuse.recognition.vosk_probe import unknown_words

NOTED_UNKNOWN_PERCENT = 20


def plan_recogniser(name: str, study: dict[str, Any], corpus: Corpus, store: ShardStore) -> dict[str, Any]:
    """The recogniser's part of the plan.

    `models` gives the shards that each model decodes, and `final` the model for new audio. A model's name
    is a digest of its files or of what it is trained on. `sources` are the files that this depends on.
    """
    settings = study["recognisers"][name]
    plan: dict[str, Any]
    common: dict[str, Any] = {"confidences": True, "folder": None, "notes": [], "sources": []}
    if "train" in settings:
        return common | _plan_training(name, settings, corpus, store)
    if "hypotheses" in settings:
        path = Path(settings["hypotheses"])
        clips = [clip_of(record) for record in store.records(corpus.audio)]
        found, outside = read_imported(settings, list(corpus.labels.id), list(corpus.skipped.id), clips)
        weighted = any(confidence != 1 for hypothesis in found for confidence in hypothesis.confidences)
        return common | {
            "kind": "imported",
            "models": {},
            "final": file_digest(path),
            "notes": [f"{outside:,} words of the recogniser {name} lie in no utterance, and do not count."]
            * bool(outside),
            "confidences": weighted,
            "sources": [str(path)],
        }
    if "whisper" in settings:
        folder, plan = locate_model(settings["whisper"], ("whisper",)), {"kind": "whisper"}
    else:
        is_folder = Path(settings.get("vosk", "")).is_absolute()
        folder = Path(settings["vosk"]) if is_folder else stock_model(settings, study["vosk_catalogue"])
        check_model(folder)
        plan = {"kind": "vosk", "notes": _check_vocabulary(name, settings, folder, corpus, study["accuracy_unit"])}
    model = folder_digest(folder)
    sources = [str(path) for path in [folder, *model_files(folder)]]
    return (
        common
        | plan
        | {"models": {model: store.shards(corpus.audio)}, "final": model, "folder": str(folder), "sources": sources}
    )


def _check_vocabulary(name: str, settings: dict[str, Any], folder: Path, corpus: Corpus, unit: str) -> list[str]:
    # A model has its words with the letter forms that its makers used, which may be either.
    as_written = corpus.transcripts.written.map(replace(corpus.spelling, letter_forms=False).normalise)
    texts = (" ".join(each) for each in (corpus.transcripts.text, as_written))
    forms = [Counter(text.split() if unit == "word" else text.replace(" ", "")) for text in texts]
    unknown = unknown_words(folder, {word for counts in forms for word in counts})
    counts = min(forms, key=lambda counts: sum(counts[word] for word in unknown))
    percent = 100 * sum(counts[word] for word in unknown) / max(counts.total(), 1)
    share = f"{percent:.0f}% of the reference {unit}s are outside the vocabulary of the recogniser {name}"
    if percent > settings["most_unknown_percent"]:
        commonest = listing((word for word, _ in counts.most_common() if word in unknown), 5)
        raise InputError(
            f"{folder}: {share}: {commonest}. Is it for another language? If not, raise its `most_unknown_percent`."
        )
    return [f"{share}."] * (percent > NOTED_UNKNOWN_PERCENT)


def _plan_training(name: str, settings: dict[str, Any], corpus: Corpus, store: ShardStore) -> dict[str, Any]:
    """No model hears a test speaker, and none decodes a speaker whom it has heard."""
    audio = corpus.audio
    of_test_speaker = audio.speaker.isin(audio.speaker[audio.test]).to_numpy()
    fold = np.full(len(audio), -1)
    fold[~of_test_speaker] = grouped_folds(audio.speaker[~of_test_speaker].to_numpy(), settings["folds"])
    spoken = corpus.transcripts.loc[corpus.transcripts.text != "", ["id", "text"]]
    reading = corpus.spelling, settings.get("encoding")
    lexicon = read_lexicon(Path(settings["lexicon"]), *reading) if "lexicon" in settings else None
    texts = read_background_text(Path(settings["background_text"]), *reading) if "background_text" in settings else []
    sources = [settings[key] for key in ("lexicon", "background", "background_text") if key in settings]
    method = {"kind": settings["train"], "normalised": settings["train"] == "gmm" and settings["adaptation"] != "none"}
    method["lexicon"] = store.put(lexicon, lexicon) if lexicon else None
    background = None
    if "background" in settings:
        table = read_background(Path(settings["background"]), *reading, audio, store.index_cache(f"background-{name}"))
        _check_pronounced(settings, lexicon, table)
        background = _training_set(store, store.records(table), method | {"background": None, "texts": None})
        texts, sources = [*texts, *table.text], [*sources, *table.path.unique()]
    method |= {"background": background, "texts": store.put(texts, texts) if texts else None}
    method["background_weight"] = settings["background_weight"] if texts else None

    models: dict[str, list[str]] = {}
    # Clusters are found within a shard, so shards that were cut by speaker would give the speakers away.
    known = settings["speakers"] == "known"
    for number in sorted({-1, *fold}, reverse=True):  # the last learns from every training speaker
        training = audio[~of_test_speaker & (fold != number)].merge(spoken, on="id")
        if training.empty:
            raise InputError(
                f"The recogniser `{name}` is to be trained, which takes transcripts of several training speakers. "
                "Add them to the manifest's `transcript` column, or name a ready model with `vosk: FOLDER`."
            )
        _check_pronounced(settings, lexicon, training)
        model = _training_set(store, store.records(training), method)
        models.setdefault(model, []).extend(
            store.shards(audio[fold == number], ("speaker",) if known else (), by_speaker=known)
        )
    return {"kind": settings["train"], "models": models, "final": model, "background": background, "sources": sources}


def _training_set(store: ShardStore, utterances: list[Record], method: dict[str, Any]) -> str:
    learnt = [[utterance[key] for key in ("id", "speaker", "digest", "passband", "text")] for utterance in utterances]
    return store.put(method | {"utterances": utterances}, [digest(learnt), method], utterances)


def _check_pronounced(settings: dict[str, Any], lexicon: dict[str, Any] | None, utterances: pd.DataFrame) -> None:
    if lexicon is not None and (missing := sorted(set(" ".join(utterances.text).split()) - set(lexicon))):
        raise InputError(
            f"{settings['lexicon']}: {len(missing)} words of the transcripts have no pronunciation: {listing(missing)}."
        )
