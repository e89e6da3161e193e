"""Which stages a study runs on its corpus, and why the others are left out."""

import math
import re
from dataclasses import dataclass
from typing import Any

REFERENCE, SIMULATED = "reference", "simulated"
NO_BEAM = math.inf  # the references, and any recogniser that has no beam
CHOSEN = "chosen"  # the word classifier that each fold chose on its inner folds
ROWS_PER_JOB = 8_000  # over all of a job's folds; with fewer, starting it takes as long as its work


@dataclass(frozen=True)
class Stages:
    study: dict[str, Any]
    plan: dict[str, Any]

    @property
    def acoustic(self) -> bool:
        return bool(self.plan["shards"])

    @property
    def fold_batches(self) -> dict[str, list[str]]:
        """The folds of each acoustic job, under a name such as `1-4`. A small corpus gets several to a job."""
        rows = ROWS_PER_JOB // (4 if self.study["acoustic"]["experiments"] else 1)
        folds, size = self.plan["folds"] * self.acoustic, max(rows // self.plan["sizes"]["training_utterances"], 1)
        batches = [folds[first : first + size] for first in range(0, len(folds), size)]
        return {"-".join(dict.fromkeys([batch[0], batch[-1]])): batch for batch in batches}

    @property
    def recognisers(self) -> list[str]:
        return list(self.plan["recognisers"])

    @property
    def sources(self) -> list[str]:
        """Where words come from: the recognisers, then simulated errors, then the transcripts."""
        if not self.plan["all_transcripts"]:
            return self.recognisers
        when = self.study["simulation"]["when"]
        simulated = when == "always" or (when == "text-only" and not self.acoustic)
        return [*self.recognisers, *[SIMULATED] * simulated, REFERENCE]

    @property
    def swept(self) -> list[str]:
        return [source for source in self.sources if source != REFERENCE]

    @property
    def real_sources(self) -> list[str]:
        """The first of these feeds the `words` system."""
        return [source for source in self.sources if source != SIMULATED]

    @property
    def scored(self) -> list[str]:
        """The sources whose word errors can be counted."""
        return self.swept if self.plan["some_transcripts"] else []

    @property
    def decodings(self) -> list[tuple[str, float]]:
        return [(name, beam) for name in self.recognisers if self.kind(name) != "imported" for beam in self.beams(name)]

    @property
    def fusion(self) -> bool:
        return self.acoustic and bool(self.sources)

    @property
    def early_fusion_sources(self) -> list[str]:
        return self.real_sources if self.fusion and self.study["acoustic"]["experiments"] else []

    def kind(self, source: str) -> str:
        """For a recogniser: vosk, gmm, whisper or imported."""
        return self.plan["recognisers"][source]["kind"] if source in self.recognisers else source

    @property
    def trained(self) -> list[str]:
        return [name for name in self.recognisers if "train" in self.study["recognisers"][name]]

    @property
    def exported(self) -> list[str]:
        return [name for name in self.trained if self.kind(name) == "vosk"]

    @property
    def trained_models(self) -> list[tuple[str, str, list[str]]]:
        """Each trained recogniser's models, with the shards that they decode."""
        models = {name: self.plan["recognisers"][name]["models"] for name in self.trained}
        return [(name, model, shards) for name in models for model, shards in models[name].items() if shards]

    def beams(self, source: str) -> list[float]:
        """For simulated errors, the word accuracies that they aim at stand in for beams."""
        if source == SIMULATED:
            return sorted(set(self.study["simulation"]["accuracies"]))
        return self.study["beams"] if self.kind(source) in ("vosk", "gmm") else [NO_BEAM]

    def classifiers(self, source: str) -> list[str]:
        """Where every confidence is 1, a confidence-weighted classifier gives way to its plain form."""
        names = self.study["words"]["classifiers"] + ["encoder"] * ("encoder" in self.study["words"])
        if source in (REFERENCE, SIMULATED) or not self.plan["recognisers"][source]["confidences"]:
            return list(dict.fromkeys(name.removesuffix("-confidence") for name in names))
        return names

    def left_out(self) -> list[str]:
        some, every = self.plan["some_transcripts"], self.plan["all_transcripts"]
        reasons = {
            "Acoustics, decoding and fusion: the corpus has no audio.": not self.acoustic,
            "Recognition and the beam sweep: the study names no recogniser.": self.acoustic and not self.recognisers,
            "Words and fusion: there is no recogniser, and not every utterance has a transcript.": not self.sources,
            "Word accuracy: there are no transcripts, so the sweep is drawn against the beam.": self.recognisers
            and not some,
            "Training and testing on references: not every utterance has a transcript.": self.recognisers and not every,
            "The acoustic experiments: `acoustic.experiments` is off.": self.acoustic
            and not self.study["acoustic"]["experiments"],
        }
        return [reason for reason, applies in reasons.items() if applies]


def planning_settings(study: dict[str, Any]) -> dict[str, Any]:
    """The part of a study that its plan depends on."""
    keys = "corpus test_corpus folds seed recognisers vosk_catalogue accuracy_unit shard_minutes embeddings"
    keys += " speaker_normalisation final target text"
    nested = {"acoustic": ("features", "tables"), "words": ("encoder",), "simulation": ("when",)}
    return {key: study[key] for key in keys.split() if key in study} | {
        section: {key: study[section][key] for key in inner if key in study[section]}
        for section, inner in nested.items()
    }


def encoder_settings(words: dict[str, Any]) -> dict[str, Any]:
    """The pooling and prefix, from a study's `words` section. The E5 models state theirs only in their README."""
    is_e5 = re.search(r"(^|/|multilingual-)e5-(small|base|large)(?!-instruct)", words.get("encoder", ""))
    prefix = words.get("prefix", "query:" if is_e5 else None)
    return {"pooling": words["pooling"], "prefix": prefix and f"{prefix} "}
