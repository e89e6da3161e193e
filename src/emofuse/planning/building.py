"""Making the plan. Nothing in it depends on the number of cores."""

from pathlib import Path

import pandas as pd

from emofuse.audio.front_end import FrontEnd
from emofuse.corpus.context import PlanningContext
from emofuse.corpus.reading import Corpus, read_corpus
from emofuse.corpus.shards import ShardStore
from emofuse.evaluation.folds import assign_folds
from emofuse.planning.caveats import check_counts, check_speaker_sizes, notes_of
from emofuse.planning.corpus_plan import CorpusFacts, CorpusPlan
from emofuse.planning.degraded import plan_copies, plan_robustness
from emofuse.planning.lineup import plan_lineup
from emofuse.planning.pilots import plan_pilot
from emofuse.planning.voice import plan_voice_systems
from emofuse.recognisers.base import Recogniser, RecogniserPlan
from emofuse.recognisers.simulated import Simulated
from emofuse.runtime.digests import digest
from emofuse.runtime.errors import InputError, collecting, raise_problems, suggestion
from emofuse.runtime.plain import from_plain
from emofuse.study.names import SIMULATED
from emofuse.study.settings import Study
from emofuse.systems.words.sentences import SentenceEmbedding


def plan_study(study: Study, folder: Path) -> tuple[Corpus, pd.DataFrame, CorpusPlan]:
    """The corpus, its folds and the plan, or else every problem that can be found. Shards go under `folder`."""
    problems: list[str] = []
    named = from_plain(study.recognisers, dict[str, Recogniser])
    with collecting(problems):
        corpus = read_corpus(study, folder)
    for recogniser in named.values() if problems else ():
        with collecting(problems):
            recogniser.check()
    raise_problems(problems)

    (folder / "shards").mkdir(parents=True, exist_ok=True)
    front_end = FrontEnd(corpus.passband, normalises=study.levels == "normalised")
    store = ShardStore(folder / "shards", 60 * study.shard_minutes, front_end)
    for check in (check_counts, check_speaker_sizes):
        with collecting(problems):
            check(study, corpus)
    if corpus.audio.empty and not corpus.transcripts.text.any():
        problems.append(f"{corpus.sources[0]}: the corpus has neither audio nor words.")
    folds = pd.DataFrame()
    with collecting(problems):
        folds = assign_folds(corpus.labels, corpus.details, study.folds, study.seed)
    context, sentences = PlanningContext(study, corpus, folds, store, folder.with_name("models")), None
    recognisers, voice = _recognisers(named, context, problems), plan_voice_systems(context, problems)
    with collecting(problems):
        if study.words.encoder:
            sentences = SentenceEmbedding.plan(study.words.encoder, study.words.pooling, study.words.prefix)
    with collecting(problems):
        copies = plan_copies(context)
    raise_problems(problems)

    facts, first = _facts(context), next(iter(recognisers.values()), None)
    further = [name for name in list(recognisers)[1:] if name != SIMULATED]
    lineup = plan_lineup(study, voice, bool(first) or facts.all_transcripts, bool(first and first.final), further)
    notes = (*notes_of(study, corpus, folds), *(note for own in recognisers.values() for note in own.notes))
    shards, listing = store.shards(corpus.audio), store.listing(context.scored_clips)
    can_degrade = any(system.only_listens for system in voice.values()) or (first and first.decodings)
    robustness = plan_robustness(context, first) if can_degrade else None
    pilots = {name: pilot for name, own in recognisers.items() if (pilot := plan_pilot(context, own))}
    store.remove_others()
    plan = CorpusPlan(
        facts, notes, shards, listing, store.seconds, recognisers, pilots, sentences, lineup, copies, robustness
    )
    return corpus, folds, plan


def _recognisers(
    named: dict[str, Recogniser], context: PlanningContext, problems: list[str]
) -> dict[str, RecogniserPlan]:
    simulation, has_audio, planned = context.study.simulation, not context.corpus.audio.empty, {}
    is_wanted = simulation.when == "always" or (simulation.when == "text-only" and not has_audio)
    if is_wanted and _all_transcribed(context.corpus):
        named = named | {SIMULATED: Simulated(simulation.deletions, simulation.insertions, context.study.seed)}
    for name, recogniser in named.items():
        if has_audio or not recogniser.needs_audio:
            with collecting(problems):
                planned[name] = recogniser.plan(name, context)
    return planned


def _facts(context: PlanningContext) -> CorpusFacts:
    corpus, labels = context.corpus, context.corpus.labels
    tables = {
        "audio": corpus.audio[["id", "digest"]],
        "transcripts": corpus.transcripts[["id", "written"]],
        "labels": labels,
    }
    return CorpusFacts(
        utterances=len(labels),
        training_utterances=int((~labels.test).sum()),
        classes=tuple(sorted(labels.label.unique())),
        target=_target(context.study.target, labels),
        folds=tuple(context.folds.fold.unique()),
        splits=("dev", "test") if labels.test.any() else ("dev",),
        some_transcripts=bool(corpus.transcripts.text.any()),
        all_transcripts=_all_transcribed(corpus),
        spelling=corpus.spelling,
        band=context.band,
        wideband=context.band == "wide" and not corpus.scored_audio.telephone.any(),
        front_end=context.store.front_end,
        longest_seconds=float(max(corpus.scored_audio.seconds, default=0)),
        checksums={name: digest(table.to_numpy().tolist()) for name, table in tables.items()},
    )


def _all_transcribed(corpus: Corpus) -> bool:
    return bool(corpus.transcripts.text.any() and corpus.labels.id.isin(corpus.transcripts.id).all())


def _target(named: str | None, labels: pd.DataFrame) -> str:
    rarest_first = labels.label[~labels.test].value_counts().sort_index().sort_values(kind="stable").index
    classes = {name.casefold(): name for name in rarest_first}
    if named is None:
        return next((classes[name] for name in ("neg", "anger", "angry") if name in classes), rarest_first[0])
    if named.casefold() not in classes:
        raise InputError(f"`target`: there is no class '{named}'. {suggestion(named, classes)}")
    return classes[named.casefold()]
