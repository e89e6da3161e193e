"""Vosk model folders: checking one, and viewing it at another beam without touching it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from emofuse.runtime.digests import model_files
from emofuse.runtime.errors import InputError

FEATURE_CONFIGS = ("conf/mfcc.conf", "conf/fbank.conf")
KALDI_DEFAULT_RATE = 16_000
# Older models have their files side by side, and Vosk fixes their decoder's settings. These are their usual places.
FLAT_LAYOUT = {
    "final.mdl": "am",
    "word_boundary.int": "graph/phones",
    **dict.fromkeys(("HCLG.fst", "HCLr.fst", "Gr.fst", "disambig_tid.int", "words.txt"), "graph"),
    **dict.fromkeys(("mfcc.conf", "fbank.conf", "pitch.conf"), "conf"),
}
FLAT_OPTIONS = """--max-active=7000
--lattice-beam=6
--acoustic-scale=1
--frame-subsampling-factor=3
--endpoint.silence-phones=1:2:3:4:5:6:7:8:9:10
--endpoint.rule2.min-trailing-silence=0.5
--endpoint.rule3.min-trailing-silence=1.0
--endpoint.rule4.min-trailing-silence=2.0
"""


def check_model(folder: Path) -> None:
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no Vosk model folder here.")
    needs = [["am/final.mdl"], FEATURE_CONFIGS, ["graph/HCLG.fst", "graph/HCLr.fst"]]
    if not _is_flat(folder):
        needs.append(["conf/model.conf"])
    files = _in_usual_layout(folder)
    if missing := [" or ".join(names) for names in needs if files.keys().isdisjoint(names)]:
        raise InputError(f"{folder}: this is not a whole Vosk model. It lacks {'; '.join(missing)}.")


def read_options(config: Path) -> dict[str, str]:
    """A Kaldi config file. As in Kaldi, a later line wins, and underscores are dashes."""
    lines = (line.partition("#")[0].strip() for line in config.read_text(encoding="utf-8").splitlines())
    pairs = (line.removeprefix("--").partition("=") for line in lines if line)
    return {name.lower().replace("_", "-"): value or "true" for name, _, value in pairs}


def sample_rate(folder: Path) -> int:
    config = next(folder / name for name in FEATURE_CONFIGS if (folder / name).is_file())
    return round(float(read_options(config).get("sample-frequency", KALDI_DEFAULT_RATE)))


def frame_seconds(folder: Path) -> float:
    return 0.01 * int(read_options(folder / "conf/model.conf").get("frame-subsampling-factor", 1))


@contextmanager
def model_at_beam(folder: Path, beam: float, scratch: Path | None) -> Iterator[Path]:
    """A folder of links to the model with a `conf` of its own, since Vosk has no call that sets the beam."""
    files = _in_usual_layout(folder)
    options = FLAT_OPTIONS.encode() if _is_flat(folder) else files["conf/model.conf"].read_bytes()
    # With the usual 200 hypotheses always kept alive, a narrow beam would prune nothing.
    configs = {"conf/model.conf": options + f"\n--beam={beam}\n--min-active=1\n".encode()}
    configs |= {name: files[name].read_bytes() + b"\n--dither=0\n" for name in FEATURE_CONFIGS if name in files}
    with TemporaryDirectory(dir=scratch) as temporary:
        for name in {*files, *configs}:
            (place := Path(temporary, name)).parent.mkdir(parents=True, exist_ok=True)
            if name in configs:
                place.write_bytes(configs[name])
            else:
                place.symlink_to(files[name].resolve())
        yield Path(temporary)


def _is_flat(folder: Path) -> bool:
    return (folder / "final.mdl").is_file() and not (folder / "am/final.mdl").is_file()


def _in_usual_layout(folder: Path) -> dict[str, Path]:
    moved = FLAT_LAYOUT if _is_flat(folder) else {}
    named = {path.relative_to(folder).as_posix(): path for path in model_files(folder)}
    return {f"{moved[name]}/{name}" if name in moved else name: path for name, path in named.items()}
