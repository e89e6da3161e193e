"""A saved model on disk: `model.json`, plain arrays in `arrays.npz`, and perhaps a recogniser. Never a pickle."""

import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from emofuse import __version__
from emofuse.digests import digest, file_digest, model_files
from emofuse.errors import InputError
from emofuse.model.migration import migrated

FORMAT = 2
RECOGNISER_FOLDER = "recogniser"


def write_model(folder: Path, content: dict[str, Any]) -> None:
    """Store nested dictionaries whose leaves may be arrays, with a checksum of every file in the folder."""
    arrays: dict[str, np.ndarray] = {}

    def without_arrays(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name := f"array{len(arrays)}"] = value
            return {"array": name}
        if isinstance(value, dict):
            return {key: without_arrays(item) for key, item in value.items()}
        return [without_arrays(item) for item in value] if isinstance(value, list | tuple) else value

    described = {"format": FORMAT, "written_by": f"emofuse {__version__}"} | without_arrays(content)
    np.savez(folder / "arrays.npz", allow_pickle=False, **arrays)
    described["files"] = {path.relative_to(folder).as_posix(): file_digest(path) for path in model_files(folder)}
    (folder / "model.json").write_text(json.dumps(described | {"checksum": digest(described)}, indent=1))


def read_model(folder: Path) -> dict[str, Any]:
    description = folder / "model.json"
    if not description.is_file():
        raise InputError(
            f"{folder}: this is not a saved model, for it has no model.json. A study's is results/NAME/model."
        )
    try:
        described = json.loads(description.read_bytes())
        version = int(described["format"])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{description}: the model is damaged: this file cannot be read.") from error
    if version > FORMAT:
        raise InputError(
            f"{description}: the model has format {version}, and emofuse {__version__} reads up to {FORMAT}. "
            "Upgrade emofuse."
        )
    if described.pop("checksum", None) != digest(described):
        raise InputError(f"{description}: the model is damaged: this file was changed after it was saved.")
    for name, checksum in described["files"].items():
        if not (folder / name).is_file() or file_digest(folder / name) != checksum:
            raise InputError(f"{folder / name}: the model is damaged: this file is missing or was changed.")
    try:
        with np.load(folder / "arrays.npz", allow_pickle=False) as arrays:
            return migrated(_with_arrays(described, dict(arrays)))
    except (ValueError, KeyError, zipfile.BadZipFile) as error:
        raise InputError(f"{folder / 'arrays.npz'}: the model is damaged: {error}") from error


def _with_arrays(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    if isinstance(value, dict):
        return (
            arrays[value["array"]]
            if value.keys() == {"array"}
            else {key: _with_arrays(item, arrays) for key, item in value.items()}
        )
    return [_with_arrays(item, arrays) for item in value] if isinstance(value, list) else value


def with_folder(stored: Any, folder: Path) -> Any:
    """The stored model with each carried folder made absolute."""
    if isinstance(stored, dict):
        return {
            key: str(folder / item) if key == "carried" else with_folder(item, folder) for key, item in stored.items()
        }
    return [with_folder(item, folder) for item in stored] if isinstance(stored, list) else stored
