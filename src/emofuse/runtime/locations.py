"""Where the workflow's own files are, and where downloads are kept."""

from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the top-level files in `project/`; a checkout has them two folders up.
PROJECT = PACKAGE / "project" if (PACKAGE / "project").is_dir() else PACKAGE.parents[1]
SNAKEFILE = str(PROJECT / "Snakefile")
DEMO_STUDY = PROJECT / "config.yaml"


def cache_folder() -> Path:
    return user_cache_path("emofuse")


def scratch_folder() -> Path:
    """For what a command needs only while it runs."""
    (folder := cache_folder() / "scratch").mkdir(parents=True, exist_ok=True)
    return folder


def study_file(given: Path | None) -> Path:
    """The file itself, or else the ready study of that name. With none, the demo."""
    if given is None:
        return DEMO_STUDY
    ready = {Path(path.stem): path for path in PROJECT.glob("studies/*.yaml")}
    return given if given.is_file() else ready.get(given, given)
