"""Which sentence encoder a study uses, and how."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from emofuse.runtime.hub import MODULE_FILES, folder_of, pretrained
from emofuse.runtime.located import ModelFolder
from emofuse.runtime.needs import Needs, Workload, network_needs

if TYPE_CHECKING:
    from emofuse.systems.words.sentence_encoder import SentenceEncoder

# The E5 models state their prefix only in their README.
E5_MODEL = re.compile(r"(^|/|multilingual-)e5-(small|base|large)(?!-instruct)")


@dataclass(frozen=True)
class SentenceEmbedding:
    model: ModelFolder
    pooling: str
    prefix: str | None
    exact: bool = False  # whether it keeps to float32

    @classmethod
    def plan(cls, encoder: str, pooling: str, prefix: str | None) -> Self:
        if prefix is None and E5_MODEL.search(encoder):
            prefix = "query:"
        return cls(pretrained(encoder, None, _module_files(pooling)), pooling, prefix and f"{prefix} ")

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        return self._encoder.embed(texts)

    def needs(self, workload: Workload) -> Needs:
        return network_needs(self.model.megabytes, 0.002 * workload.rows)

    @cached_property
    def _encoder(self) -> "SentenceEncoder":
        folder = folder_of(self.model, _module_files(self.pooling))  # first, since it explains a missing extra
        from emofuse.systems.words.sentence_encoder import SentenceEncoder

        return SentenceEncoder(folder, self.pooling, self.prefix, self.exact)


def _module_files(pooling: str) -> list[str]:
    return MODULE_FILES if pooling == "own" else []
