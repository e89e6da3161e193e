"""All acoustic features beside openSMILE's IS10 set, from samples in memory: as they are, and through the front end."""

from one_core import DATA, side_by_side

import numpy as np
import opensmile
import pandas as pd
import soundfile

from emofuse import acoustic_features
from emofuse.audio.front_end import FrontEnd
from emofuse.runtime.startup import tune_process

tune_process()
RATE = 16_000
smile = opensmile.Smile(opensmile.FeatureSet.IS10)

for corpus in ("emodb", "ravdess"):
    paths = pd.read_csv(DATA / corpus / "manifest.csv").path[::4]
    utterances = [soundfile.read(DATA / corpus / path, dtype="float32")[0] for path in paths]
    joined = np.concatenate(utterances)
    acoustic_features(utterances[0], RATE)  # loads the compiled code
    smile.process_signal(utterances[0], RATE)
    for title, clips in {
        "utterances": utterances,
        "1 s clips": joined[: 120 * RATE].reshape(-1, RATE),
        "30 s clips": joined[: 240 * RATE].reshape(-1, 30 * RATE),
    }.items():
        side_by_side(
            f"{corpus}, {title}, {sum(map(len, clips)) / RATE:.0f} s of audio",
            lambda clips=clips: [acoustic_features(clip, RATE) for clip in clips],
            lambda clips=clips: [smile.process_signal(clip, RATE) for clip in clips],
        )
    side_by_side(
        f"{corpus}, utterances through the front end",
        lambda clips=utterances: [acoustic_features(*FrontEnd().speech(clip, RATE)[:2]) for clip in clips],
        lambda clips=utterances: [smile.process_signal(clip, RATE) for clip in clips],
    )
