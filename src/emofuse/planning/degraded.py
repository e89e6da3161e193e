"""Shards of degraded audio: copies to train on, and a sample of held-out utterances under each condition."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from emofuse.audio.degradation import CONDITIONS, COPY, Degradation, NoiseRecording
from emofuse.corpus.context import PlanningContext
from emofuse.corpus.noise import read_noise
from emofuse.corpus.shards import Record
from emofuse.planning.corpus_plan import Copies, RobustnessPlan
from emofuse.recognisers.base import RecogniserPlan
from emofuse.runtime.digests import digest
from emofuse.runtime.plain import to_plain
from emofuse.study.names import variant_id

MOST_SAMPLED, MOST_SAMPLED_SECONDS = 200, 900
NAMED_BY = ("degradation_digest",)


def plan_copies(context: PlanningContext) -> Copies:
    """Each copy has shards of its own, so that one more makes nothing again."""
    settings, audio, noises = context.study.augmentation, context.corpus.scored_audio, []
    if settings.noise and settings.copies and len(audio):
        noises = list(read_noise(Path(settings.noise), context.corpus.audio, context.store).itertuples())
    originals, shards = context.store.records(audio[~audio.test]), list[str]()
    for number in range(1, settings.copies + 1):
        clips = []
        for clip in originals:
            seed = _seed(context, clip, number)
            own = noises[seed // 2 % len(noises)] if noises and seed % 2 else None
            degradation = Degradation(COPY, seed, own and NoiseRecording(own.path, own.seconds))
            clips.append(_degraded(clip, number, degradation, own and own.digest))
        shards += context.store.shards_of(clips, NAMED_BY)
    paths = [Path(noise.path) for noise in noises]
    watched = {*paths, *(path.parent for path in paths), *(map(Path, [str(settings.noise)]) if noises else ())}
    return Copies(tuple(shards), tuple(sorted(map(str, watched))))


def plan_robustness(context: PlanningContext, recogniser: RecogniserPlan | None) -> RobustnessPlan | None:
    """The sample is of the test split if there is one, and owes nothing to the labels."""
    audio = context.corpus.scored_audio
    if not context.study.robustness or audio.empty:
        return None
    sample = _sample(audio[audio.test] if audio.test.any() else audio, context.study.seed)

    def under_conditions(utterances: pd.DataFrame) -> list[Record]:
        # A recogniser adapts to a speaker under one condition at a time.
        return [
            _degraded(clip, condition, Degradation(condition, _seed(context, clip, condition)), None)
            | {"speaker": variant_id(clip["speaker"], condition)}
            for clip in context.store.records(utterances)
            for condition in CONDITIONS
        ]

    decodings = []
    for decoding in recogniser.decodings if recogniser else ():
        own = sample[sample.id.isin(set().union(*(context.store.ids[shard] for shard in decoding.shards)))]
        decodings.append(
            replace(decoding, shards=context.store.shards_of(under_conditions(own), (*NAMED_BY, "speaker")))
        )
    shards = context.store.shards_of(under_conditions(sample), NAMED_BY)
    return RobustnessPlan(tuple(sample.id), shards, tuple(decodings))


def _sample(audio: pd.DataFrame, seed: int) -> pd.DataFrame:
    shuffled = audio.sort_values("id", key=lambda ids: ids.map(lambda name: digest([seed, name])))
    return shuffled[shuffled.seconds.cumsum() <= MOST_SAMPLED_SECONDS].head(MOST_SAMPLED).sort_values("id")


def _seed(context: PlanningContext, clip: Record, variant: int | str) -> int:
    return int(digest([context.study.seed, clip["id"], variant]), 16)


def _degraded(clip: Record, variant: int | str, degradation: Degradation, noise_digest: str | None) -> Record:
    return clip | {
        "id": variant_id(clip["id"], variant),
        "degradation": to_plain(degradation),
        "degradation_digest": [degradation.seed, noise_digest],
    }
