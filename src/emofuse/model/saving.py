"""Saving a study's final system: the fold `all`, fitted again with what that fold chose."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from emofuse.acoustic.experiments import recipe_of
from emofuse.acoustic.features.catalogue import GROUPS
from emofuse.acoustic.search import FoldSearch, fixed_features
from emofuse.acoustic.store import read_groups
from emofuse.digests import folder_digest
from emofuse.embeddings.probe import fit_probe
from emofuse.embeddings.store import embeddings_of, read_embeddings
from emofuse.evaluation.calibration import ChanceOfBeingRight, Detector
from emofuse.evaluation.design import Design
from emofuse.evaluation.folds import FINAL_FOLD
from emofuse.evaluation.normalisation import normalised_by_speaker
from emofuse.evaluation.scores import SystemScores
from emofuse.fusion.systems import method_of
from emofuse.linguistic.classifiers import ngram_classifier
from emofuse.linguistic.ngrams import Vocabulary
from emofuse.linguistic.sentence_classifier import cached_sentence_classifier
from emofuse.linguistic.sources import read_tokens
from emofuse.model.format import RECOGNISER_FOLDER, write_model
from emofuse.model.pretrained import carry, carry_or_name
from emofuse.study.stages import encoder_settings
from emofuse.study.systems import NORMALISED, Systems


@dataclass(frozen=True)
class Saver:
    """`files` holds the cached inputs: features, embeddings, words, sentences, recogniser and choices."""

    systems: Systems
    design: Design
    files: dict[str, Sequence[str]]
    folder: Path

    def save(self, scores: dict[str, SystemScores]) -> None:
        stages, names = self.systems.stages, self.systems.final_parts
        labels, final = self.design.labels[self.design.folds[FINAL_FOLD].training], scores["final"][FINAL_FOLD].inner
        self.folder.mkdir(exist_ok=True)
        fusion = None
        if len(names) > 1:
            fitted = method_of(self.systems.final).fit([scores[name][FINAL_FOLD].inner for name in names], labels)
            fusion = {"method": "rank" if self.systems.final == "fusion" else "stacked", "fitted": asdict(fitted)}
        content = {
            "system": self.systems.final,
            "classes": self.design.classes,
            "notes": stages.plan["notes"],
            "wideband": stages.plan["wideband"] and stages.plan["band"] == "wide",
            "passband": stages.plan["passband"],
            "text": stages.plan["text"],
            "longest_seconds": stages.plan["longest_seconds"],
            "speaker_normalised": self.systems.final.endswith(NORMALISED),
            "parts": [self._part(name) for name in names],
            "recogniser": self._recogniser() if "words" in names else None,
            "fusion": fusion,
            "confidence": asdict(ChanceOfBeingRight.fit(final, labels)),
            "detector": asdict(Detector.fit(final, labels, self.design.classes.index(stages.plan["target"]))),
        }
        write_model(self.folder, content)

    def _part(self, name: str) -> dict[str, Any]:
        if name == "words":
            return {"kind": "words"} | self._words()
        if name.startswith("acoustic"):
            return {"kind": "acoustic"} | self._acoustic(name)
        return {"kind": "embedding"} | self._embedding(name)

    def _acoustic(self, name: str) -> dict[str, Any]:
        study, design, choice = self.systems.stages.study, self.design, self._choice(name)
        table = read_groups(self.files["features"], design.ids)
        groups, features = table.columns.get_level_values(0).to_numpy(), self._as_fitted(name, table.to_numpy())
        search = FoldSearch(
            fixed_features(features), groups, design, design.folds[FINAL_FOLD], study["acoustic"], study["seed"]
        )
        recipe = recipe_of(choice, study["acoustic"])
        split, columns, machines = search.outer, search.outer.columns(recipe.selection), search.machines(recipe)
        support = machines.weights[0].any(axis=1)
        return {
            "settings": study["acoustic"]["features"] | {"band": self.systems.stages.plan["band"]},
            "features": list(table.columns.get_level_values(1)[columns]),
            "own": [group not in GROUPS for group in groups[columns]],
            **{key: getattr(split.preparation, key)[columns] for key in ("medians", "means", "spreads")},
            "kernel": asdict(recipe.setting.kernel),
            "points": machines.points[support],
            "weights": machines.weights[0, support],
            "intercepts": machines.intercepts[0],
            "calibration": asdict(search.calibration(recipe)),
        }

    def _embedding(self, name: str) -> dict[str, Any]:
        plan, given = self.systems.stages.plan, self.systems.embeddings[name.removesuffix(NORMALISED)]
        shards = [
            path for path in self.files["embeddings"] if Path(path).parent.name == plan["pretrained"][given]["digest"]
        ]
        embeddings = self._as_fitted(name, embeddings_of(self.design.ids, *read_embeddings(shards)))
        probe, _ = fit_probe(embeddings, self.design, self.design.folds[FINAL_FOLD])
        return {"encoder": self._pretrained(given, name), "band": plan["band"], "probe": asdict(probe)}

    def _words(self) -> dict[str, Any]:
        settings, design, name = self.systems.stages.study["words"], self.design, self._choice("words").classifier
        rows = design.folds[FINAL_FOLD].training
        tokens, labels = read_tokens(design, self.files["words"][0]).of_rows(rows), design.labels[rows]
        if name == "encoder":
            sentences = cached_sentence_classifier(self.files["sentences"])
            linear = sentences.fit(sentences.vectorise([tokens])[0], labels, len(design.classes))
            return {
                "classifier": name,
                "encoder": self._pretrained(settings["encoder"], "sentence-encoder"),
                "encoding": encoder_settings(settings),
                "model": asdict(linear),
            }
        classifier = ngram_classifier(name, settings)
        vocabulary = Vocabulary.of(tokens, classifier.order)
        model = classifier.fit(vocabulary.counts(tokens, classifier.confidence_weighted), labels, len(design.classes))
        return {
            "classifier": name,
            "confidence_weighted": classifier.confidence_weighted,
            "words": list(vocabulary.words),
            "longer": [keys.to_numpy() for keys in vocabulary.longer],
            "model": vars(model),
        }

    def _recogniser(self) -> dict[str, Any] | None:
        stages = self.systems.stages
        name = stages.real_sources[0]
        if stages.kind(name) not in ("vosk", "gmm", "whisper"):
            return None
        settings, kind = stages.study["recognisers"][name], stages.kind(name)
        source = Path(stages.plan["recognisers"][name]["folder"] or self.files["recogniser"][0])
        if kind == "whisper":
            model = carry_or_name(settings["whisper"], source, self.folder, RECOGNISER_FOLDER)
            return {"kind": kind, "model": model, "language": settings.get("language", stages.study.get("language"))}
        if "train" in settings or Path(settings.get("vosk", "")).is_absolute():
            model = carry(source, self.folder, RECOGNISER_FOLDER)
        else:
            model = {"stock": source.name, "catalogue": stages.study["vosk_catalogue"], "digest": folder_digest(source)}
        stored = {"kind": kind, "model": model, "beam": stages.beams(name)[-1]}
        if kind == "gmm":
            facts = self.folder / RECOGNISER_FOLDER / "gmm.json"
            facts.write_text(json.dumps(json.loads(facts.read_bytes()) | {"adaptation": settings["adaptation"]}))
            stored["weights"] = {key: settings[key] for key in ("lm_weight", "insertion_penalty")}
        return stored

    def _pretrained(self, given: str, name: str) -> dict[str, Any]:
        return carry_or_name(given, Path(self.systems.stages.plan["pretrained"][given]["folder"]), self.folder, name)

    def _as_fitted(self, name: str, features: np.ndarray) -> np.ndarray:
        return normalised_by_speaker(features, self.design.speakers) if name.endswith(NORMALISED) else features

    def _choice(self, name: str) -> pd.Series:
        return pd.read_parquet(self.files["choices"][0]).set_index(["system", "fold"]).loc[name, FINAL_FOLD]
