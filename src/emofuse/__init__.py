"""Emotion from the voice, from the recognised words and from both."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Loaded on first use, so that a job pays only for the libraries that it needs.
_PUBLIC = {
    "acoustic_features": "emofuse.systems.acoustic.named",
    "aibo_chunk_label": "emofuse.corpus.layouts.aibo",
    "load_model": "emofuse.model.loading",
    "BagOfWordsSVM": "emofuse.systems.words.estimators",
    "DMNBClassifier": "emofuse.systems.words.estimators",
    "GainRatioSelector": "emofuse.systems.svm.selector",
    "SalienceClassifier": "emofuse.systems.words.estimators",
    "SNAKEFILE": "emofuse.runtime.locations",
}

__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'emofuse' has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name]), name)


def __dir__() -> list[str]:
    return [*globals(), *_PUBLIC]
