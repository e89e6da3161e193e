"""Large pretrained models, which a saved model names exactly if they have a public name, or else carries."""

import shutil
from pathlib import Path
from typing import Any

from emofuse.digests import folder_digest, model_files
from emofuse.errors import InputError
from emofuse.neural import locate_model, require_extra


def carry(source: Path, model_folder: Path, name: str) -> dict[str, Any]:
    for file in model_files(source):
        copy = model_folder / name / file.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return {"carried": name}


def carry_or_name(given: str, source: Path, model_folder: Path, name: str) -> dict[str, Any]:
    """`given` is what the study said: a folder, or a name on the Hugging Face hub."""
    if Path(given).is_absolute():
        return carry(source, model_folder, name)
    return {"hub": given.partition("@")[0], "revision": source.name}


def pretrained_folder(reference: dict[str, Any], with_modules: bool = False) -> Path:
    """`reference` is what `carry_or_name` gave, with a carried folder made absolute."""
    if "carried" in reference:
        require_extra("This saved model")
        return Path(reference["carried"])
    return locate_model(f"{reference['hub']}@{reference['revision']}", None, with_modules)


def checked(folder: Path, reference: dict[str, Any]) -> Path:
    if folder_digest(folder) != reference["digest"]:
        raise InputError(f"{folder}: this is not the very model that the saved system was trained with.")
    return folder
