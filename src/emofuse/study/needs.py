"""How much memory and time each rule's jobs ask for, from the size of what they work on."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from emofuse.study.stages import Stages

# The formulas give what jobs took on one core of a recent server. A cluster's nodes may be slower and busier.
MEMORY_MARGIN, TIME_MARGIN = 1.3, 4
START_MEGABYTES, START_MINUTES = 400, 10  # on a cluster, Snakemake runs twice around each job
TRIVIAL = (300, 0.1)


@dataclass(frozen=True)
class Size:
    hours: float  # of the job's own audio
    rows: float  # thousands of utterances in the corpus
    scores: float  # millions of numbers in one system's scores: utterances by folds by classes
    folds: int  # in the job
    beams: int
    sources: int
    features: float  # thousands, with the user's own
    grid: float  # the acoustic search against the default one
    model: float  # MB of the largest ready or pretrained model


def _svm(size: Size, searches: float) -> tuple[float, float]:
    kernel = 15 * min(size.rows, 10) ** 2
    return 500 + kernel + 26 * size.rows * size.features, size.folds * searches * (0.1 + 0.03 * size.rows)


def _tables(size: Size) -> tuple[float, float]:
    return 400 + 1500 * size.scores, 0.2 + size.scores


def _sweep_tables(size: Size) -> tuple[float, float]:
    return 300 + size.rows * size.beams * size.sources, 0.01 * size.rows * size.beams


def _neural(size: Size, minutes_per_megabyte: float) -> tuple[float, float]:
    return 1500 + 3 * size.model, 0.5 + minutes_per_megabyte * size.model


# MB and minutes.
NEEDS: dict[str, Callable[[Size], tuple[float, float]]] = {
    "train_vosk": lambda size: (600 + 400 * size.hours, 2 + 15 * size.hours),
    "train_gmm": lambda size: (400 + 60 * size.hours, 1 + 2 * size.hours),
    "decode_vosk": lambda size: (600 + 3 * size.model, 1 + 30 * size.hours),
    "decode_lattices": lambda size: (800, 10 * size.hours),
    "read_lattices": lambda size: (300 + 3 * size.rows, 0.05 * size.rows),
    "decode_whisper": lambda size: _neural(size, 0.1 * size.hours),
    "embed_speech": lambda size: _neural(size, 0.02 * size.hours),
    "embed_sentences": lambda size: _neural(size, 0.002 * size.rows),
    "extract_features": lambda size: (700, 0.5 + 0.5 * size.hours),
    "gather_features": lambda size: (200 + 15 * size.rows * size.features, 0.005 * size.rows),
    "import_features": lambda size: (300 + 100 * size.rows * size.features, 0.02 * size.rows * size.features),
    "fit_acoustic": lambda size: _svm(size, size.grid),
    "fit_normalised_acoustic": lambda size: _svm(size, size.grid),
    "fuse_early": lambda size: _svm(size, 1),
    "save_model": lambda size: (_svm(size, 1)[0] + size.rows * size.model, _svm(size, 1)[1]),
    "fit_probes": lambda size: (1500 + size.rows * size.model / 3, 20 * size.scores * (1 + size.model / 100)),
    "classify_words": lambda size: (400 + 100 * size.scores * (size.beams + 7), 2 * size.scores * size.beams),
    "compare_fusions": lambda size: (400 + 100 * size.scores * (size.beams + 7), size.scores * (size.beams + 7)),
    "tabulate_words": _sweep_tables,
    "tabulate_differences": _sweep_tables,
    **dict.fromkeys(("fuse", "tabulate_systems", "tabulate_acoustic", "study_salience"), _tables),
    **dict.fromkeys(
        ("score_words", "score_language_models", "simulate_errors", "gather_hypotheses", "import_hypotheses"),
        lambda size: (300 + 5 * size.rows, 0.02 * size.rows),
    ),
    **dict.fromkeys(("draw_figure", "publish"), lambda size: (300 + 3 * size.rows, 0.1 + 0.002 * size.rows)),
    **dict.fromkeys(("tabulate_ranking", "tabulate_fusion", "tabulate_cost", "export_recogniser"), lambda _: TRIVIAL),
}
# These run before there is a plan, or without one.
UNPLANNED_NEEDS = {
    "read_corpus": (2000, 30),
    "install_kaldi": (500, 5),
    "speak_lines": (1000, 5),
    "assemble_demo": TRIVIAL,
    "train_demo_model": (800, 5),
    "rebuild_demo": TRIVIAL,
}


def request(
    rule: str, wildcards: Mapping[str, str], attempt: int, stages: Callable[[], Stages | None]
) -> tuple[int, int]:
    """MB and minutes. Each retry doubles both."""
    known = None if rule in UNPLANNED_NEEDS else stages()
    megabytes, minutes = NEEDS[rule](_size(known, wildcards)) if known else UNPLANNED_NEEDS.get(rule, TRIVIAL)
    factor = 2 ** (attempt - 1)
    megabytes, minutes = START_MEGABYTES + megabytes * MEMORY_MARGIN, START_MINUTES + minutes * TIME_MARGIN
    return math.ceil(megabytes) * factor, math.ceil(minutes) * factor


def _size(stages: Stages, wildcards: Mapping[str, str]) -> Size:
    sizes, acoustic = stages.plan["sizes"], stages.study["acoustic"]
    settings = len(acoustic["feature_counts"]) + len(acoustic["costs"]) * len(acoustic["gammas"])
    return Size(
        hours=sizes["seconds"].get(wildcards.get("shard", wildcards.get("model")), 0) / 3600,
        rows=sizes["utterances"] / 1e3,
        scores=sizes["utterances"] * len(stages.plan["folds"]) * sizes["classes"] / 1e6,
        folds=len(stages.fold_batches.get(wildcards.get("folds", ""), ["all"])),
        beams=max(map(len, map(stages.beams, stages.sources)), default=1),
        sources=len(stages.sources),
        features=sizes["features"] / 1e3,
        grid=settings / 16 * (4 if acoustic["experiments"] else 1) * (sizes["classes"] - 1),
        model=sizes["model_bytes"] / 1e6,
    )
