"""Finding and running pretrained models, which need the extra `neural`."""

import json
from collections.abc import Collection
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from emofuse.errors import InputError

SPEECH_ENCODERS = ("whisper", "wav2vec2", "wav2vec2-conformer", "hubert", "wavlm", "data2vec-audio", "unispeech-sat")
MODEL_FILES = [
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "model*.safetensors*",
    "*token*",
    "vocab.*",
    "merges.txt",
    "normalizer.json",
]


def require_extra(purpose: str) -> None:
    if not (find_spec("torch") and find_spec("transformers")):
        raise InputError(f"{purpose} needs emofuse's extra `neural`. In its folder, run: pip install '.[neural]'")


def locate_model(name: str, kinds: Collection[str] | None, revision: str | None = None) -> Path:
    """The folder of a model on the Hugging Face hub, fetched unless it is cached, or `name` if that is a folder.

    `kinds` are the architectures that will do.
    """
    require_extra(f"The model {name}")
    folder = Path(name) if Path(name).is_absolute() else _fetched(name, revision)
    try:
        kind = json.loads((folder / "config.json").read_bytes())["model_type"]
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{folder}: this is not a Transformers model folder with a readable config.json.") from error
    if kinds and kind not in kinds:
        raise InputError(f"{name} is a {kind} model. Only these will do here: {', '.join(kinds)}.")
    if not _has_weights(folder):
        raise InputError(f"{name} has no weights in the safetensors format. Pickled weights are never loaded.")
    return folder


@cache
def device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def _fetched(name: str, revision: str | None) -> Path:
    from huggingface_hub import snapshot_download

    # A cached copy comes first, so that a study neither needs the network again nor changes its model unasked.
    for offline in (True, False):
        try:
            folder = Path(
                snapshot_download(name, revision=revision, allow_patterns=MODEL_FILES, local_files_only=offline)
            )
        except Exception as error:  # the hub's errors come from several HTTP libraries
            if not offline:
                cause = str(error).strip().splitlines()[0]
                raise InputError(f"Could not get the model {name}, and there is no such folder: {cause}") from error
        else:
            if _has_weights(folder):
                break
    return folder


def _has_weights(folder: Path) -> bool:
    return any(folder.glob("*.safetensors"))
