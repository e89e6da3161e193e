"""What a study and its corpus were understood to be, in words."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from emofuse.planning.building import plan_study
from emofuse.planning.plan import Plan
from emofuse.runtime.errors import listing
from emofuse.runtime.locations import scratch_folder
from emofuse.study.settings import Study


def describe_study(study: Study) -> str:
    """Make every check that a run makes before its long work, and write no result."""
    with TemporaryDirectory(dir=scratch_folder()) as scratch:
        for index in Path("results", study.name, "corpus").glob("*-index.json"):  # what a run has read already
            shutil.copy(index, scratch)
        corpus, _, corpus_plan = plan_study(study, Path(scratch))
    plan = Plan(study, corpus_plan)
    hours = f"{corpus.audio.seconds.sum() / 3600:.2f} hours, {plan.facts.band} band"
    lines = [
        ("Study", study.name),
        ("Corpus", f"{corpus.sources[0]} ({corpus.layout})"),
        *corpus.remarks,
        *(("Not used", each.unused_input) for each in plan.extractors.values() if each.unused_input),
        ("Utterances", f"{len(corpus.labels)} to score, {len(corpus.skipped)} skipped"),
        ("Transcripts", len(corpus.transcripts)),
        ("Audio", hours if plan.has_audio else "none"),
    ]
    for test, part in corpus.labels.groupby("test"):
        classes = ", ".join(f"{name} {count}" for name, count in part.label.value_counts().sort_index().items())
        speakers = sorted(part.speaker.unique())
        lines += [("Test" if test else "Training", classes), ("", f"{len(speakers)} speakers: {listing(speakers)}")]
    stages = {"acoustics": plan.has_audio, f"words ({listing(plan.sources)})": plan.sources, "fusion": plan.has_fusion}
    lines += [
        ("Folds", f"{len(plan.facts.folds) - 1}, by {study.folds.by}"),
        ("Stages", ", ".join(name for name, runs in stages.items() if runs)),
        *(("Beams", f"a pilot will choose those of {name}") for name in plan.piloted),
        *(("Fusion", f"{name}, of {listing(fused.parts)}") for name, fused in plan.lineup.fusions.items()),
        ("Final", plan.lineup.final),
        *(("Note", remark) for remark in plan.lineup.remarks),
        *(("Left out", reason) for reason in plan.left_out()),
        *(("Note", note) for note in plan.corpus.notes),
        *(("Skipped", f"{row.id}: {row.reason}") for row in corpus.skipped.head(10).itertuples()),
    ]
    return "\n".join(f"{heading and heading + ':':13}{text}" for heading, text in lines)
