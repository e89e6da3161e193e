"""The two demo corpora as manifests: the study's, and the one that its recogniser learns from."""

import json
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import soundfile

from emofuse.demo.cast import lines, speaker
from emofuse.demo.delivery import RATE, deliver
from emofuse.demo.speakers import TEST_SPEAKERS
from emofuse.runtime.jobs import progress
from emofuse.text.spelling import Spelling


def assemble_corpus(spoken: Iterable[Path], folder: Path) -> pd.DataFrame:
    """`spoken` holds a folder of synthesised lines for each speaker, under their name."""
    rows = []
    for source in progress(list(spoken), "speakers"):
        person = speaker(source.name)
        (folder / person.name).mkdir(parents=True)
        for line in lines(person.name):
            path = f"{person.name}/{line.id}.ogg"
            samples, rate = soundfile.read(source / f"{line.id}.flac")
            soundfile.write(folder / path, deliver(samples, rate, person, line), RATE)
            split = "test" if person.name in TEST_SPEAKERS else "train"
            rows.append((line.id, path, person.name, line.label, line.text, split, person.base_voice))
    manifest = pd.DataFrame(rows, columns=["id", "path", "speaker", "label", "transcript", "split", "voice"])
    manifest.to_csv(folder / "manifest.csv", index=False)
    return manifest


def write_training_list(manifest: pd.DataFrame, folder: Path, path: Path) -> None:
    """The corpus in the form that the training rule takes."""
    files = [str((folder / name).resolve()) for name in manifest.path]
    seconds = [soundfile.info(file).duration for file in files]
    records = manifest.assign(path=files, seconds=seconds, text=manifest.transcript.map(Spelling().normalise))
    path.write_text(
        json.dumps({"utterances": records[["id", "path", "speaker", "seconds", "text"]].to_dict("records")})
    )
