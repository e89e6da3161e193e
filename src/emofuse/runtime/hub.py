"""Finding and running pretrained models, which need the extra `neural`."""

import json
import shutil
from collections.abc import Collection, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

from emofuse.runtime.cache import cached_folder
from emofuse.runtime.digests import folder_digest, model_files
from emofuse.runtime.errors import InputError
from emofuse.runtime.gpus import claim_gpu
from emofuse.runtime.jobs import is_job, log_line
from emofuse.runtime.located import ModelFolder

MODEL_FILES = ["config.json", "generation_config.json", "*processor_config.json", "*token*", "vocab.*", "merges.txt"]
MODEL_FILES += ["normalizer.json"]
# What a sentence encoder says of its prompts, its pooling and any further layers.
MODULE_FILES = ["modules.json", "*sentence*.json", "*piece*.model", "[0-9]_*/*.json", "[0-9]_*/*.safetensors"]
SAFE_WEIGHTS = ["model*.safetensors*"]
PICKLED_WEIGHTS = "pytorch_model.bin"
WAVEFORM_ENCODERS = ("wav2vec2", "wav2vec2-conformer", "hubert", "wavlm", "data2vec-audio", "unispeech-sat")
OTHER_FORMATS = ["onnx/*", "openvino/*"]


def require_extra(purpose: str) -> None:
    if not all(map(find_spec, ("torch", "transformers", "sentence_transformers", "ctranslate2"))):
        raise InputError(f"{purpose} needs emofuse's extra `neural`. In its folder, run: pip install '.[neural]'")


def pretrained(name: str, kinds: Collection[str] | None, more_files: Sequence[str] = ()) -> ModelFolder:
    """A model from the hub gets a public name with its commit, by which a saved model finds the very same."""
    folder = locate_model(name, kinds, more_files)
    return ModelFolder.at(folder, None if Path(name).is_absolute() else f"{name.partition('@')[0]}@{folder.name}")


def folder_of(model: ModelFolder, more_files: Sequence[str] = ()) -> Path:
    require_extra("This model")
    return model.location if model.path else locate_model(str(model.public_name), None, more_files)


def locate_model(name: str, kinds: Collection[str] | None, more_files: Sequence[str] = ()) -> Path:
    """The folder of a model on the Hugging Face hub, fetched unless it is cached, or `name` if that is a folder.

    A hub's name may end in `@REVISION`. The folder is named for its commit. `kinds` are the architectures that will do.
    """
    require_extra(f"The model {name}")
    folder = Path(name) if Path(name).is_absolute() else _fetched(name, [*MODEL_FILES, *more_files])
    try:
        kind = json.loads((folder / "config.json").read_bytes())["model_type"]
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"{folder}: this is not a Transformers model folder with a readable config.json.") from error
    if kinds and kind not in kinds:
        raise InputError(f"{name} is a {kind} model. Only these will do here: {', '.join(kinds)}.")
    if any(folder.glob("*.safetensors")):
        return folder
    if not (folder / PICKLED_WEIGHTS).is_file():
        raise InputError(f"{name} has no weights, either as safetensors or as {PICKLED_WEIGHTS}.")
    converted = cached_folder(f"converted/{folder_digest(folder)}-{folder.name}", lambda copy: _convert(folder, copy))
    return converted / folder.name


@cache
def device() -> str:
    """A job of the workflow gets a GPU to itself."""
    import torch

    if not torch.cuda.is_available():
        return "cpu"
    if is_job():
        log_line("Waiting for a free GPU.")
        gpus = map(torch.cuda.get_device_properties, range(torch.cuda.device_count()))
        torch.cuda.set_device(claim_gpu([str(gpu.uuid) for gpu in gpus]))
    return "cuda"


def device_index() -> int:
    import torch

    return torch.cuda.current_device() if device() == "cuda" else 0


def _fetched(name: str, files: list[str]) -> Path:
    from huggingface_hub import snapshot_download

    repository, _, revision = name.partition("@")
    # A cached copy comes first, so that a study neither needs the network again nor changes its model unasked.
    for offline, weights in product((True, False), (SAFE_WEIGHTS, [f"*{PICKLED_WEIGHTS}"])):
        wanted: dict[str, Any] = {
            "allow_patterns": files + weights,
            "ignore_patterns": OTHER_FORMATS,
            "local_files_only": offline,
        }
        try:
            folder = Path(snapshot_download(repository, revision=revision or None, **wanted))
        except Exception as error:  # the hub's errors come from several HTTP libraries
            if not offline:
                cause = str(error).strip().splitlines()[0]
                raise InputError(f"Could not get the model {name}, and there is no such folder: {cause}") from error
        else:
            has_adapters = all((folder / file).exists() for file in files if file.startswith("adapter."))
            if any(any(folder.glob(pattern)) for pattern in weights) and (has_adapters or not offline):
                break
    return folder


def _convert(folder: Path, copy: Path) -> None:
    """Only tensors are read from a pickle, never code, and a saved model carries them as safetensors."""
    import torch
    from safetensors.torch import save_file

    for source in model_files(folder):
        (target := copy / folder.name / source.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
        if source.name != PICKLED_WEIGHTS:
            shutil.copyfile(source, target)
            continue
        try:
            weights = torch.load(source, map_location="cpu", weights_only=True)
            tensors = {key: tensor.contiguous().clone() for key, tensor in weights.items()}
        except Exception as error:  # whatever a damaged or hostile pickle brings about
            raise InputError(
                f"{source}: this holds more than plain tensors, or is damaged. It was not loaded."
            ) from error
        save_file(tensors, target.with_name("model.safetensors"), {"format": "pt"})
