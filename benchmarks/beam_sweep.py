"""A sweep with `beams: auto` through the workflow, beside the loop of Vosk's examples over eight fixed beams.

usage: beam_sweep.py MODEL_FOLDER [MANIFEST]     (by default, the Korean talks)
"""

from one_core import DATA, emofuse, report, timed

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import soundfile
import vosk

from emofuse.recognisers.pilot import BeamChoice
from emofuse.recognisers.vosk.folder import model_at_beam
from emofuse.recognisers.word_errors import word_errors
from emofuse.runtime.jobs import cost_in
from emofuse.study.load import load_study
from emofuse.study.names import beam_name
from emofuse.text.spelling import Spelling

MODEL = Path(sys.argv[1]).resolve()
MANIFEST = Path(sys.argv[2]).resolve() if len(sys.argv) > 2 else DATA / "korean-talks/manifest.csv"
corpus = pd.read_csv(MANIFEST, dtype=str)
corpus["path"] = [str(MANIFEST.parent / path) for path in corpus.path]
references = pd.DataFrame({"id": corpus.id, "written": corpus.transcript})


def plain_loop(beam: float) -> pd.DataFrame:
    with model_at_beam(MODEL, beam, None) as folder:
        model = vosk.Model(str(folder))
    heard = []
    for path in corpus.path:
        samples, rate = soundfile.read(path, dtype="int16")
        recogniser, results = vosk.KaldiRecognizer(model, rate), []
        recogniser.SetWords(True)
        for start in range(0, len(samples), 4000):
            if recogniser.AcceptWaveform(samples[start : start + 4000].tobytes()):
                results.append(recogniser.Result())
        results.append(recogniser.FinalResult())
        heard.append(Spelling().normalise(" ".join(json.loads(result)["text"] for result in results)))
    return pd.DataFrame({"id": corpus.id, "text": heard, "written": heard})


def accuracy(hypotheses: pd.DataFrame) -> float:
    sums = word_errors(references, hypotheses, Spelling(), "character")[0].drop(columns="id").sum()
    return 100 - 100 * sums.drop("words").sum() / sums.words


vosk.SetLogLevel(-2)
with TemporaryDirectory() as temporary:
    folder = Path(temporary)
    # A study needs labels, though decoding never reads them.
    corpus.assign(label=["ab"[row % 2] for row in range(len(corpus))]).to_csv(folder / "manifest.csv", index=False)
    study = {"name": "sweep", "corpus": {"path": "manifest.csv"}, "recognisers": {"model": {"vosk": str(MODEL)}}}
    (folder / "study.yaml").write_text(json.dumps(study | {"accuracy_unit": "character"}))
    ours, _ = emofuse("run", "study.yaml", "results/sweep/word-errors/model.parquet", "--cores", 1, cwd=folder)
    results, peer = folder / "results/sweep", 0.0
    print(f"emofuse, {ours:.1f} s in all. Its pilot: {(results / 'logs/choose_beams/model.log').read_text().strip()}")
    for beam in BeamChoice.read(results / "pilots/model.json").beams:
        stem = results / f"hypotheses/model/beam-{beam_name(beam)}"
        found, cost = pd.read_parquet(f"{stem}.parquet"), cost_in(f"{stem}.cost.json")
        print(f"  beam {beam:g}: accuracy {accuracy(found):.1f}, {cost:.1f} s of decoding", flush=True)
    print("the plain loop")
    for beam in load_study([folder / "study.yaml"]).beams:
        seconds, found = timed(lambda beam=beam: plain_loop(beam))
        print(f"  beam {beam:g}: accuracy {accuracy(found):.1f}, {seconds:.1f} s", flush=True)
        peer += seconds
report("the whole workflow", ours, peer)
