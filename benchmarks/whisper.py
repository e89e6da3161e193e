"""Whisper on MELD's clips through the workflow, beside faster-whisper with int8, greedy search and no word times.

usage: whisper.py [MODEL] [CLIPS]     (by default, Whisper-base and 300; needs `pip install faster-whisper`)
"""

from one_core import DATA, emofuse, report, timed

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import soundfile
from ctranslate2.converters import TransformersConverter
from faster_whisper import WhisperModel

from emofuse.recognisers.word_errors import word_errors
from emofuse.runtime.hub import locate_model
from emofuse.text.spelling import Spelling

MODEL = sys.argv[1] if len(sys.argv) > 1 else "openai/whisper-base"
corpus = pd.read_csv(DATA / "meld-audio/manifest.csv").sample(
    int(sys.argv[2]) if len(sys.argv) > 2 else 300, random_state=0
)
corpus["path"] = [str(DATA / "meld-audio" / path) for path in corpus.path]


def accuracy(hypotheses: pd.DataFrame) -> float:
    sums = (
        word_errors(corpus.assign(written=corpus.transcript), hypotheses, Spelling("en"), "word")[0]
        .drop(columns="id")
        .sum()
    )
    return 100 - 100 * sums.drop("words").sum() / sums.words


def peer(folder: Path, paths: list[str]) -> list[str]:
    model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=1)
    options = {"language": "en", "beam_size": 1, "temperature": 0, "without_timestamps": True}
    segments = (model.transcribe(soundfile.read(path, dtype="float32")[0], **options)[0] for path in paths)
    return [" ".join(segment.text for segment in own) for own in segments]


with TemporaryDirectory() as temporary:
    folder, source = Path(temporary), locate_model(MODEL, ["whisper"])
    corpus.to_csv(folder / "manifest.csv", index=False)
    study = {"name": "meld", "corpus": {"path": "manifest.csv", "skip_unreadable": True}, "language": "en"}
    (folder / "study.yaml").write_text(json.dumps(study | {"recognisers": {"whisper": {"whisper": MODEL}}}))
    target = "results/meld/hypotheses/whisper/beam-inf"
    ours, _ = emofuse("run", "study.yaml", f"{target}.parquet", "--cores", 1, cwd=folder)
    found = pd.read_parquet(folder / f"{target}.parquet")
    TransformersConverter(str(source)).convert(str(folder / "peer"), quantization="int8")
    shutil.copy(source / "tokenizer.json", folder / "peer")
    paths = list(corpus.set_index("id").path[found.id])
    seconds, texts = timed(lambda: peer(folder / "peer", paths))
    report(f"{len(paths)} clips, {sum(soundfile.info(path).duration for path in paths):.0f} s", ours, seconds)
    print(f"of which decoding: {json.loads((folder / f'{target}.cost.json').read_bytes())['cpu_seconds']:.1f} s")
    print(f"word accuracy {accuracy(found):.1f}, the peer's {accuracy(found.assign(written=texts)):.1f}")
