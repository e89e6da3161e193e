"""The sample on which each recogniser's beams are chosen."""

import numpy as np

from emofuse.corpus.context import PlanningContext
from emofuse.recognisers.base import RecogniserPlan
from emofuse.recognisers.pilot import Pilot
from emofuse.runtime.digests import digest

SHARE, FEWEST_SECONDS, MOST_SECONDS = 0.1, 45, 300
TOO_FEW_SECONDS = 20


def plan_pilot(context: PlanningContext, recogniser: RecogniserPlan) -> Pilot | None:
    """None if it has no beam, or too little speech has transcripts. Of a trained one's models, one is tried."""
    if not (recogniser.recogniser.has_beam and recogniser.decodings):
        return None
    audio, transcripts, store = context.corpus.audio, context.corpus.transcripts, context.store
    spoken = audio[~audio.test].merge(transcripts.loc[transcripts.text != "", ["id", "written"]], on="id")
    candidates = [
        (spoken[spoken.id.isin(set().union(*(store.ids[shard] for shard in each.shards)))], each.decoder)
        for each in recogniser.decodings
    ]
    own, decoder = max(candidates, key=lambda candidate: candidate[0].seconds.sum())
    if own.seconds.sum() < TOO_FEW_SECONDS:
        return None
    shuffled = own.sort_values("id", key=lambda ids: ids.map(lambda name: digest([context.study.seed, name])))
    wanted = np.clip(SHARE * audio.seconds.sum(), FEWEST_SECONDS, MOST_SECONDS)
    clips = store.records(shuffled[shuffled.seconds.cumsum() - shuffled.seconds < wanted].sort_values("id"))
    named = [[clip[key] for key in ("id", "digest", "front_end", "speaker", "written")] for clip in clips]
    return Pilot(decoder, store.put(clips, named, clips), context.corpus.spelling, context.study.accuracy_unit)
