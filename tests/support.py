"""What the tests share: where things are, what may be missing, and small corpora and studies."""

import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest
import soundfile
import yaml

from emofuse.commands.check import describe_study
from emofuse.corpus.reading import read_corpus
from emofuse.evaluation.design import Design
from emofuse.evaluation.folds import assign_folds
from emofuse.planning.building import plan_study
from emofuse.planning.plan import Plan
from emofuse.runtime.plain import from_plain
from emofuse.study.load import load_study
from emofuse.study.schema import checked_section
from emofuse.study.settings import FoldSettings, SvmGrid
from emofuse.systems.words.base import word_classifier
from emofuse.text.alignment import align
from emofuse.text.spelling import Spelling

ROOT = Path(__file__).resolve().parents[1]
DEMO = ROOT / "resources/demo"
DATA = Path(os.getenv("EMOFUSE_DATA", ROOT.parent / "shared/data"))
WEKA = Path("/usr/share/java/weka.jar")
# Set by .ci/run, which installs everything: there, a missing program is a failure and not a skip.
EVERYTHING = bool(os.getenv("EMOFUSE_TEST_ALL"))

QUICK = {"experiments": False, "feature_counts": [40, 160], "costs": [1], "gammas": [0.3]}
TOKENS = {token: column for column, token in enumerate(["<pad>", "|", *"ABCDEFGHIJKLMNOPQRSTUVWXYZ'"])}
normalise = Spelling().normalise


def needs(present, reason):
    return pytest.mark.skipif(not (present or EVERYTHING), reason=reason)


needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the real corpora are absent; set EMOFUSE_DATA")
needs_kaldi = needs(False, "installs Kaldi from conda-forge; set EMOFUSE_TEST_ALL=1")
slow = needs(False, "takes a minute or more; set EMOFUSE_TEST_ALL=1")
needs_weka = needs(WEKA.exists() and shutil.which("java"), "needs Debian's weka")
needs_root = needs(os.geteuid() == 0, "mounts a small disk, which needs root")
needs_slurm = needs(os.geteuid() == 0 and Path("/usr/sbin/slurmd").exists(), "needs root and Debian's slurm-wlm")
needs_sclite = needs(shutil.which("sctk"), "needs Debian's sctk")
needs_neural = needs(find_spec("torch") and find_spec("transformers"), "needs the extra `neural` and the model hub")


def demo_manifest(speakers=6, each=12):
    """A part of the demo corpus, with absolute paths and the last speaker as the test split."""
    table = pd.read_csv(DEMO / "corpus/manifest.csv")
    table = table[table.speaker <= f"s{speakers:02d}"].groupby("speaker").head(each).reset_index(drop=True)
    split = np.where(table.speaker == table.speaker.max(), "test", "train")
    return table.assign(path=[str(DEMO / "corpus" / path) for path in table.path], split=split)


def write_study(folder, manifest, **settings):
    """A quick study of the manifest. Returns its file."""
    folder.mkdir(parents=True, exist_ok=True)
    if manifest is not None:
        manifest.to_csv(folder / "manifest.csv", index=False)
    study = {
        "name": "small",
        "folds": {"count": 3, "inner": 3},
        "acoustic": QUICK,
        "words": {"classifiers": ["salience"]},
        "beams": [4, 8],
        "augmentation": {"copies": 0},
        "robustness": False,
    }
    study |= settings | {"corpus": {"path": "manifest.csv"} | settings.get("corpus", {})}
    (folder / "study.yaml").write_text(yaml.safe_dump(study, sort_keys=False, allow_unicode=True), encoding="utf-8")
    return folder / "study.yaml"


def corpus_of(folder, manifest=None, **corpus):
    return read_corpus(load_study([write_study(folder, manifest, corpus=corpus)]))


def planned(folder, manifest=None, **settings):
    study = load_study([write_study(folder, manifest, **settings)])
    return Plan(study, plan_study(study, folder)[2])


