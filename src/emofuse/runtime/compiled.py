"""Numba's compiler, with its cache in the user's cache folder and not beside the installed code."""

import os
from collections.abc import Callable
from typing import TypeVar, cast

import numba

from emofuse.runtime.locations import cache_folder

Function = TypeVar("Function", bound=Callable[..., object])

# Through the environment, since Numba reads its settings again whenever that changes.
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "numba"))
numba.config.reload_config()


def compiled(function: Function) -> Function:
    """Compile on first use. Sums may be reordered, but NaN keeps its meaning."""
    return cast(Function, numba.njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract"})(function))
