"""A saved model on disk: `model.json`, plain arrays in `arrays.npz`, and perhaps a recogniser. Never a pickle."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from emofuse import __version__
from emofuse.model.migration import migrated
from emofuse.model.saved import SavedModel
from emofuse.runtime.digests import digest, file_digest, model_files
from emofuse.runtime.errors import InputError
from emofuse.runtime.kinds import with_parts
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.plain import from_plain, join_arrays, split_arrays, to_plain

FORMAT = 2


def write_model(folder: Path, model: SavedModel) -> None:
    """With a checksum of every file in the folder, which holds the models that it carries already."""
    arrays: dict[str, np.ndarray] = {}
    described = {"format": FORMAT, "written_by": f"emofuse {__version__}"} | split_arrays(to_plain(model), arrays)
    np.savez(folder / "arrays.npz", allow_pickle=False, **arrays)
    described["files"] = {path.relative_to(folder).as_posix(): file_digest(path) for path in model_files(folder)}
    (folder / "model.json").write_text(json.dumps(described | {"checksum": digest(described)}, indent=1))


def read_model(folder: Path) -> SavedModel:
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
            stored = join_arrays(described, dict(arrays))
    except (ValueError, KeyError, zipfile.BadZipFile) as error:
        raise InputError(f"{folder / 'arrays.npz'}: the model is damaged: {error}") from error
    model = from_plain(migrated(stored, folder), SavedModel)
    return with_parts(
        model, ModelFolder, lambda each: replace(each, path=each.path and str(folder.resolve() / each.path))
    )