def emofuse(*arguments, cwd=None, status=0):
    command = [sys.executable, "-m", "emofuse", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def serve(server, folder):
    archive = Path(shutil.make_archive(server.folder / folder.name, "zip", folder.parent, folder.name))
    return f"{server.url}/{archive.name}", hashlib.md5(archive.read_bytes()).hexdigest()


def all_tables(results):
    return {path.name: path.read_bytes() for path in results.glob("tables/*.csv")}


def wait_for(found, process):
    """What `found` gives once it gives anything. The process must not end first."""
    while not (result := found()):
        assert process.poll() is None
        time.sleep(0.02)
    return result


def table(results, name):
    return pd.read_csv(results / f"tables/{name}.csv", dtype={"speaker": str, "id": str, "fold": str})


def printed(done):
    """The rows that `emofuse predict` wrote."""
    return pd.read_csv(io.StringIO(done.stdout), dtype={"label": str, "note": str}).fillna({"label": "", "note": ""})


def assert_agrees(found, expected):
    """The rows of `predict`, and those of the study's predictions."""
    assert list(found.label) == list(expected.predicted)
    assert list(found.confidence) == pytest.approx(list(expected.confidence), abs=2e-3)


def design_of(labels, speakers, count=4, test=()):
    ids = [f"u{number:05d}" for number in range(len(labels))]
    rows = pd.DataFrame({"id": ids, "speaker": speakers, "label": np.asarray(labels).astype(str)})
    rows["test"] = rows.speaker.isin(test)
    return Design.from_tables(rows, assign_folds(rows, rows[["id"]], FoldSettings(count, 3, "speaker"), 0))


def tiny_encoder(folder):
    """An untrained wav2vec2."""
    import transformers

    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    transformers.Wav2Vec2Model(transformers.Wav2Vec2Config(**sizes, conv_dim=[8] * 7)).save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(folder)


def tiny_ctc_model(folder, vocabulary, **settings):
    """An untrained wav2vec2 with an output layer."""
    import transformers

    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.Wav2Vec2Config(**sizes, conv_dim=[8] * 7, vocab_size=len(TOKENS), **settings)
    (model := transformers.Wav2Vec2ForCTC(config)).save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor().save_pretrained(folder)
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    return model


def svm_grid(**settings):
    return from_plain(checked_section(("acoustic",), settings), SvmGrid)


def default_word_classifier(name):
    return word_classifier(name, checked_section(("words",), {}))


def weka(folder, features, labels, *arguments):
    """Run a Weka class on the rows, saved as ARFF in `data.arff`."""
    lines = ["@relation data", *(f"@attribute a{column} numeric" for column in range(features.shape[1]))]
    lines += [f"@attribute class {{{','.join(map(str, np.unique(labels)))}}}", "@data"]
    lines += [",".join([*map(repr, row), str(label)]) for row, label in zip(features.tolist(), labels, strict=True)]
    (folder / "data.arff").write_text("\n".join(lines))
    command = ["java", "-cp", str(WEKA), *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


def count_errors(reference, hypothesis):
    """Substitutions, deletions and insertions."""
    wrong = [(bool(said), bool(heard)) for said, heard in align([[reference]], hypothesis) if said != heard]
    return tuple(map(wrong.count, [(True, True), (True, False), (False, True)]))


def checked(folder, manifest=None, **settings):
    """What `emofuse check` prints."""
    return describe_study(load_study([write_study(folder, manifest, **settings)]))


def write_audio(path, channels, rate, subtype=None, codec=None, container=None, **options):
    """`channels` has a column for each. FFmpeg writes MP4 and what has a `codec`, and libsndfile the rest."""
    if not codec and path.suffix not in (".m4a", ".mp4"):
        return soundfile.write(path, channels, rate, subtype)
    samples = np.ascontiguousarray(np.atleast_2d(channels.T), np.float32)
    layout = {1: "mono", 2: "stereo", 6: "5.1"}[len(samples)]
    with av.open(path, "w", container, options={"movflags": "faststart"} | options) as file:
        stream = file.add_stream(codec or "aac", rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples, "fltp", layout)
        frame.sample_rate, frame.pts = rate, 0
        for packet in [*stream.encode(frame), *stream.encode(None)]:
            file.mux(packet)
