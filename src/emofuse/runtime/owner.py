"""Which study file a results folder belongs to, so that another with the same `name` cannot replace its results."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from emofuse.runtime.digests import digest
from emofuse.runtime.errors import InputError
from emofuse.runtime.locations import PROJECT
from emofuse.runtime.written import PRIVATE


def check_owner(results: Path, files: Sequence[Path], study: dict[str, Any]) -> None:
    """The study's file may be edited, renamed, or moved along with its results."""
    try:
        owner = json.loads((results / PRIVATE / "owner.json").read_bytes())
    except (OSError, ValueError):
        return
    own = _identity(results, files, study)
    if any(owner[key] == own[key] for key in ("file", "from_results", "settings")):
        return
    is_gone = not (results.resolve() / owner["from_results"]).exists()
    if is_gone and (owner["results"] != own["results"] or owner["corpus"] == own["corpus"]):
        return
    raise InputError(
        f"{results} holds the results of another study file with the name '{study['name']}': {owner['file']}. "
        f"Give {files[0]} another `name`, or move that folder away."
    )


def record_owner(results: Path, files: Sequence[Path], study: dict[str, Any]) -> None:
    (results / PRIVATE).mkdir(parents=True, exist_ok=True)
    (results / PRIVATE / "owner.json").write_text(json.dumps(_identity(results, files, study)))


def _identity(results: Path, files: Sequence[Path], study: dict[str, Any]) -> dict[str, str]:
    """Later files only amend the first. A ready study is the same one in any install."""
    file = files[0].resolve()
    is_ready = file.parent == PROJECT / "studies" or file == PROJECT / "config.yaml"
    return {
        "file": f"emofuse's {file.relative_to(PROJECT)}" if is_ready else str(file),
        "from_results": os.path.relpath(file, results.resolve()),
        "results": str(results.resolve()),
        "settings": digest(study),
        "corpus": digest(study["corpus"].get("path")),
    }
