"""What a job's result depends on beside its input files."""

from collections.abc import Iterable
from pathlib import Path

from emofuse.runtime.code import code_digest
from emofuse.runtime.kinds import Kind, parts_of
from emofuse.runtime.plain import identity


def job_version(script: Path, settings: dict[str, object], modules: Iterable[str] = ()) -> str:
    """A digest of the settings, and one of the code of the script and of every kind among them."""
    modules = {*modules, *(type(member).__module__ for member in parts_of(settings, Kind))}
    return f"settings {identity(settings)}, code {code_digest(script, modules)}"
