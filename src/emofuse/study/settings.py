"""The study file as typed settings. The schema has every default, and says what each key means."""

from dataclasses import dataclass
from typing import Any

from emofuse.text.spelling import Spelling

# The keys of one kind of recogniser or system, which that kind gives its own type.
Section = dict[str, Any]


@dataclass(frozen=True)
class Download:
    url: str
    checksum: str
    folder: str


@dataclass(frozen=True)
class CorpusSettings:
    columns: dict[str, str]
    classes: dict[str, list[str]]
    ignore: list[str]
    accept_confound: bool
    skip_unreadable: bool
    synthetic: bool
    path: str | None = None
    download: Download | None = None
    labels: str | None = None
    transcripts: str | None = None
    encoding: str | None = None


@dataclass(frozen=True, kw_only=True)
class TrainingCorpus(CorpusSettings):
    test_speakers: list[str]
    accept_shared_speakers: bool
    expected_counts: dict[str, dict[str, int]]


@dataclass(frozen=True, kw_only=True)
class HeldOutCorpus(CorpusSettings):
    namesakes: bool


@dataclass(frozen=True)
class FoldSettings:
    count: int
    inner: int
    by: str


@dataclass(frozen=True)
class AugmentationSettings:
    copies: int
    noise: str | None = None


@dataclass(frozen=True)
class FeatureSettings:
    pitch_floor: float
    pitch_ceiling: float
    formant_ceiling: int
    band: str


@dataclass(frozen=True)
class SvmGrid:
    feature_counts: list[int]
    kernel: str
    costs: list[float]
    gammas: list[float]
    degrees: list[int]
    balancing: str


@dataclass(frozen=True)
class AcousticSettings:
    features: FeatureSettings
    tables: dict[str, str]
    grid: SvmGrid
    experiments: bool


@dataclass(frozen=True)
class WordSettings:
    classifiers: list[str]
    own: dict[str, Section]  # by the kind of classifier
    pooling: str
    encoder: str | None = None
    prefix: str | None = None


@dataclass(frozen=True)
class SimulationSettings:
    when: str
    accuracies: list[float]
    deletions: float
    insertions: float


@dataclass(frozen=True)
class PublishedScore:
    system: str
    split: str
    uar: float
    war: float
    source: str
    remark: str = ""


@dataclass(frozen=True)
class Study:
    document: Section  # all of it as the user would write it, with every default filled in
    name: str
    seed: int
    corpus: TrainingCorpus
    folds: FoldSettings
    recognisers: dict[str, Section]  # each with its `kind`
    beams: list[float]  # for where no pilot chooses them
    chooses_beams: bool
    vosk_catalogue: str
    accuracy_unit: str
    text: Spelling
    shard_minutes: float
    levels: str
    augmentation: AugmentationSettings
    robustness: bool
    gpu: bool
    acoustic: AcousticSettings
    embeddings: list[str]
    systems: dict[str, Section]
    speaker_normalisation: bool
    words: WordSettings
    simulation: SimulationSettings
    margin: float
    final: str
    published: tuple[PublishedScore, ...]
    test_corpus: HeldOutCorpus | None = None
    language: str | None = None
    kaldi: str | None = None
    target: str | None = None

    @property
    def corpora(self) -> dict[str, CorpusSettings]:
        """By their keys in the study file."""
        return {"corpus": self.corpus} | ({"test_corpus": self.test_corpus} if self.test_corpus else {})
