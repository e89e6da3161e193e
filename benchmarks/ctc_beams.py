"""wav2vec2 on MELD's clips through the workflow: eight beams beside the widest alone.

usage: ctc_beams.py [CLIPS]     (by default, 600)
"""

from meld_sample import accuracy, decoding_seconds, sample

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

corpus, seconds = sample(int(sys.argv[1]) if len(sys.argv) > 1 else 600), []
with TemporaryDirectory() as temporary:
    for beams in ([13], [1, 1.5, 2, 3, 4, 6, 8, 13]):
        folder = Path(temporary, str(len(beams)))
        seconds.append(decoding_seconds(folder, corpus, {"ctc": "facebook/wav2vec2-base-960h"}, beams=beams))
        errors = pd.read_parquet(folder / "results/meld/word-errors/own.parquet").groupby("beam")
        print(f"{seconds[-1]:.1f} s:", ", ".join(f"WA {accuracy(own):.1f} at beam {beam:g}" for beam, own in errors))
print(f"eight beams take {seconds[1] / seconds[0]:.2f} times as long")
