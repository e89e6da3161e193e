"""Whisper on MELD's clips through the workflow, beside faster-whisper with int8, greedy search and no word times.

usage: whisper.py [MODEL] [CLIPS]     (by default, Whisper-base and 300; needs `pip install faster-whisper`)

The same clips are then joined into recordings of nearly 30 s.
"""

from one_core import report, timed
from meld_sample import accuracy, decoding_seconds, sample

import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import soundfile
from ctranslate2.converters import TransformersConverter
from faster_whisper import WhisperModel

from emofuse.recognisers.word_errors import word_errors
from emofuse.runtime.hub import locate_model
from emofuse.text.spelling import Spelling

MODEL, RATE = sys.argv[1] if len(sys.argv) > 1 else "openai/whisper-base", 16_000


def peer(folder: Path, paths: pd.Series) -> list[str]:
    model = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=1)
    options = {"language": "en", "beam_size": 1, "temperature": 0, "without_timestamps": True}
    segments = (model.transcribe(soundfile.read(path, dtype="float32")[0], **options)[0] for path in paths)
    return [" ".join(segment.text for segment in own) for own in segments]


def joined(corpus: pd.DataFrame, folder: Path) -> Iterator[dict[str, object]]:
    samples, texts = np.empty(0), []
    for number, row in enumerate(corpus.itertuples()):
        clip = soundfile.read(row.path)[0]
        if len(samples) + len(clip) > 29.9 * RATE:
            soundfile.write(path := folder / f"{number}.flac", samples, RATE)
            yield {"id": f"j{number}", "path": path, "speaker": number % 5, "transcript": " ".join(texts)}
            samples, texts = np.empty(0), []
        samples, texts = np.concatenate([samples, clip]), [*texts, row.transcript]


def compare(corpus: pd.DataFrame, folder: Path) -> None:
    ours = decoding_seconds(folder, corpus, {"whisper": MODEL})
    errors = pd.read_parquet(folder / "results/meld/word-errors/own.parquet")
    corpus = corpus[corpus.id.isin(errors.id)]
    seconds, texts = timed(lambda: peer(folder.with_name("peer"), corpus.path))
    report(f"{len(corpus)} clips, {sum(soundfile.info(path).duration for path in corpus.path):.0f} s", ours, seconds)
    said, heard = corpus.assign(written=corpus.transcript), corpus.assign(written=texts)
    print(
        f"  WA {accuracy(errors):.1f}, the peer's {accuracy(word_errors(said, heard, Spelling('en'), 'word')[0]):.1f}"
    )


with TemporaryDirectory() as temporary:
    source, clips = locate_model(MODEL, ["whisper"]), sample(int(sys.argv[2]) if len(sys.argv) > 2 else 300)
    TransformersConverter(str(source)).convert(f"{temporary}/peer", quantization="int8")
    shutil.copy(source / "tokenizer.json", f"{temporary}/peer")
    compare(clips, Path(temporary, "short"))
    long = pd.DataFrame(joined(clips, Path(temporary)))
    compare(long.assign(label=np.resize(["NEG", "IDL"], len(long))), Path(temporary, "long"))
