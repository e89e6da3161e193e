"""What a study and its corpus were understood to be, in words."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from emofuse.corpus.plan import plan_study
from emofuse.errors import listing
from emofuse.locations import scratch_folder
from emofuse.study.stages import Stages


def describe_study(study: dict[str, Any]) -> str:
    """Make every check that a run makes before its long work, and write no result."""
    with TemporaryDirectory(dir=scratch_folder()) as scratch:
        for index in Path("results", study["name"], "corpus").glob("*-index.json"):  # what a run has read already
            shutil.copy(index, scratch)
        corpus, _, plan = plan_study(study, Path(scratch))
    stages = Stages(study, plan)
    audio = f"{corpus.audio.seconds.sum() / 3600:.2f} hours, {stages.plan['band']} band" if stages.acoustic else "none"
    lines = [
        f"Study:       {study['name']}",
        f"Corpus:      {corpus.sources[0]} ({corpus.layout})",
        *(f"{heading + ':':13}{remark}" for heading, remark in corpus.remarks),
        *(
            f"Not used:    {listing(table['dropped'])} of the features {name}, which count or describe the rows"
            for name, table in plan["tables"].items()
            if table["dropped"]
        ),
        f"Utterances:  {len(corpus.labels)} to score, {len(corpus.skipped)} skipped",
        f"Transcripts: {len(corpus.transcripts)}",
        f"Audio:       {audio}",
    ]
    for test, part in corpus.labels.groupby("test"):
        classes = ", ".join(f"{name} {count}" for name, count in part.label.value_counts().sort_index().items())
        speakers = sorted(part.speaker.unique())
        lines += [
            f"{'Test:' if test else 'Training:':13}{classes}",
            f"{'':13}{len(speakers)} speakers: {listing(speakers)}",
        ]
    running = {
        "acoustics": stages.acoustic,
        f"words ({listing(stages.sources)})": stages.sources,
        "fusion": stages.fusion,
    }
    lines += [
        f"Folds:       {len(stages.plan['folds']) - 1}, by {study['folds']['by']}",
        f"Stages:      {', '.join(name for name, runs in running.items() if runs)}",
        f"Final:       {stages.plan['final']}",
        *(f"Left out:    {reason}" for reason in stages.left_out()),
        *(f"Note:        {note}" for note in stages.plan["notes"]),
        *(f"Skipped:     {row.id}: {row.reason}" for row in corpus.skipped.head(10).itertuples()),
    ]
    return "\n".join(lines)
