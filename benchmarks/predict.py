"""`emofuse predict` on one short file, and on recordings of six minutes and of an hour.

usage: predict.py [MODEL]     (by default, the demo study's)
"""

from one_core import ROOT, emofuse

import statistics
import sys
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile

RATE = 16_000
model = sys.argv[1] if len(sys.argv) > 1 else ROOT / "results/demo/model"
clips = sorted(ROOT.glob("resources/demo/corpus/s1?/*.ogg"))

seconds = [emofuse("predict", model, clips[0])[0] for _ in range(6)][1:]
print(f"one short file, warm: median {statistics.median(seconds):.2f} s of five runs")

with TemporaryDirectory() as folder:
    for minutes in (6, 60):
        path = Path(folder) / "long.flac"
        with soundfile.SoundFile(path, "w", RATE, 1) as recording:
            for clip in cycle(clips):
                samples = soundfile.read(clip)[0]
                recording.write(
                    np.concatenate([samples, np.resize(samples[:1400], RATE // 2)])
                )  # half a second's pause
                if recording.frames >= 60 * minutes * RATE:
                    break
        taken, memory = emofuse("predict", model, path)
        print(f"{minutes} minutes: {taken:.1f} s, {60 * minutes / taken:.0f} times real time, peak {memory:.0f} MiB")
