"""What the jobs ask for, from the size of what they work on. Each kind of recogniser and system has its own formula."""

from collections.abc import Sequence
from dataclasses import replace

from emofuse.planning.plan import Plan
from emofuse.recognisers.beam_choice import NARROWER, WIDER
from emofuse.runtime.needs import Needs, Workload
from emofuse.study.names import ACOUSTIC
from emofuse.systems.svm.classifier import svm_needs


def workload(plan: Plan, shard: str = "", folds: Sequence[str] = (), features: int = 0) -> Workload:
    hours = plan.corpus.seconds.get(shard, 0) / 3600
    return Workload(hours, plan.facts.utterances / 1e3, len(plan.facts.classes), len(folds), features / 1e3)


def pilot(plan: Plan, source: str) -> Needs:
    own = plan.corpus.pilots[source]
    one_beam = own.decoder.needs(workload(plan, own.shard))
    return replace(one_beam, minutes=len(WIDER + NARROWER) * one_beam.minutes)


def fitting(plan: Plan, system: str, batch: str) -> Needs:
    own, size = plan.lineup.voice[system], _batch_workload(plan, system, batch)
    return own.classifier.needs(replace(size, rows=size.rows * (1 + own.copies)))


def profiling(plan: Plan) -> Needs:
    how = plan.profiling
    size = plan.facts.utterances * (1 + how.copies) * how.extractor.size / 1e6 if how else 0
    return Needs(300 + 20 * size, 0.1 + 0.005 * size)


def robustness(plan: Plan) -> Needs:
    """A classifier that cannot be stored is fitted again, and a sentence encoder is run."""
    voice = plan.lineup.voice
    parts = [tables(plan), *(fitting(plan, name, batch) for name in voice for batch in plan.fold_batches(name))]
    if plan.corpus.sentences:
        parts.append(plan.corpus.sentences.needs(workload(plan)))
    refits = any(system.classifier.why_unsaved for system in voice.values())
    return Needs(max(each.megabytes for each in parts), sum(each.minutes for each in parts) if refits else 5)


def early_fusion(plan: Plan, batch: str) -> Needs:
    return svm_needs(_batch_workload(plan, ACOUSTIC, batch), searches=1)


def word_sweep(plan: Plan, source: str) -> Needs:
    beams = len(plan.beams(source))
    return Needs(400 + 100 * _scores(plan) * (beams + 7), _scores(plan) * max(2 * beams, beams + 7))


def tables(plan: Plan) -> Needs:
    """For whatever reads the scores or the words of the whole corpus."""
    rows, points = plan.facts.utterances / 1e3, sum(len(plan.beams(source)) for source in plan.sources)
    systems = max(len(plan.lineup.voice) + len(plan.lineup.fusions) + 2, 5)
    megabytes = max(400 + 300 * systems * _scores(plan), 300 + rows * (points + 25))
    return Needs(megabytes, 0.2 + _scores(plan) + 0.01 * rows * (points + 5))


def feature_tables(plan: Plan) -> Needs:
    size = workload(plan, features=plan.lineup.voice[ACOUSTIC].extractors[0].size)
    return Needs(200 + 15 * size.rows * size.features, 0.005 * size.rows)


def _batch_workload(plan: Plan, system: str, batch: str) -> Workload:
    features = sum(extractor.size for extractor in plan.lineup.voice[system].extractors)
    return workload(plan, folds=plan.fold_batches(system)[batch], features=features)


def _scores(plan: Plan) -> float:
    """Millions of numbers in one system's scores."""
    return plan.facts.utterances * len(plan.facts.folds) * len(plan.facts.classes) / 1e6
