"""How long each utterance is, what names its content, and what is wrong with its audio."""

from pathlib import Path
from typing import Any

import pandas as pd

from emofuse.audio import LONGEST_UTTERANCE_SECONDS, Clip, clip_frames
from emofuse.audio_files import UnreadableError
from emofuse.corpus.index import Recording, index_audio, too_long
from emofuse.corpus.listing import Entry
from emofuse.digests import digest

END_TOLERANCE_SECONDS = 0.1  # annotation tools round an end time up


def audio_facts(entries: list[Entry], cache: Path | None) -> pd.DataFrame:
    """A row for each entry: seconds, wideband and digest, or else the fault."""
    whole = {entry.path for entry in entries if entry.start is None and entry.end is None}
    index = index_audio({entry.path: entry.path in whole for entry in entries if entry.path}, cache)
    rows = [_clip_facts(entry, index[entry.path]) if entry.path else {} for entry in entries]
    return pd.DataFrame(rows, columns=["seconds", "wideband", "digest", "fault"]).astype({"fault": str, "digest": str})


def fault_problems(utterances: pd.DataFrame) -> list[str]:
    """A message for each entry whose audio facts hold a fault."""
    faulty = utterances.dropna(subset="fault")
    return [f"{row.place}: the audio {row.path} {row.fault}." for row in faulty.itertuples()]


def _clip_facts(entry: Entry, recording: Recording | UnreadableError) -> dict[str, Any]:
    if isinstance(recording, UnreadableError):
        return {"fault": str(recording)}
    first, stop = clip_frames(Clip(entry.id, "", entry.start, entry.end), recording.rate, recording.frames)
    seconds, length = (stop - first) / recording.rate, recording.frames / recording.rate
    if not seconds or (entry.end or 0) > length + END_TOLERANCE_SECONDS:
        return {"fault": f"lasts {length:.2f} s, and so does not hold the stretch from `start` to `end` (in seconds)"}
    if seconds > LONGEST_UTTERANCE_SECONDS:
        return {"fault": too_long(seconds)}
    if (entry.channel or 1) > recording.channels:
        return {"fault": f"has no channel {entry.channel}"}
    content = digest([recording.digest, first, stop, entry.channel if recording.channels > 1 else None])
    return {"seconds": seconds, "wideband": recording.wideband, "digest": content}
