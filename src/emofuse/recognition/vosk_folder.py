"""Vosk model folders: checking one, and viewing it at another beam without touching it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from emofuse.errors import InputError

FEATURE_CONFIGS = ("conf/mfcc.conf", "conf/fbank.conf")
KALDI_DEFAULT_RATE = 16_000


def check_model(folder: Path) -> None:
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no Vosk model folder here.")
    needs = [["am/final.mdl"], ["conf/model.conf"], FEATURE_CONFIGS, ["graph/HCLG.fst", "graph/HCLr.fst"]]
    if missing := [" or ".join(files) for files in needs if not any((folder / name).is_file() for name in files)]:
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
    # With the usual 200 hypotheses always kept alive, a narrow beam would prune nothing.
    changes = {"conf/model.conf": f"--beam={beam}\n--min-active=1"} | dict.fromkeys(FEATURE_CONFIGS, "--dither=0")
    with TemporaryDirectory(dir=scratch) as temporary:
        view = Path(temporary)
        (view / "conf").mkdir()
        for source in [*folder.iterdir(), *(folder / "conf").iterdir()]:
            name = source.relative_to(folder).as_posix()
            if name in changes:
                (view / name).write_bytes(source.read_bytes() + f"\n{changes[name]}\n".encode())
            elif name != "conf":
                (view / name).symlink_to(source.resolve())
        yield view
